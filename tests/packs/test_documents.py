"""Documents through `rewrite`, and through a pack in Python."""

import json

import pytest
from cli.command import stylesteer
from hypothesis import given, settings
from packs.test_parsing import DOCUMENTS, EMAIL, PAGE
from typer.testing import CliRunner

from stylesteer import UserError, load_pack
from stylesteer.cli import app
from stylesteer.files.documents.parsing import FORMATS
from stylesteer.packs import restyling
from stylesteer.rewriting.rewriter import Rewrite


@pytest.fixture(scope="module")
def pack(pack_file):
    return load_pack(pack_file)


@pytest.fixture
def rewrite(pack_file):
    def run(*more, method="copy", **stdin):
        options = "--to", "casual", "--method", method, "--set", "entailment=false"
        return stylesteer("rewrite", pack_file, *options, *more, **stdin)

    return run


@pytest.fixture
def model(monkeypatch):
    """Give it a function from a sentence to its rewrite."""

    def use(change):
        def rewrite(self, tasks, finished):
            return [Rewrite(change(each.text), "", "answer", 1) for each in tasks]

        monkeypatch.setattr(restyling.Rewriter, "rewrite", rewrite)

    return use


@pytest.mark.parametrize("format", FORMATS)
@settings(derandomize=True, deadline=None, max_examples=60)
@given(text=DOCUMENTS)
def test_copy_returns_any_document_unchanged(pack, format, text):
    assert pack.rewrite(text, "casual", "copy", format=format)[0].output == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["a.md", "a.html"])
def test_a_file_comes_back_byte_for_byte(rewrite, tmp_path, name, encoding):
    data = f"{PAGE}café\nlast".replace("\n", "\r\n", 20).encode(encoding)
    (tmp_path / name).write_bytes(data)
    rewrite(tmp_path / name, "--out", out := tmp_path / f"new-{name}")
    assert out.read_bytes() == data


@pytest.mark.parametrize(
    ("text", "format", "output", "reasons"),
    [
        ("it is time to say bye{name}", "lines", "It is time to say goodbye X1", ""),
        ("we met Dana{mark} there", "lines", "We met her X1 there", "lost Dana"),
        ("we met DanaB{mark} there", "lines", "We met her X1 there", "lost DanaB"),
        ("send 15 to {name} now", "lines", "Send 15 now", "lost {name}"),
        ("send 2 to {name} now", "lines", "Send 2 X2 to X1 now", "invented a placeholder"),
        ("look at <code></code> for it", "html", "Look for it", "lost <code></code>"),
    ],
)
def test_a_flag_has_the_texts_words_and_no_stand_in(pack, model, text, format, output, reasons):
    model(lambda _: output)
    [result] = pack.rewrite(text, "casual", "prompt", format=format, entailment=False)
    assert result.flag.partition("”): ")[2].removeprefix("no acceptable rewrite; ") == reasons


def test_there_is_a_row_for_each_line_and_a_flag_where_its_sentence_starts(rewrite, model):
    model(lambda text: "We regret it all, sir." if "77120" in text else "The size was wrong.")
    printed = rewrite("--format", "prose", "--json", method="prompt", stdin=EMAIL)
    rows = [json.loads(line) for line in printed.splitlines()]
    assert [row["input"] for row in rows] == EMAIL.splitlines()
    changed = [row["output"] for row in rows if row["output"] != row["input"]]
    assert changed == ["We regret it all, sir. The size", "was wrong."]
    assert [number for number, row in enumerate(rows) if row["flag"]] == [4]


def test_a_cell_is_prose_and_may_be_markdown(rewrite, model, tmp_path):
    model(str.upper)
    (table := tmp_path / "a.csv").write_text('text\n"stop the\njob `ls` [now](a)"\n')

    def output(*more):
        return json.loads(rewrite(table, "--json", *more, method="prompt"))["output"]

    assert output() == "STOP THE\nJOB `ls` [now](a)"
    assert output("--format", "markdown") == "STOP THE\nJOB `ls` [NOW](a)"


def test_a_sentence_that_loses_a_protected_span_is_left_and_flagged(pack, model):
    model(lambda text: "Your order is late.")
    texts = "hey {name}, ur order's late", "ur Acme order's late"
    results = pack.rewrite(texts, "casual", "prompt", keep="acme", entailment=False)
    assert [each.output for each in results] == [*texts]
    assert results[0].flag.endswith("no acceptable rewrite; lost {name}")
    assert "no acceptable rewrite; lost Acme" in results[1].flag


def last_line(pack_file, *more):
    options = "--to", "casual", "--method", "prompt", "--set", "entailment=false"
    result = CliRunner().invoke(app, ["rewrite", *map(str, [pack_file, *more]), *options])
    return result.stderr.splitlines()[-1] if result.exit_code == 0 else None


def test_the_last_line_counts_what_was_rewritten_and_left_alone(pack_file, model, tmp_path):
    model(lambda text: "We regret it." if "77120" in text else text.replace("we sent", "We sent"))
    (mail := tmp_path / "a.txt").write_text(EMAIL)
    assert last_line(pack_file, mail, "--format", "prose") == (
        "2 sentences: 1 rewritten, 0 unchanged, 1 flagged. Left alone: 2 quoted lines; 2 greetings "
        "or sign-offs; 2 lines with a name, title or address; 3 lines of mail headers."
    )
    (table := tmp_path / "a.csv").write_text("text\nDan\nwe sent the one marked 'do not drop'\n")
    assert last_line(pack_file, table) == (
        "1 sentence: 1 rewritten, 0 unchanged, 0 flagged. Left alone: 1 quotation; 1 line with a "
        "name, title or address."
    )


def test_the_counts_include_the_rows_of_a_stopped_command(pack_file, model, tmp_path):
    (path := tmp_path / "a.txt").write_text("".join(f"we sent {n}.\n> ok\n" for n in range(30)))
    model(lambda text: 1 / 0 if "29" in text else text.capitalize())
    assert last_line(pack_file, path, "--out", tmp_path / "b.txt") is None
    model(lambda text: text)
    assert last_line(pack_file, path, "--out", tmp_path / "b.txt") == (
        "30 sentences: 16 rewritten, 14 unchanged, 0 flagged. Left alone: 30 quoted lines."
    )


def test_bad_options_and_huge_documents_are_refused(rewrite, pack, tmp_path):
    with pytest.raises(UserError, match="Did you mean 'markdown'"):
        rewrite("--format", "markdwn", stdin="hi")
    with pytest.raises(UserError, match="term to keep"):
        pack.rewrite("hi", "casual", keep=[" "])
    (tmp_path / "a.md").write_text("word\n" * 400_001)
    with pytest.raises(UserError, match="2,000,000"):
        rewrite(tmp_path / "a.md")
