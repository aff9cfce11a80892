"""Each method's effect against the size of the model."""

from pathlib import PurePath

import pandas as pd

from stylesteer.report import plots
from stylesteer.report.analysis import POOLED
from stylesteer.report.inputs import TableInputs
from stylesteer.report.marks import gap, no_verdict_notes
from stylesteer.report.score_words import definitions
from stylesteer.report.table import Block, Table, number
from stylesteer.report.verdicts import NO_VERDICT, TEST_NOTE

# Each is set against the plain model under its own prompt and penalty.
_BASELINES = {"sneuron-driver": "prompt-driver"}


def scaling(inputs: TableInputs) -> Table:
    sizes = dict(sorted(inputs.spec.sizes.items(), key=lambda item: item[1]))
    plain = {"prompt", *_BASELINES.values()}
    methods = [name for name in inputs.target.methods if name not in plain]
    rows = []
    for model, size in sizes.items():
        of_model = inputs.where("model", model)
        for score in inputs.scores:
            estimates = of_model.analyse(score)[["value", "low", "high"]]
            for method in methods:
                baseline = _BASELINES.get(method, "prompt")
                place = {"score": score, "model": model, "billions": size, "method": method}
                found = of_model.analysis.difference(score, method, baseline)._asdict()
                own = estimates.loc[(*POOLED, method)].to_dict()
                rows.append(place | {"baseline": baseline} | own | found)
    data = pd.DataFrame(rows)

    blocks = []
    for score, figures in data.groupby("score", sort=False):
        cells = [
            [PurePath(model).name, number(sizes[model], 2), *(gap(r) for _, r in each.iterrows())]
            for model, each in figures.groupby("model", sort=False)
        ]
        blocks.append(Block(inputs.title(score), ["Model", "Billions", *methods], cells))
    note = (
        "Each figure is the method's score minus that of prompt, as a mean of the directions. "
        "sneuron-driver is compared with prompt-driver instead."
    )
    titles = {score: inputs.title(score) for score in inputs.scores}
    whys = no_verdict_notes(
        (f"{e.method} on {PurePath(e.model).name}", e.why) for e in data.itertuples()
    )
    drawn = data.assign(difference=data["difference"].mask(data["verdict"] == NO_VERDICT))
    notes = [note, TEST_NOTE, *whys, *definitions(inputs.scores)]
    return Table(blocks, data, notes, plots.scaling(drawn, titles))
