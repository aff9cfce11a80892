"""The style model of each benchmark, from its splits and whatever a run has learnt so far."""

from pathlib import Path

from stylesteer.base.settings import CountOrAll, Dtype, Settings
from stylesteer.base.storage import Inputs, write_arrays
from stylesteer.corpora.stored import Splits
from stylesteer.models.environment import environment
from stylesteer.models.language_model import load
from stylesteer.models.loaded import Models
from stylesteer.models.snapshots import read_snapshot
from stylesteer.rewriting.settings import INSTRUCTION
from stylesteer.rewriting.style_model import StyleModel
from stylesteer.steering.artefact import Artefact, flattened, read_artefacts
from stylesteer.steering.datastore.settings import Search
from stylesteer.steering.tuning import read_choices


class StylesSpec(Settings):
    styles: dict[str, dict[str, str]]  # by benchmark: each style, and its words in the prompt
    sentences: dict[str, CountOrAll]
    dtype: Dtype
    search: Search = Search()
    opposite: list[str] = []  # the benchmarks of opposite opinions
    instruction: str = INSTRUCTION  # of the prompt in which gradients are taken


class BenchmarkModels(dict[str, StyleModel]):
    """By benchmark. A rule names the files of an artefact `learnt_<name>`."""

    def __init__(self, spec: StylesSpec, inputs: Inputs) -> None:
        self.splits, self.snapshot = Splits(inputs["splits"]), read_snapshot(inputs["model"][0])
        self.models = Models(
            self.snapshot.identity,
            lambda: load(self.snapshot, spec.dtype),
            lambda: read_snapshot(inputs["selector"][0]),
            lambda: next(map(read_snapshot, inputs["checker"]), None),
            self.snapshot,
        )
        self.opposite, self._spec = spec.opposite, spec
        for benchmark, styles in spec.styles.items():
            train, validation = (
                [self.splits.texts(benchmark, split, style) for style in styles]
                for split in ("train", "validation")
            )
            self[benchmark] = StyleModel(
                [*styles], [*styles.values()], train, validation, spec.sentences, spec.search
            )
        for key, paths in inputs.items():
            if (name := key.removeprefix("learnt_")) != key:
                self._add(name, Path(paths[0]))
        chosen = read_choices(inputs.get("choices", ()), self.snapshot)
        for (sweep, benchmark, source), row in chosen.items():
            if model := self.get(benchmark):
                targets = [style for style in model.styles if style != source]
                k, scale = int(row["k"]), float(row["scale"])
                model.tuned_k.setdefault(sweep, {})[source] = dict.fromkeys(targets, k)
                model.tuned_scale.setdefault(sweep, {})[source] = dict.fromkeys(targets, scale)

    def fit_and_write(self, kind: type[Artefact], out: str) -> None:
        for model in self.values():
            model.fit([kind], self.models, self._spec.instruction)
        learnt = {
            (benchmark, style): model.arrays[kind.name, place]
            for benchmark, model in self.items()
            for place, style in enumerate(model.styles)
        }
        header = {"model": self.snapshot.identity, "data": self.splits.digests}
        made = {"sentences": self._spec.sentences[kind.sentences], "made_with": environment()}
        write_arrays(out, kind.name, flattened(learnt), header | made)

    def _add(self, name: str, path: Path) -> None:
        arrays = {} if path.is_dir() else read_artefacts(name, [path], self.snapshot)
        for benchmark, model in self.items():
            for place, style in enumerate(model.styles):
                if path.is_dir():
                    model.folders[name, place] = path / benchmark / style
                else:
                    model.arrays[name, place] = arrays[benchmark, style]
