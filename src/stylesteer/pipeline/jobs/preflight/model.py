"""Load a model, and take it from statistics to a few outputs in each direction."""

import time

import pandas as pd

from stylesteer.base.errors import UserError
from stylesteer.base.storage import Inputs, write_frame
from stylesteer.engine.loop import Engine, check_fits
from stylesteer.engine.rules.greedy import Greedy
from stylesteer.pipeline.jobs.generate import output_records
from stylesteer.pipeline.jobs.records import RecordsSpec
from stylesteer.pipeline.jobs.style_models import StyleModels, StyleModelsSpec
from stylesteer.rewriting.rewriter import Rewriter, Task
from stylesteer.rewriting.settings import Generation
from stylesteer.steering.statistics import Statistics


def try_model(
    spec: RecordsSpec, styles: StyleModelsSpec, generation: Generation, inputs: Inputs, out: str
) -> None:
    benchmarks = StyleModels(styles, inputs)
    model, splits = benchmarks.models.language, benchmarks.splits
    rewriter = Rewriter(Engine(model), generation)
    for name, source, target in spec.directions:
        texts = (t for split in ("validation", "test") for t in splits.texts(name, split, source))
        words = styles.styles[name][source], styles.styles[name][target]
        requests = (rewriter.request(Task(text, *words, Greedy())) for text in texts)
        try:
            check_fits(model, max(requests, key=lambda e: len(e.prompt) + e.max_new_tokens))
        except UserError as error:
            raise UserError(f"The longest {source} sentence of {name}: {error}") from None
        benchmarks[name].fit([Statistics], benchmarks.models)

    start = time.monotonic()
    records = pd.DataFrame(output_records(spec, benchmarks, rewriter))
    devices = sorted({str(each.device) for each in model.network.parameters()})
    facts = {"devices": ", ".join(devices), "dtype": model.precision}
    facts["seconds"] = f"{time.monotonic() - start:.1f}"
    write_frame(out, "trial outputs", records, benchmarks.snapshot.identity | facts)
