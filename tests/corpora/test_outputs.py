import pandas as pd
import pytest

from stylesteer.base.errors import UserError
from stylesteer.corpora.outputs import matching_rows, read_outputs

TABLE = pd.DataFrame({"Output": ["Café, please.", "", "-5 it is"], "INPUT": ["café", "no", "-5"]})
SAVED = {
    "a.csv": lambda path: TABLE.to_csv(path, index=False, sep=";", encoding="cp1252"),
    "a.tsv": lambda path: TABLE.to_csv(path, index=False, sep="\t", encoding="utf-16"),
    "a.jsonl": lambda path: TABLE.to_json(path, orient="records", lines=True),
    "a.parquet": lambda path: TABLE.to_parquet(path),
    "a.xlsx": lambda path: TABLE.to_excel(path, index=False, startrow=2),
}


@pytest.mark.parametrize("name", SAVED)
def test_every_format_gives_the_same_outputs(tmp_path, name):
    SAVED[name](tmp_path / name)
    found = read_outputs(tmp_path / name)
    assert found[["output", "input"]].values.tolist() == TABLE.values.tolist()


@pytest.mark.parametrize(("header", "absent"), [("input,b", "output"), ("a,output", "input")])
def test_a_missing_column_is_named(tmp_path, header, absent):
    (tmp_path / "a.csv").write_text(f"{header}\nhi,Hello.\n")
    with pytest.raises(UserError, match=absent):
        read_outputs(tmp_path / "a.csv")


def test_the_input_may_have_a_usual_name_and_a_gap_is_no_text(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"text": "hi", "output": NaN}')
    assert read_outputs(tmp_path / "a.jsonl").values.tolist() == [["hi", "", "", "", ""]]


def matched(rows, texts):
    rows = pd.DataFrame(rows, columns=["input", "output", "target", "benchmark"])
    others = {"benchmark": ["tone", "tone", "law"], "style": [*"xyz"], "text": ["a", "Bye.", "a"]}
    matches = matching_rows(rows, texts, ("tone", "x", "y"), pd.DataFrame(others))
    return [[row.output for row in found] for found in matches]


def test_rows_are_matched_by_input_even_if_it_was_tokenised():
    rows = [("b", "2", "", ""), ("i do n&apos;t know .", "1", "", ""), ("unasked", "3", "", "")]
    assert matched(rows, ["I don't know.", "b", "c"]) == [["1"], ["2"], []]


def test_a_row_that_is_meant_for_something_else_is_not_taken():
    rows = [("hi", "1", "x", ""), ("hi", "2", "z", ""), ("hi", "3", "y", "law")]
    assert matched([*rows, ("Bye.", "4", "", "")], ["hi", "bye"]) == [[], []]
    assert matched([*rows, ("hi", "5", "A human rewrite.", "")], ["hi"]) == [["5"]]


def test_a_second_try_beats_a_blank_output():
    assert matched([("hi", "", "y", ""), ("hi", "Hello.", "", "")], ["hi"]) == [["Hello.", ""]]
