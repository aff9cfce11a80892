"""The page in a real browser on a phone's screen, with text that holds HTML."""

import threading

import pytest
import tiny
from browser import launched, visited
from playwright.sync_api import expect
from server.serving import serving, short_pack

import stylesteer
from stylesteer.packs.restyling import Restyler
from stylesteer.rewriting import candidates
from stylesteer.rewriting.checks import reasons
from stylesteer.rewriting.choosing import Rating
from stylesteer.rewriting.inside import Inside
from stylesteer.rewriting.rewriter import Rewrite, Rewriter

pytestmark = pytest.mark.slow
MARKUP = "<img src=x onerror=alert(1)>"
TEXT = f"gimme the {MARKUP} file. we owe u 5."
REWRITTEN = TEXT.replace("gimme", "Send me")
SUMMARY = "2 sentences: 1 rewritten, 0 unchanged, 1 flagged."
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def server(pack_file, tmp_path_factory, model_folder, pack_settings):
    folder = tmp_path_factory.mktemp("page")
    styles = {f"{e}{n}": tiny.sentences(e, n) for e in ("formality", "sentiment") for n in (0, 1)}
    styles["sums"] = [f"sum {n} + {n * 7} = {n * 8}" for n in range(60)]
    styles["rooms"] = [f"Room {n} is on floor {n % 7}." for n in range(60)]
    stylesteer.learn(styles, model_folder, statistics=12, **pack_settings).save(folder / "six.pack")
    packs = short_pack(pack_file, folder / "office.pack"), folder / "six.pack"
    with serving(packs[0], short_pack(packs[1], packs[1], False), token="secret") as client:
        yield client


@pytest.fixture(scope="module")
def browser():
    with launched() as own:
        yield own


@pytest.fixture
def page(server, browser):
    with visited(browser, server.url, 380, 640) as page:
        unlock(page, "secret")
        expect(page.get_by_label("Your text")).to_be_visible()
        yield page
        assert page.evaluate("document.documentElement.scrollWidth") <= 380
        assert not page.locator("img").count()


def unlock(page, token):
    page.get_by_label("needs its token").fill(token)
    page.keyboard.press("Enter")


def reload(page):
    page.reload()
    unlock(page, "secret")


def start(page, text, view=None):
    if view:
        page.get_by_role("link", name=view).click()
        expect(page.locator("nav [aria-current]")).to_have_text(view)
    page.get_by_label("Your text").fill(text)
    page.keyboard.press("Control+Enter")


def status(page):
    return expect(page.locator("#status"))


@pytest.fixture
def chosen(page, scripted):
    """The whole text, after the alternative was chosen for its first sentence."""
    start(page, TEXT)
    status(page).to_have_text(SUMMARY)
    page.get_by_role("radio", name="alternative").check()
    return TEXT.replace("gimme", "Pass me")


@pytest.fixture
def slow(scripted, monkeypatch):
    """The model waits at a sentence with the word "slow", until this is set."""
    release, rewritten = threading.Event(), Restyler.rewritten

    def waiting(self, sentences):
        if any("slow" in each.text for each in sentences):
            release.wait(60)
        return rewritten(self, sentences)

    monkeypatch.setattr(Restyler, "rewritten", waiting)
    yield release
    release.set()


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
    start(page, TEXT)
    status(page).to_have_text(SUMMARY)
    expect(page.locator("#sentences fieldset").first).to_be_in_viewport(ratio=1)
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
    start(page, "gimme more.")
    expect(whole).to_have_value("Send me more.")
    expect(page.locator("#copied")).to_be_empty()


def test_the_page_says_what_was_left_alone(page, scripted):
    text = "hey sam,\nIt got moved.\n> is it on?\n--\ngimme the file.\nthx\nkim"
    page.get_by_label("Your text").fill(text)
    page.keyboard.press("Control+Enter")
    expect(page.locator("#status")).to_contain_text(
        "Left alone: 1 quoted line; 2 greetings or sign-offs; 1 line with a name, title or address."
    )
    expect(page.locator("#whole")).to_have_value(text.replace("gimme", "Send me"))


def test_edits_and_choices_do_not_undo_each_other(page, chosen):
    whole = page.locator("#whole")
    whole.press("Control+End")
    whole.press_sequentially(" Bye")
    page.get_by_role("radio", name="rewrite").check()
    expect(whole).to_have_value(f"{REWRITTEN} Bye")
    page.get_by_role("radio", name="original").last.check()
    expect(whole).to_have_value(REWRITTEN)
    page.get_by_role("radio", name="your edit").check()
    expect(whole).to_have_value(f"{REWRITTEN} Bye")
    whole.fill("Send 5. Bye")  # across both sentences
    reload(page)
    expect(whole).to_have_value("Send 5. Bye")


def test_a_refusal_or_a_failure_leaves_the_result_and_its_choices(page, chosen, monkeypatch):
    def fails(message):
        expect(page.locator("#error")).to_have_text(message)
        expect(page.locator("#error")).to_be_in_viewport()
        status(page).to_have_text(
            f"That did not work. The earlier result is still below. {SUMMARY}"
        )
        expect(page.locator("#whole")).to_have_value(chosen)
        expect(page.get_by_role("radio", name="alternative")).to_be_checked()

    monkeypatch.setattr(Restyler, "rewritten", lambda self, sentences: 1 / 0)
    start(page, "gimme more.")
    fails("The server failed. Its log says where.")
    start(page, " ")
    fails("Type or paste some text first.")
    page.route("**/api/sentences", lambda route: route.fulfill(status=502, body="<p>"), times=1)
    start(page, "gimme more.")
    fails("The server did not take the request (error 502). Try again soon.")
    page.context.set_offline(True)
    start(page, "gimme more.")
    fails("The server cannot be reached. Is it still running?")


def test_work_outlasts_back_a_reload_and_a_later_result(page, chosen):
    page.get_by_role("slider").fill("0.9")
    start(page, "gimme more.")
    expect(page.locator("#whole")).to_have_value("Send me more.")
    page.get_by_role("link", name="API").click()
    page.wait_for_url("**/docs")
    page.go_back()
    unlock(page, "secret")
    expect(page.get_by_label("Your text")).to_have_value("gimme more.")
    expect(page.locator("#strength")).to_have_value("0.9")
    expect(page.locator("#strength-shown")).to_have_text("0.9")
    page.locator("#results").select_option(index=1)
    reload(page)
    status(page).to_have_text(SUMMARY)
    expect(page.locator("#whole")).to_have_value(chosen)
    expect(page.get_by_role("radio", name="alternative")).to_be_checked()


def test_only_this_tab_has_the_text_and_only_until_it_is_forgotten(page, chosen):
    stored = page.evaluate("JSON.stringify(sessionStorage)")
    assert "gimme" in stored and "secret" not in stored
    assert page.context.storage_state() == {"cookies": [], "origins": []}
    assert page.evaluate("[history.state, window.name, location.search]") == [None, "", ""]
    page.evaluate("() => { window.confirm = () => true; }")
    with page.expect_navigation():
        page.get_by_role("button", name="Forget them").click()
    unlock(page, "secret")
    expect(page.get_by_label("Your text")).to_be_visible()
    expect(page.get_by_label("Your text")).to_be_empty()
    expect(page.locator("#whole")).to_be_hidden()
    assert page.evaluate("sessionStorage.length") == 0


def test_each_view_has_its_own_work_and_status(page, slow):
    start(page, "gimme one. gimme two. gimme slow.")
    status(page).to_have_text("2 of 3 sentences done…")
    page.get_by_role("link", name="Compare").click()
    status(page).to_be_empty()
    start(page, "gimme the file.")
    page.get_by_role("button", name="Stop").click()
    status(page).to_have_text("Stopped.")
    page.go_back()
    status(page).to_have_text("2 of 3 sentences done…")
    page.locator("#whole").fill("Send me one. Send me two. gimme slow, by hand.")
    slow.set()
    status(page).to_contain_text("3 sentences: 3 rewritten")
    expect(page.locator("#whole")).to_have_value("Send me one. Send me two. gimme slow, by hand.")


def test_a_reload_in_the_middle_keeps_what_was_done_and_says_so(page, slow):
    start(page, "gimme one. gimme two. gimme slow.")
    status(page).to_have_text("2 of 3 sentences done…")
    reload(page)
    status(page).to_have_text(
        "Stopped, since you left or reloaded the page. 2 of 3 sentences done."
    )
    expect(page.locator("#whole")).to_have_value("Send me one. Send me two. gimme slow.")


def test_the_token_is_asked_for_until_it_is_right(page, chosen, server, monkeypatch):
    monkeypatch.setattr(server.app, "_token", "new €")  # as after a restart
    start(page, "gimme more.")
    unlock(page, "wrong ☃")
    expect(page.locator("#start-error")).to_contain_text("not this server's token")
    unlock(page, "new €\u200b ")
    expect(page.locator("#unlock")).to_be_hidden()
    expect(page.get_by_role("alert")).to_have_count(0)
    expect(page.locator("#whole")).to_have_value(chosen)


def test_a_view_names_one_limit_however_long_the_text_is(page):
    for view, limit in (("Rewrite", 20_000), ("Compare", 300), ("Inside", 300)):
        for length in (limit + 1, 200_001):
            start(page, ("a " * length)[:length], view)
            expected = f"up to {limit:,} characters, and your text has {length:,}."
            expect(page.locator("#error")).to_contain_text(expected)


def test_comparing_names_the_default_and_explains_each_zero(page, scripted):
    start(page, f"gimme the {MARKUP} file.", "Compare")
    status(page).to_have_text("4 of 4 methods done.")
    expect(page.locator(".compared").first).to_be_in_viewport(ratio=1)
    titles = page.locator(".compared h3").all_text_contents()
    assert [each.split()[0] for each in titles] == ["prompt", "sneuron", "vector", "checked"]
    assert ["the default" in each for each in titles] == [False, False, False, True]
    assert page.locator(".output").first.text_content() == f"Pass me the {MARKUP} file."
    assert all(each.isdigit() for each in page.locator(".scores b").all_text_contents())
    expect(page.locator("#scores-explained")).to_contain_text("has moved into the target style")

    start(page, "Can you send me the report by Friday?")  # The scripted model copies it.
    expect(page.locator(".output").last).to_contain_text("Friday? (unchanged)")
    status(page).to_have_text("4 of 4 methods done.")
    reload(page)
    faithful = page.locator(".scores span:last-child").all_text_contents()
    assert len(faithful) == 4 and all(each.startswith("Faithful 0: it ") for each in faithful)


def test_from_a_word_to_a_neuron_and_switching_it_off(page):
    start(page, "gimme the file", "Inside")
    status(page).to_have_text("The words are coloured.")
    expect(page.locator(".coloured").first).to_be_in_viewport(ratio=1)
    page.locator(".coloured button").first.press("Enter")
    expect(page.locator(".neuron h3")).to_contain_text("a neuron of “casual”")
    assert page.locator(".neuron mark").count() == 4
    page.get_by_role("button", name="Switch off all").press("Enter")
    expect(page.locator(".switched")).to_be_in_viewport()
    reload(page)
    expect(page.locator(".switched ins").first).to_be_visible()
    expect(page.locator(".neuron-map")).to_be_visible()


def test_each_of_six_styles_and_each_high_level_has_its_own_colour(page, monkeypatch):
    excitation = Inside.excitation

    def rising(self, text):
        words = excitation(self, text)
        for number, word in enumerate(words):
            for each in word["styles"].values():
                each["level"] = 2 + number
        return words

    monkeypatch.setattr(Inside, "excitation", rising)
    page.locator("#pack").select_option("six")
    page.get_by_label("Rewrite as").select_option("sums")
    start(page, f"gimme {MARKUP}", "Inside")
    expect(page.locator(".coloured")).to_have_text([f"gimme {MARKUP}"] * 6)
    colours = page.locator(".coloured button").evaluate_all(
        "all => all.map(e => e.style.background)"
    )
    assert len({*colours}) == len(colours)
    reload(page)
    expect(page.get_by_label("Rewrite as")).to_have_value("sums")


def test_the_docs_need_nothing_from_elsewhere(server, browser):
    with visited(browser, f"{server.url}docs", 380) as page:
        assert "POST /api/rewrite" in page.locator("h2").all_text_contents()
        expect(page.get_by_text("Up to 1000 texts.")).to_be_visible()
        expect(page.locator("pre").first).to_contain_text("Authorization: Bearer")
        assert "Très formel" not in page.content()
        assert page.evaluate("document.documentElement.scrollWidth") <= 380
