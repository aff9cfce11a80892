"""`learn`, `rewrite` and `score`, on files as people save them."""

import csv
import io
import json

import pandas as pd
import pytest
import tiny
from cli.command import stylesteer

from stylesteer import UserError, load_pack

ROWS = [("1", 'café, "ok"; fine'), ("2", ""), ("3", "=cool {text} <|end|>. bye")]
TABLE = pd.DataFrame(ROWS, columns=["id", "Text"])
SAVED = {
    "plain.csv": lambda path: TABLE.to_csv(path, index=False),
    "excel.csv": lambda path: TABLE.to_csv(
        path, index=False, encoding="utf-8-sig", lineterminator="\r\n"
    ),
    "german.csv": lambda path: TABLE.to_csv(path, index=False, sep=";", encoding="cp1252"),
    "unicode.tsv": lambda path: TABLE.to_csv(path, index=False, sep="\t", encoding="utf-16"),
    "titled.csv": lambda path: path.write_bytes(
        f"Our notes\n\n{TABLE.to_csv(index=False)}".encode()
    ),
    "lines.jsonl": lambda path: TABLE.to_json(path, orient="records", lines=True),
    "table.parquet": lambda path: TABLE.to_parquet(path, index=False),
    "titled.xlsx": lambda path: _save_workbook(path),
}


def _save_workbook(path):
    with pd.ExcelWriter(path) as writer:
        TABLE.to_excel(writer, index=False, startrow=2)
        writer.book.active["A1"] = "Our notes"
        writer.book.active["B6"].data_type = "s"


@pytest.fixture
def copy(pack_file):
    return lambda *more, **stdin: stylesteer(
        "rewrite", pack_file, "--to", "casual", "--method", "copy", *more, **stdin
    )


def objects(printed):
    return [json.loads(line) for line in printed.splitlines()]


@pytest.mark.parametrize("name", SAVED)
def test_every_format_gives_the_same_rows(copy, tmp_path, name):
    SAVED[name](tmp_path / name)
    rows = objects(copy(tmp_path / name, "--column", "TEXT", "--json"))
    assert [(row["id"], row["output"]) for row in rows] == ROWS


@pytest.mark.parametrize(
    ("name", "data", "column", "outputs"),
    [
        ("a.csv", "id,sentence,type\n1,hi,image\n2,bye,text\n", None, ["hi", "bye"]),
        ("a.csv", "Notes\nid,notes\n1,hi\n", "notes", ["hi"]),
        ("a.csv", "Notes,\nid,notes\n1,hi\n", "notes", ["hi"]),
        ("a.csv", 'text,"first\nname"\nhi,bo\n', None, ["hi"]),
        ("a.csv", '"first\nname",text\nbo,  hi\n', None, ["  hi"]),
        ("a.csv", 'id, text\n1, "hi, you"\n', None, ["hi, you"]),
        ("a.tsv", 'id\ttext\n1\t"hi\n2\tbye"\n', None, ['"hi', 'bye"']),
        ("a.tsv", 'id\ttext\n1\t"hi\nbye"\n', None, ["hi\nbye"]),
    ],
)
def test_the_header_and_the_rows_are_told_apart(copy, tmp_path, name, data, column, outputs):
    (tmp_path / name).write_text(data)
    printed = copy(tmp_path / name, "--json", *["--column", column] * bool(column))
    assert [row["output"] for row in objects(printed)] == outputs


def test_other_cells_keep_their_values(copy, tmp_path):
    table = pd.DataFrame(
        {"text": ["hi", "ho"], "id": pd.array([10**18 + 1, None]), "tags": [["a"], []]}
    )
    table.to_parquet(source := tmp_path / "in.parquet")
    copy(source, "--out", tmp_path / "out.parquet")
    assert pd.read_parquet(tmp_path / "out.parquet")["id"].equals(table["id"])
    copy(source, "--out", tmp_path / "out.xlsx")
    first = objects(copy(tmp_path / "out.xlsx", "--json"))[0]
    assert (first["id"], first["tags"]) == (str(10**18 + 1), '["a"]')
    with pytest.raises(UserError, match="is the pack or the input"):
        copy(source, "--out", source)


def test_what_rewrite_wrote_is_scored_as_it_was_meant(copy, pack_file, tmp_path):
    (source := tmp_path / "in.csv").write_text("text,Output\n+1 to that,mine\n")
    copy(source, "--out", out := tmp_path / "out.csv")
    [row] = objects(stylesteer("score", pack_file, source, out, "--to", "casual", "--json"))
    assert row["output"] == "+1 to that"


def test_lines_stay_in_place_in_any_script(copy):
    text = "привет 🙂\n\n  下雨了。我们走吧。\n\n"
    assert copy(stdin=text.replace("\n", "\r\n").encode("utf-16")) == text


@pytest.mark.parametrize("suffix", ["csv", "tsv", "jsonl", "parquet", "xlsx"])
def test_what_it_writes_keeps_the_columns_and_can_be_read_again(copy, tmp_path, suffix):
    TABLE.assign(output="mine").to_parquet(tmp_path / "in.parquet")
    copy(tmp_path / "in.parquet", "--out", out := tmp_path / f"out.{suffix}")
    rows = objects(copy(out, "--column", "output_2", "--json"))
    assert [(row["id"], row["output"]) for row in rows] == [(key, "mine") for key, _ in ROWS]
    assert rows[0]["Text"] == ROWS[0][1]


def test_an_output_is_no_formula(copy, tmp_path):
    TABLE.to_csv(tmp_path / "in.csv", index=False)
    *_, last = csv.DictReader(io.StringIO(copy(tmp_path / "in.csv")))
    assert (last["Text"], last["output"]) == (ROWS[2][1], "'" + ROWS[2][1])


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.txt", b" \n", "has no text"),
        ("a.txt", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\1", "a.txt"),
        ("a.txt", b"fine\n" + b"x" * 20_001, "line 2.*20,000"),
        ("a.csv", b"id,body\n1,hey\n", "--column .*id, body"),
        ("a.jsonl", b'{"text": "hey"}\n{"text": \n', "line 2 is not a valid JSON"),
        ("a.xlsx", b"PK\x03\x04 cut short", "damaged"),
    ],
)
def test_a_bad_file_is_named_and_overwrites_nothing(copy, tmp_path, name, data, message):
    (tmp_path / name).write_bytes(data)
    (out := tmp_path / "out.txt").write_text("earlier")
    with pytest.raises(UserError, match=message):
        copy(tmp_path / name, "--out", out, "--model", "no/such/model")
    assert out.read_text() == "earlier"


def test_a_run_that_fails_midway_overwrites_nothing(pack_file, tmp_path):
    (out := tmp_path / "out.txt").write_text("earlier")
    options = "--to", "casual", "--set", "instruction=Be {target}.", "--out", out
    with pytest.raises(UserError, match="can hold"):
        stylesteer("rewrite", pack_file, *options, stdin="hi\nho\n" + "é" * 290)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


def test_a_method_in_yaml_is_used_as_a_built_in_one_is(pack_file, tmp_path):
    def rewrite(*more):
        options = "--to", "casual", "--set", "instruction=Be {target}."
        return stylesteer("rewrite", pack_file, *options, *more, stdin="Good day to you.")

    (config := tmp_path / "mine.yaml").write_text("methods:\n  mine: {shift: {strength: 9}}\n")
    expected = rewrite("--method", "shift", "--set", "strength=9")
    assert (
        rewrite("--method", "{shift: {strength: 9}}") == expected != rewrite("--method", "prompt")
    )
    assert rewrite("--method", "mine", "--configfile", config) == expected


def test_learn_then_score(tmp_path, model_folder, pack_settings):
    casual, formal, pack = tmp_path / "casual.txt", tmp_path / "formal.csv", tmp_path / "my.pack"
    casual.write_text("\n".join(tiny.sentences(side=0)), encoding="utf-8")
    pd.DataFrame({"Sentence": tiny.sentences(side=1)}).to_csv(formal)
    styles = "--style", f"so-so ../x={casual}", "--style", f"formal={formal}"
    settings = [
        f"--set={key}={value}" for key, value in (pack_settings | {"statistics": 4}).items()
    ]
    stylesteer("learn", *styles, *settings, "--model", model_folder, "--out", pack, "--no-examples")
    with pytest.raises(UserError, match="formal is given twice"):
        stylesteer("learn", *styles, *styles[2:], "--out", pack)
    assert load_pack(pack).styles == ("so-so ../x", "formal")
    assert not load_pack(pack).has_examples

    score = "score", pack, casual, formal, "--to", "formal"
    means = dict(map(str.split, stylesteer(*score).splitlines()))
    rows = objects(stylesteer(*score, "--json"))
    assert [row["output"] for row in rows] == tiny.sentences(side=1)
    assert float(means["accuracy"]) == pytest.approx(
        100 * pd.DataFrame(rows)["hit"].mean(), abs=0.1
    )
    casual.write_text("just one")
    with pytest.raises(UserError, match="1 sources but"):
        stylesteer(*score)
