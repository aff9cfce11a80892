"""However a file is saved, it reads back as it was."""

import csv
import io
import tempfile
from pathlib import Path

from hypothesis import assume, given
from hypothesis import strategies as st

from stylesteer.base.errors import UserError
from stylesteer.files.delimited import delimited_rows
from stylesteer.files.reading import Options, opened, read_rows
from stylesteer.files.text import decode, split_lines

CELLS = st.text("ab é中😀,;|\t\"'=\n", max_size=12).map(lambda middle: f"<{middle}>")
LINES = st.text('ab é中😀,"\t\x0c\u2028', max_size=20).map(lambda rest: f"A line{rest}.")
ENDINGS = st.sampled_from(["\n", "\r\n", "\r"])
ENCODINGS = st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"])


@given(st.lists(LINES | st.just(""), max_size=8), LINES, ENDINGS, st.booleans(), ENCODINGS)
def test_lines_survive_any_encoding_and_ending(lines, last, ending, final_break, encoding):
    lines = [*lines, last]
    data = (ending.join(lines) + ending * final_break).encode(encoding)
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "a.txt")).write_bytes(data)
        rows = read_rows(path, Options())
        assert [row.text for row in rows] == split_lines(decode(data, "a")) == lines


@given(
    st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=6),
    st.sampled_from(",;\t|"),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    ENCODINGS,
)
def test_cells_survive_any_dialect(rows, delimiter, ending, quoting, encoding):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, lineterminator=ending, quoting=quoting)
    writer.writerows([("note", "text"), *rows])
    # With one tab on every line, a quoted line break cannot be told from two stray quotes.
    tabs = [line.count("\t") for line in text.getvalue().splitlines() if line.strip()]
    assume(delimiter != "\t" or set(tabs) != {1} or len(tabs) == len(rows) + 1)
    data = text.getvalue().encode(encoding)
    corpus = delimited_rows(decode(data, "a"), "a", ["note", "text"], quoted=True)
    assert [tuple(row.cells.values()) for row in corpus] == rows
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "a.csv")).write_bytes(data)
        with opened(path, Options("text")) as (document, _):
            assert [tuple(row.cells.values()) for row in document.rows()] == rows


@given(st.binary(max_size=200), st.sampled_from(["txt", "csv", "jsonl", "xlsx"]))
def test_any_bytes_give_rows_or_a_message_that_names_the_file(data, suffix):
    assume(data)
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, f"given.{suffix}")).write_bytes(data)
        try:
            with opened(path, Options()) as (document, count):
                assert len(list(document.rows())) == count > 0
        except UserError as error:
            assert path.name in str(error)
