"""What a run is made of: its corpora and its judges."""

from collections.abc import Iterable, Mapping

import pandas as pd

from stylesteer.base.storage import Header
from stylesteer.corpora.entry import Entry
from stylesteer.report.inputs import TableInputs
from stylesteer.report.table import Table, block_of

SPLITS = ("train", "validation", "test", "judge")


def corpora(inputs: TableInputs) -> Table:
    reports = {report["benchmark"]: report for report in inputs.headers("filters")}
    sizes = pd.DataFrame(
        {"benchmark": each.name, "corpus": each.corpus, "style": style}
        | {split: reports[each.name]["splits"].get(split, {}).get(style, 0) for split in SPLITS}
        for each in inputs.spec.benchmarks
        for style in each.styles
    )
    filters = pd.DataFrame(
        {"benchmark": name, "read": report["read"], **report["dropped"], "kept": report["kept"]}
        for name, report in reports.items()
    )
    blocks = [block_of(sizes, "Sentences in each split", 3), block_of(filters, "Sentences dropped")]
    return Table(blocks, sizes.merge(filters, on="benchmark"), credit_notes(inputs.spec.benchmarks))


def credit_notes(entries: Iterable[Entry]) -> list[str]:
    credits = "; ".join(f"{each.name}: {each.credit}" for each in entries if each.credit)
    return [f"Credit. {credits}."] if credits else []


def judge_table(judges: Mapping[str, Header]) -> pd.DataFrame:
    from scipy.stats import binomtest  # It takes a second, and few tables need it.

    rows = []
    for name, judge in judges.items():
        count, accuracy = judge["held_out"], judge["accuracy"]
        low, high = binomtest(round(accuracy * count / 100), count).proportion_ci(method="wilson")
        trained = f"TF-IDF logistic regression on {judge.get('trained_on')} sentences"
        trained += f", with a probe of {judge['encoder']['name']}" if "encoder" in judge else ""
        kind = judge["classifier"]["name"] if "classifier" in judge else trained
        rows.append([name, kind, count, accuracy, 100 * low, 100 * high])
    return pd.DataFrame(rows, columns=["benchmark", "judge", "held_out", "accuracy", "low", "high"])


def judges(inputs: TableInputs) -> Table:
    note = (
        "Accuracy is on the corpus's own sentences, as many of each style, with a 95% Wilson "
        "interval. No trained judge saw them; a pretrained classifier may have."
    )
    frame = judge_table(inputs.judges)
    return Table([block_of(frame, labels=2)], frame, [note])
