"""What `rewrite` writes is saved as its input was, and no input is lost."""

import csv
import json
import os
import sys

import pandas as pd
import pytest
from cli.command import stylesteer

from stylesteer import UserError
from stylesteer.files.claiming import is_one_of
from stylesteer.files.reading import Options, opened
from stylesteer.packs.results import Result
from stylesteer.packs.writing import Results, write

SUBTITLES = "1\r\n00:00:01,200 --> 00:00:03,900\r\nplease don't\r\nunplug the box\r\n"


@pytest.fixture
def copy(pack_file):
    options = "--to", "casual", "--method", "copy", "--set", "entailment=false"
    return lambda *more, **stdin: stylesteer("rewrite", pack_file, *options, *more, **stdin)


def convert(path, out, change=str, **options):
    with opened(path, Options(**options)) as (document, _):
        rows = ((row, Result(row.text, change(row.text), "")) for row in document.rows())
        write(document, Results(rows, 0), out, as_json=False)


@pytest.mark.parametrize("format", [None, "lines", "markdown", "html"])
@pytest.mark.parametrize(
    ("encoding", "mark"),
    [("utf-8", ""), ("utf-8", "\ufeff"), ("utf-16-be", "\ufeff"), ("cp1252", ""), ("cp1251", "")],
)
def test_text_keeps_its_encoding_and_line_ends(copy, tmp_path, format, encoding, mark):
    data = f"{mark}it’s late — sorry.\r\n\r\nSee you.\nBye.\rThe end".encode(encoding)
    (path := tmp_path / "in.txt").write_bytes(data)
    more = ["--format", format] * bool(format) + ["--encoding", encoding] * (encoding == "cp1251")
    copy(path, "--out", out := tmp_path / "out.txt", *more)
    assert out.read_bytes() == data


@pytest.mark.parametrize(
    ("name", "delimiter", "encoding"),
    [("a.csv", ";", "cp1252"), ("a.csv", ",", "utf-8-sig"), ("a.tsv", "\t", "utf-16")],
)
def test_a_table_keeps_its_encoding_and_line_ends(tmp_path, name, delimiter, encoding):
    (tmp_path / name).write_bytes(
        "id|text\r\n1|it’s ok\r\n".replace("|", delimiter).encode(encoding)
    )
    convert(tmp_path / name, out := tmp_path / f"new-{name}")
    expected = "id|text|output|flag\r\n1|it’s ok|it’s ok|\r\n".replace("|", delimiter)
    assert out.read_bytes() == expected.encode(encoding)


def test_standard_output_keeps_the_encoding_only_in_a_file(tmp_path, monkeypatch):
    (path := tmp_path / "a.txt").write_text("it’s late\n", "utf-16")
    reading, writing = os.pipe()
    for target in (tmp_path / "out", writing):
        with open(target, "w") as stdout:  # noqa: PTH123
            monkeypatch.setattr(sys, "stdout", stdout)
            convert(path, None)
    assert (tmp_path / "out").read_bytes() == path.read_bytes()
    with os.fdopen(reading, "rb") as pipe:
        assert pipe.read() == "it’s late\n".encode()


@pytest.mark.parametrize(
    ("format", "expected"),
    [(None, "\ufeffit’s a\nit’s →\n".encode()), ("markdown", b"it\x92s a\nit\x92s &#8594;\n")],
)
def test_a_character_that_the_encoding_lacks(tmp_path, caplog, format, expected):
    (path := tmp_path / "a.txt").write_bytes(b"it\x92s a\nit\x92s b\n")
    convert(path, out := tmp_path / "b.txt", lambda text: text.replace("b", "→"), format=format)
    assert out.read_bytes() == expected
    assert ("has no '→', so the result is written in UTF-8" in caplog.text) == (not format)


@pytest.mark.parametrize(
    ("charset", "text", "expected"),
    [
        ("iso-8859-1", b"cafe", b"caf\xe9&#8217;"),
        ("iso-8859-1", b"\x93cafe", b"\x93caf\xe9\x92"),
        ("iso-8859-1", "“cafe".encode(), "“café’".encode()),
        ("koi8-r", b"\xc4\xc1 cafe", b"\xc4\xc1 caf&#233;&#8217;"),
        ("utf-8", b"cafe", "café’".encode()),
    ],
)
def test_a_page_keeps_the_encoding_that_it_declares(tmp_path, charset, text, expected):
    head = f'<meta charset="{charset}"><p>'.encode()
    (path := tmp_path / "a.html").write_bytes(head + text)
    convert(path, out := tmp_path / "b.html", lambda e: e.replace("cafe", "café’"), format="html")
    assert out.read_bytes() == head + expected


@pytest.mark.parametrize(("suffix", "delimiter"), [("csv", ","), ("tsv", "\t")])
def test_a_carriage_return_stays_in_its_cell(tmp_path, suffix, delimiter):
    (path := tmp_path / "a.jsonl").write_text('{"text": "hi", "note": "hello\\r=1+1"}')
    convert(path, out := tmp_path / f"b.{suffix}")
    with out.open(newline="", encoding="utf-8-sig") as file:
        assert [*csv.reader(file, delimiter=delimiter)][1:] == [["hi", "hello\r=1+1", "hi", ""]]


def test_json_has_no_nan(tmp_path):
    (path := tmp_path / "a.jsonl").write_text('{"text": "hi"}\n{"text": NaN, "n": [1.5, Infinity]}')
    convert(path, out := tmp_path / "b.jsonl")
    last = json.loads(out.read_text().splitlines()[1])
    assert last == {"text": None, "n": [1.5, None], "output": "", "flag": ""}


def test_a_pretty_object_is_told_which_forms_are_read(tmp_path):
    (path := tmp_path / "a.json").write_text(json.dumps({"text": "hey"}, indent=2))
    with pytest.raises(UserError, match=r"one object on each line, or .* one array of objects"):
        convert(path, None)


def test_a_structure_is_refused_unless_a_format_is_given(copy, tmp_path):
    (path := tmp_path / "a.srt").write_bytes(SUBTITLES.encode())
    for given, stdin in ((path, None), ("-", SUBTITLES)):
        with pytest.raises(UserError, match="give --format"):
            copy(given, stdin=stdin)
    copy(path, "--format", "lines", "--out", out := tmp_path / "b.srt")
    assert out.read_bytes() == path.read_bytes()


def test_only_markup_has_a_limit_on_its_size(tmp_path):
    (path := tmp_path / "a.txt").write_text("a line\n" * 10)
    with opened(path, Options(longest=10, format="prose")) as (_, count):
        assert count == 10
    with pytest.raises(UserError, match="over the limit of 10"):
        convert(path, None, longest=10, format="markdown")


@pytest.mark.parametrize("kind", ["csv", "parquet", "excel"])
def test_rows_are_as_they_were_at_the_start(tmp_path, kind):
    table = pd.DataFrame({"text": [f"row {number}" for number in range(2000)]})
    path = tmp_path / f"a.{kind.replace('excel', 'xlsx')}"
    getattr(table, f"to_{kind}")(path, index=False)
    with opened(path, Options()) as (document, _):
        first = next(rows := document.rows())
        getattr(table[::-1], f"to_{kind}")(path, index=False)
        assert [first.text, *(row.text for row in rows)] == [*table["text"]]
        assert [row.text for row in document.rows()] == [*table["text"]]


def test_out_is_not_the_input_by_another_way(copy, tmp_path, monkeypatch):
    (path := tmp_path / "me.txt").write_text("hey there\n")
    (link := tmp_path / "link.txt").hardlink_to(path)
    with pytest.raises(UserError, match="is the pack or the input"):
        copy(path, "--out", link)
    with pytest.raises(UserError, match="may be the input"):
        copy("--out", path, stdin=path.read_bytes())
    with path.open() as stdin:
        monkeypatch.setattr(sys, "stdin", stdin)
        assert is_one_of(path, [None]) and not is_one_of(tmp_path / "new.txt", [None])


@pytest.mark.parametrize("suffix", ["txt", "parquet", "xlsx"])
@pytest.mark.parametrize(("given", "made"), [(0o600, 0o600), (0o440, 0o640), (0o777, 0o644)])
def test_a_new_output_is_no_more_readable_than_its_input(tmp_path, suffix, given, made):
    (path := tmp_path / "a.txt").write_text("hey there\n")
    path.chmod(given)
    before = os.umask(0o022)
    try:
        convert(path, out := tmp_path / f"b.{suffix}")
    finally:
        os.umask(before)
    assert out.stat().st_mode & 0o777 == made


def test_score_names_a_stray_carriage_return(pack_file, tmp_path):
    (sources := tmp_path / "a.txt").write_bytes(b"sorry\nlate\rthx\n")
    (outputs := tmp_path / "b.txt").write_bytes(b"I apologise;\rI do.\nLate. Thanks.\n")
    with pytest.raises(UserError, match=r"a\.txt, line 2 has a carriage return"):
        stylesteer("score", pack_file, sources, outputs, "--to", "casual")
    sources.write_bytes(b"sorry\rthx\r")
    outputs.write_bytes(b"I apologise.\r\nThank you.\r\n")
    printed = stylesteer("score", pack_file, sources, outputs, "--to", "casual", "--json")
    assert [json.loads(e)["output"] for e in printed.splitlines()] == ["I apologise.", "Thank you."]
