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


@pytest.mark.parametrize(("header", "absent"), [("input,text", "output"), ("text,output", "input")])
def test_a_missing_column_is_named(tmp_path, header, absent):
    (tmp_path / "a.csv").write_text(f"{header}\nhi,Hello.\n")
    with pytest.raises(UserError, match=absent):
        read_outputs(tmp_path / "a.csv")


def matched(rows, texts, others=()):
    rows = pd.DataFrame(rows, columns=["input", "output", "target"])
    return [[e.output for e in found] for found in matching_rows(rows, texts, "x", "y", others)]


def test_rows_are_matched_by_input_even_if_it_was_tokenised():
    rows = [("b", "2", ""), ("i do n&apos;t know .", "1", ""), ("unasked", "3", "")]
    assert matched(rows, ["I don't know.", "b", "c"]) == [["1"], ["2"], []]


def test_a_row_of_the_other_direction_is_not_taken():
    assert matched([("see you", "1", "x"), ("see you", "2", "y")], ["see you"]) == [["2"]]
    assert matched([("See you.", "1", "")], ["see you"], others=["See you."]) == [[]]
