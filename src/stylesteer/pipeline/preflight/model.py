"""Load a model, and take it from statistics to a few outputs in each direction."""

import time

import pandas as pd

from stylesteer.base.errors import UserError
from stylesteer.base.storage import StrPath, write_frame
from stylesteer.corpora.stored import Splits
from stylesteer.engine.loop import Engine, check_fits
from stylesteer.engine.settings import GreedySettings
from stylesteer.models.hub import Snapshot
from stylesteer.models.language_model import load
from stylesteer.pipeline.generate import output_records
from stylesteer.pipeline.specs import GenerateSpec
from stylesteer.rewriting.checks import check_against_model
from stylesteer.rewriting.guide import Guide
from stylesteer.rewriting.rewriter import Rewriter, Task
from stylesteer.steering.collect import collect
from stylesteer.steering.statistics import Statistics

_STATISTICS = 8


def try_model(spec: GenerateSpec, snapshot: Snapshot, splits: Splits, out: StrPath) -> None:
    model = load(snapshot, spec.generation.dtype)
    check_against_model(model.name, model.shape, spec.methods)
    rewriter, guides = Rewriter(Engine(model), spec.generation), {}
    statistics: dict[str, dict[str, Statistics]] = {}  # by benchmark and style
    for direction in spec.directions:
        name, styles = direction.benchmark, (direction.source, direction.target)
        texts = (t for s in ("validation", "test") for t in splits.texts(name, s, direction.source))
        requests = (rewriter.request(Task(t, *direction.words, GreedySettings())) for t in texts)
        try:
            check_fits(model, max(requests, key=lambda e: len(e.prompt) + e.max_new_tokens))
        except UserError as error:
            raise UserError(f"The longest {direction.source} sentence of {name}: {error}") from None
        if name not in statistics:
            found = collect(model, *(splits.texts(name, "train", s, _STATISTICS) for s in styles))
            statistics[name] = dict(zip(styles, found, strict=True))
        pair = statistics[name][direction.source], statistics[name][direction.target]
        guides[direction] = Guide(direction.words, spec.seed, pair)

    start = time.monotonic()
    records = pd.DataFrame(output_records(spec, rewriter, guides, splits))
    devices = sorted({str(each.device) for each in model.network.parameters()})
    facts = {"devices": ", ".join(devices), "dtype": str(model.dtype).removeprefix("torch.")}
    facts["seconds"] = f"{time.monotonic() - start:.1f}"
    write_frame(out, "trial outputs", records, snapshot.identity | facts)
