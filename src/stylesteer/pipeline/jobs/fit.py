"""Learn one kind of artefact for a shard's benchmarks, with one load of the model."""

from stylesteer.base.storage import Inputs, replacing
from stylesteer.pipeline.jobs.style_models import StyleModels, StyleModelsSpec
from stylesteer.rewriting.style_model import artefact_kinds
from stylesteer.steering.artefact import FolderArtefact


def write_artefacts(name: str, spec: StyleModelsSpec, inputs: Inputs, out: str) -> None:
    kind, benchmarks = artefact_kinds()[name], StyleModels(spec, inputs)
    places = [(b, m, n, style) for b, m in benchmarks.items() for n, style in enumerate(m.styles)]
    if issubclass(kind, FolderArtefact):
        with replacing(out) as folder:
            for benchmark, model, place, style in places:
                model.fit_folder(kind, place, benchmarks.models, folder / benchmark / style)
        return
    for model in benchmarks.values():
        model.fit([kind], benchmarks.models)
    benchmarks.write(kind, out)
