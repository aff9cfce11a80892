"""The methods' outputs side by side, with what they changed."""

from difflib import SequenceMatcher

from stylesteer.base.fingerprints import fingerprint
from stylesteer.report.analysis import DIRECTION
from stylesteer.report.inputs import TableInputs, label
from stylesteer.report.table import Block, Cell, Span, Table
from stylesteer.scores.outcome import OUTCOME_NOTE, outcome
from stylesteer.scores.summary import first_seed

_EXAMPLES = 2


def changes(source: str, output: str) -> list[Span]:
    """`output`, with the words in bold that differ from the source's, case and marks aside."""
    words = output.split()
    before, after = ([fingerprint(word) for word in each] for each in (source.split(), words))
    matcher = SequenceMatcher(None, before, after, autojunk=False)
    parts = [
        Span(" ".join(words[start:end]), bold=kind != "equal")
        for kind, _, _, start, end in matcher.get_opcodes()
        if end > start
    ]
    return [span for part in parts for span in (Span(" "), part)][1:]


def cases(inputs: TableInputs) -> Table:
    records = first_seed(inputs.records)
    shown = records[records.groupby(["benchmark", "source", "method"]).cumcount() < _EXAMPLES]
    blocks = []
    for direction, examples in shown.groupby(DIRECTION, sort=False):
        rows: list[list[Cell]] = []
        for _, outputs in examples.groupby("id", sort=False):
            rows.append([[Span("input", bold=True)], outputs["input"].iloc[0], ""])
            by_method = {row["method"]: row for row in outputs.to_dict("records")}
            for name in (each for each in inputs.target.methods if each in by_method):
                row = by_method[name]
                rows.append([name, changes(row["input"], row["output"]), outcome(row)])
        columns = ["Method", "Text", "What it earned, and why"]
        blocks.append(Block(label(direction), columns, rows, 3, 1, inputs.offensive(direction)))
    note = (
        f"These are the first {_EXAMPLES} test sentences of each direction, in the split's seeded "
        "order, whatever their scores. Words in bold are not in the input at that place."
    )
    columns = [*DIRECTION, "id", "method", "input", "output", "hit", "flaw"]
    data = shown[columns].assign(outcome=[*map(outcome, shown.to_dict("records"))])
    return Table(blocks, data, [note, OUTCOME_NOTE])
