"""The page in a real browser, with text that holds HTML."""

import pytest
from browser import opened
from playwright.sync_api import expect
from server.serving import serving, short_pack

from stylesteer.rewriting import candidates
from stylesteer.rewriting.checks import reasons
from stylesteer.rewriting.choosing import Rating
from stylesteer.rewriting.rewriter import Rewrite, Rewriter

MARKUP = "<img src=x onerror=alert(1)>"
TEXT = f"gimme the {MARKUP} file. we owe u 5."
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def server(pack_file, tmp_path_factory):
    path = short_pack(pack_file, tmp_path_factory.mktemp("page") / "office.pack")
    with serving(path, token="secret") as client:
        yield client


@pytest.fixture
def page(server):
    with opened(server.url, width=380) as page:
        page.get_by_label("needs its token").fill("secret")
        page.keyboard.press("Enter")
        expect(page.get_by_label("Your text")).to_be_visible()
        yield page
        assert page.evaluate("document.documentElement.scrollWidth") <= 380
        assert not page.locator("img").count()


@pytest.fixture
def scripted(monkeypatch):
    """A model that rewords the first sentence in two ways, and loses the second one's number."""

    def rewrite(self, tasks, finished):
        verbs = ("Send me" if each.prompt == "editor" else "Pass me" for each in tasks)
        texts = (
            e.text.replace("gimme", v).replace("5", "it") for e, v in zip(tasks, verbs, strict=True)
        )
        return [Rewrite(text, text, "answer", 1) for text in texts]

    monkeypatch.setattr(Rewriter, "rewrite", rewrite)
    monkeypatch.setattr(reasons, "_entailments", lambda candidates: {})
    monkeypatch.setattr(candidates, "already_styled", lambda text, pair, made: False)
    monkeypatch.setattr(
        candidates, "rate", lambda _, e, __: Rating(e.reasons, 1, 1, not e.reasons, False)
    )


def test_rewriting_choosing_and_copying_by_keyboard(page, scripted):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.get_by_label("Your text").fill(TEXT)
    page.keyboard.press("Control+Enter")
    expect(page.locator("#status")).to_have_text(
        "2 sentences: 1 rewritten, 0 unchanged, 1 flagged."
    )
    whole = page.locator("#whole")
    expect(whole).to_have_value(TEXT.replace("gimme", "Send me"))
    assert page.locator("#sentences ins").all_text_contents() == ["Send me", "Pass me"]
    assert page.locator("#sentences del").all_text_contents() == ["gimme"]
    expect(page.locator(".flagged")).to_contain_text("lost 5")
    page.get_by_role("radio").first.focus()
    for expected in (TEXT.replace("gimme", "Pass me"), TEXT):
        page.keyboard.press("ArrowDown")
        expect(whole).to_have_value(expected)
    page.get_by_role("button", name="Copy").press("Enter")
    expect(page.locator("#copied")).to_have_text("Copied.")
    assert page.evaluate("navigator.clipboard.readText()") == TEXT


def test_the_page_says_what_was_left_alone(page, scripted):
    text = "hey sam,\nIt got moved.\n> is it on?\n--\ngimme the file.\nthx\nkim"
    page.get_by_label("Your text").fill(text)
    page.keyboard.press("Control+Enter")
    expect(page.locator("#status")).to_contain_text(
        "Left alone: 1 quoted line; 2 greetings or sign-offs; 1 line with a name, title or address."
    )
    expect(page.locator("#whole")).to_have_value(text.replace("gimme", "Send me"))


def test_comparing_and_a_refusal(page, scripted):
    page.get_by_role("link", name="Compare").press("Enter")
    page.get_by_label("Your text").fill("a" * 301)
    page.get_by_role("button", name="Compare").click()
    expect(page.get_by_role("alert")).to_contain_text("300 characters")
    page.get_by_label("Your text").fill(f"gimme the {MARKUP} file.")
    page.get_by_role("button", name="Compare").click()
    expect(page.locator("#status")).to_have_text("Done.")
    names = [each.split()[0] for each in page.locator(".compared h3").all_text_contents()]
    assert names == ["prompt", "sneuron", "vector", "checked"]
    assert page.locator(".output").first.text_content() == f"Pass me the {MARKUP} file."
    assert all(each.isdigit() for each in page.locator(".scores b").all_text_contents())


def test_from_a_word_to_a_neuron_and_switching_it_off(page):
    page.get_by_role("link", name="Inside").click()
    page.get_by_label("Your text").fill(f"gimme {MARKUP}")
    page.get_by_role("button", name="Look inside").click()
    expect(page.locator("#status")).to_have_text("Done.")
    assert page.locator(".coloured").all_text_contents() == [f"gimme {MARKUP}"] * 2
    page.locator(".coloured button").first.press("Enter")
    expect(page.locator(".neuron h3")).to_contain_text("a neuron of “casual”")
    assert page.locator(".neuron mark").count() == 4
    page.get_by_role("button", name="Switch off all").press("Enter")
    expect(page.locator(".switched ins").first).to_be_visible()


def test_the_docs_need_nothing_from_elsewhere(server):
    with opened(f"{server.url}docs", width=380) as page:
        assert "POST /api/rewrite" in page.locator("h2").all_text_contents()
        expect(page.get_by_text("Up to 1000 texts.")).to_be_visible()
