"""What a run is made of: its corpora and its judges."""

from collections.abc import Mapping

import pandas as pd
from scipy.stats import binomtest

from stylesteer.base.storage import Header
from stylesteer.report.inputs import TableInputs
from stylesteer.report.table import Table, block_of


def corpora(inputs: TableInputs) -> Table:
    sizes = pd.DataFrame(
        {
            "benchmark": each.name,
            "corpus": each.corpus,
            "style": style,
            **{
                split: inputs.filters[each.name]["splits"].get(split, {}).get(style, 0)
                for split in ("train", "validation", "test", "judge")
            },
        }
        for each in inputs.spec.benchmarks
        for style in each.styles
    )
    filters = pd.DataFrame(
        {"benchmark": name, "read": report["read"], **report["dropped"], "kept": report["kept"]}
        for name, report in inputs.filters.items()
    )
    blocks = [block_of(sizes, "Sentences in each split", 3), block_of(filters, "Sentences dropped")]
    credits = [f"{each.name}: {each.credit}" for each in inputs.spec.benchmarks if each.credit]
    notes = [f"Credit. {'; '.join(credits)}."] if credits else []
    return Table(blocks, sizes.merge(filters, on="benchmark"), notes)


def judge_table(judges: Mapping[str, Header]) -> pd.DataFrame:
    rows = []
    for name, judge in judges.items():
        count = judge["held_out"]
        bounds = binomtest(round(judge["accuracy"] * count / 100), count).proportion_ci(
            method="wilson"
        )
        trained = f"TF-IDF logistic regression on {judge.get('trained_on')} sentences"
        trained += f", with a probe of {judge['encoder']['name']}" if "encoder" in judge else ""
        rows.append(
            {
                "benchmark": name,
                "judge": judge["classifier"]["name"] if "classifier" in judge else trained,
                "held_out": count,
                "accuracy": judge["accuracy"],
                "low": 100 * float(bounds.low),
                "high": 100 * float(bounds.high),
            }
        )
    return pd.DataFrame(rows)


def judges(inputs: TableInputs) -> Table:
    note = (
        "Accuracy is on the corpus's own sentences, as many of each style, with a 95% Wilson "
        "interval. No trained judge saw them; a pretrained classifier may have."
    )
    frame = judge_table(inputs.judges)
    return Table([block_of(frame, labels=2)], frame, [note])
