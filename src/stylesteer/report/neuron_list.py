"""Each style's neurons: a table, and the data of the map that the report and the page show."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from stylesteer.base.storage import read_arrays
from stylesteer.report.inputs import TableInputs
from stylesteer.report.table import Block, Span, Table
from stylesteer.steering.neurons.masks import KIND

_LISTED = 5  # of each style
_IN_A_CELL = 4  # of a report's map, which keeps the page small

Neuron = Mapping[str, Any]


def neuron_map(
    styles: Sequence[str], layers: int, neurons: Sequence[Neuron], most: int | None = None
) -> dict[str, Any]:
    """With at most `most` neurons of each style and layer."""
    counts: Counter[tuple[str, int]] = Counter()
    shown = []
    for each in neurons:
        counts[cell := (each["style"], each["layer"])] += 1
        shown += [each] * (most is None or counts[cell] <= most)
    rows = [{"style": e, "counts": [counts[e, layer] for layer in range(layers)]} for e in styles]
    return {"rows": rows, "neurons": shown}


def neuron_list(inputs: TableInputs) -> Table:
    blocks, rows, maps = [], [], []
    for path in inputs.files("neurons"):
        masks, header = read_arrays(path, KIND)
        for name, neurons in header["neurons"].items():
            styles, offensive = inputs.benchmarks[name].styles, inputs.offensive((name, "", ""))
            rows += [{"benchmark": name, **_flat(each)} for each in neurons]
            blocks.append(_block(name, styles, neurons, offensive))
            drawn = neuron_map(styles, len(masks["0"]), neurons, _IN_A_CELL)
            maps.append({"name": name, "offensive": offensive, **drawn})
    note = (
        "A style's neurons are those that sneuron switches off when it rewrites from that style. "
        "The firing rate is the share of tokens on which a neuron is above 0. The promoted tokens "
        "are those that its output weights favour. Only the most distinctive neurons are shown "
        "here; the CSV has all."
    )
    frame = pd.DataFrame(rows, columns=None if rows else ["benchmark", "style", "layer", "index"])
    return Table(blocks, frame, [note], maps=maps)


def _block(title: str, styles: Sequence[str], neurons: Sequence[Neuron], offensive: bool) -> Block:
    by_style = ([each for each in neurons if each["style"] == style] for style in styles)
    rows = []
    for each in (neuron for own in by_style for neuron in own[:_LISTED]):
        flat, context = _flat(each), next(iter(each["contexts"]), None)
        words = [Span(context[e], bold=e == "word") for e in ("before", "word", "after") if context]
        means = " / ".join(f"{each['mean'][style]:.2f}" for style in styles)
        rates = " / ".join(f"{100 * each['firing_rate'][style]:.0f}" for style in styles)
        place = f"{each['layer']}, {each['index']}"
        rows.append([each["style"], place, flat["promotes"], words, means, rates])
    columns = ["Style", "Layer, index", "Promotes", "Excited most by"]
    columns += [f"Mean, {' / '.join(styles)}", "Firing rate, %"]
    return Block(title, columns, rows, labels=4, prose=3, offensive=offensive)


def _flat(neuron: Neuron) -> dict[str, Any]:
    """A benchmark has two styles."""
    style = neuron["style"]
    other = next(name for name in neuron["mean"] if name != style)
    contexts = (f"{e['before']}[{e['word']}]{e['after']}" for e in neuron["contexts"])
    return {
        **{key: neuron[key] for key in ("style", "layer", "index")},
        **{key: neuron[key][style] for key in ("mean", "firing_rate")},
        **{f"other_{key}": neuron[key][other] for key in ("mean", "firing_rate")},
        "promotes": ", ".join(token.strip() or repr(token) for token in neuron["promotes"]),
        "contexts": " | ".join(contexts),
    }
