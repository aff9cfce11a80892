"""Every command reads a table in the same way."""

import json

import openpyxl
import pandas as pd
import pytest
import tiny
from cli.command import stylesteer

from stylesteer import UserError, load_pack
from stylesteer.cli.run import for_snakemake
from stylesteer.files.reading import Options, read_rows
from stylesteer.steering.datastore import build

STYLES = {"casual": tiny.sentences(side=0)[:14], "Formal": tiny.sentences(side=1)[:12]}


def texts(path, column=None, **options):
    return [row.text for row in read_rows(path, Options(column, **options))]


def workbook(**sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return book


@pytest.fixture
def learn(tmp_path, model_folder, pack_settings):
    def run(*more):
        settings = (f"--set={key}={value}" for key, value in pack_settings.items())
        out = tmp_path / "a.pack"
        stylesteer("learn", *more, *settings, "--model", model_folder, "--out", out)
        pack = load_pack(out)
        return dict(zip(pack.styles, pack._contents.counts, strict=True))

    return run


@pytest.mark.parametrize("name", ["labelled.csv", "sheets.xlsx"])
def test_one_file_may_hold_all_styles(learn, tmp_path, name):
    path = tmp_path / name
    if name.endswith(".csv"):
        rows = [(text, style) for style, own in STYLES.items() for text in own]
        rows[1] = rows[1][0], " ｃasual."
        pd.DataFrame(rows, columns=["text", "tone"]).to_csv(path, index=False)
    else:
        sheets = {style: [["text"], *zip(own)] for style, own in STYLES.items()}
        workbook(**sheets).save(path)
    named = learn("--style", f"casual={path}", "--style", f"formal={path}")
    found = learn(path, *["--style-column", "tone"] * name.endswith(".csv"))
    assert [*found] == [*STYLES] and [*named.values()] == [*found.values()]
    assert named["casual"] > named["formal"] >= 12


def test_the_same_sentences_are_not_learnt_as_two_styles(learn, tmp_path):
    (path := tmp_path / "a.txt").write_text("\n".join(STYLES["casual"]))
    with pytest.raises(UserError, match="'a' and 'b' have the same sentences"):
        learn("--style", f"a={path}", "--style", f"b={path}")
    with pytest.raises(UserError, match="--style-column"):
        learn(path)


def test_a_datastore_and_a_prompt_take_only_the_text(tmp_path, model_folder):
    table = pd.DataFrame({"id": range(14), "text": STYLES["casual"]})
    table.to_json(tmp_path / "a.jsonl", orient="records", lines=True)
    table.to_csv(tmp_path / "a.csv")
    (tmp_path / "a.txt").write_text("\n".join(STYLES["casual"]))
    (tmp_path / "a.tsv").write_text("Hello.\nOnce upon a time\n")
    assert texts(tmp_path / "a.tsv", or_lines=True)[0] == "Hello."
    found = set()
    for kind in ("jsonl", "csv", "txt"):
        given = tmp_path / f"a.{kind}", "--model", model_folder
        stylesteer("datastore", *given, "--out", tmp_path / kind)
        continued = stylesteer("continue", *given, "--max-new-tokens", 2)
        found.add(((tmp_path / kind / "values.bin").read_bytes(), continued))
    assert len(found) == 1


def test_tuning_reads_as_many_tokens_of_paragraphs_as_of_lines():
    model, paragraph = tiny.model(), " ".join(STYLES["casual"])
    size = len(model.tokenizer.encode(paragraph, add_special_tokens=False))
    assert 4000 <= size * len(build._to_tune_on(model, [paragraph] * 200)) < 4000 + size


@pytest.mark.parametrize("indent", [None, 2])
def test_an_array_of_json(tmp_path, indent):
    (path := tmp_path / "a.json").write_text(
        json.dumps([{"body": "a"}, {"body": "b"}], indent=indent)
    )
    assert texts(path, "body") == ["a", "b"]
    path.write_text('[{"body": "a"}, "b"]')
    with pytest.raises(UserError, match="item 2 is not an object"):
        texts(path, "body")


def test_a_workbook_reads_as_it_is_shown(tmp_path):
    path, rows = tmp_path / "a.xlsx", [["zip", "body"], [501, "one_x000D_\ntwo"]]
    book = workbook(Old=[["body"], ["hidden"]], Now=rows)
    book["Old"].sheet_state, book["Now"]["A2"].number_format = "hidden", "00000"
    book.save(path)
    assert read_rows(path, Options("body"))[0].cells == {"zip": "00501", "body": "one\ntwo"}
    assert texts(path, "body", sheet="old") == ["hidden"]
    with pytest.raises(UserError, match="unknown sheet 'New'"):
        texts(path, "body", sheet="New")


def test_a_header_is_no_formula(pack_file, tmp_path):
    (path := tmp_path / "a.jsonl").write_text('{"=1+1": "=2+2", "text": "hi"}')
    options = "--to", "casual", "--method", "copy", "--out", tmp_path / "a.csv"
    stylesteer("rewrite", pack_file, path, *options)
    assert (tmp_path / "a.csv").read_text("utf-8-sig").startswith("'=1+1,text,output,flag\n'=2+2,")


def test_an_encoding_is_given_or_else_named(tmp_path, caplog):
    (path := tmp_path / "a.csv").write_bytes("text\nПривет\n".encode("cp1251"))
    assert texts(path, encoding="cp1251") == ["Привет"] and not caplog.text
    with pytest.raises(UserError, match=r"may be in cp1251\..*--encoding"):
        texts(path)
    path.write_bytes("text\ndon’t go\n".encode("cp1252"))
    assert texts(path) == ["don’t go"]
    assert caplog.text.count("is read as Windows-1252. If that is wrong, give --encoding") == 1
    with pytest.raises(UserError, match="'hex' is no known encoding"):
        texts(path, encoding="hex")


def test_a_config_file_that_snakemake_cannot_read_is_named(tmp_path):
    (path := tmp_path / "a.yaml").write_text("run: mine", "utf-16")
    with pytest.raises(UserError, match=r"a\.yaml seems to be in UTF-16"):
        for_snakemake(["--configfile", str(path)], None)


def test_version():
    assert stylesteer("--version").startswith("stylesteer 0.")
