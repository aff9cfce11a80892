"""The divergence of every layer from the last, for each token of one output."""

import numpy as np
import pandas as pd

from stylesteer.report import plots
from stylesteer.report.inputs import TableInputs, label
from stylesteer.report.table import Block, Table, number

_FORMS = {
    "published": ("As in the published code, × 100,000", 1e5),
    "normed": ("Final norm and true Jensen-Shannon divergence", 1),
}


def divergence(inputs: TableInputs) -> Table:
    trace = inputs.headers("trace")[0]
    tokens = [(token.isprintable() and token.strip()) or repr(token) for token in trace["tokens"]]
    grids = {title: np.array(trace[form]).T * scale for form, (title, scale) in _FORMS.items()}
    direction = tuple(trace["direction"])
    blocks = []
    for title, grid in grids.items():
        rows = [[str(layer), *(number(e, 2) for e in row)] for layer, row in enumerate(grid)]
        blocks.append(Block(title, ["Layer", *tokens], rows, offensive=inputs.offensive(direction)))
    frame = pd.DataFrame(
        {"place": place, "token": token, "layer": layer}
        | {form: trace[form][place][layer] for form in _FORMS}
        for place, token in enumerate(trace["tokens"])
        for layer in range(len(trace["published"][0]))
    )
    # Notes are never folded away.
    quoted = "." if inputs.offensive(direction) else f": “{trace['input']}”"
    note = (
        f"The unmasked model's greedy rewrite of the first test sentence of {label(direction)}"
        f"{quoted} Layer 0 is the embedding output."
    )
    return Table(blocks, frame, [note], plots.heat_maps(grids, tokens))
