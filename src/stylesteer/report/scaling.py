"""Each method's effect against the size of the model."""

from pathlib import PurePath

import pandas as pd

from stylesteer.report import plots
from stylesteer.report.analysis import POOLED
from stylesteer.report.comparison import gap
from stylesteer.report.inputs import TableInputs
from stylesteer.report.score_words import definitions
from stylesteer.report.table import Block, Table, number
from stylesteer.scores.significance import holm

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
            analyses = {each: of_model.analyse(score, each, corrected=False) for each in plain}
            for method in methods:
                baseline = _BASELINES.get(method, "prompt")
                place = {"score": score, "model": model, "billions": size, "method": method}
                found = analyses[baseline].loc[(*POOLED, method)]
                rows.append(place | {"baseline": baseline} | found.to_dict())
    data = pd.DataFrame(rows)
    data["p"] = data.groupby("score")["p"].transform(holm)

    blocks = []
    for score, figures in data.groupby("score", sort=False):
        cells = [
            [PurePath(model).name, number(sizes[model], 2), *(gap(r) for _, r in each.iterrows())]
            for model, each in figures.groupby("model", sort=False)
        ]
        blocks.append(Block(inputs.title(score), ["Model", "Billions", *methods], cells))
    note = (
        "Each figure is the method's score minus that of prompt, as a mean of the directions. "
        "sneuron-driver is compared with prompt-driver instead. Brackets hold 95% bootstrap "
        "intervals. Bold passes a paired test, Holm-corrected within each block."
    )
    titles = {score: inputs.title(score) for score in inputs.scores}
    return Table(blocks, data, [note, *definitions(inputs.scores)], plots.scaling(data, titles))
