"""What a style pack holds, and its file. Reading one runs no code, and imports no torch."""

from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from stylesteer.base.arrays import Floats
from stylesteer.base.errors import UserError
from stylesteer.base.storage import Header, StrPath, write_arrays
from stylesteer.models.families import Shape
from stylesteer.packs.migrations import PACK_FORMAT, read_pack
from stylesteer.rewriting.style_model import StyleModel
from stylesteer.steering.artefact import flattened, grouped
from stylesteer.steering.components.adapter import AdapterWeights
from stylesteer.steering.datastore.settings import Search


@dataclass(frozen=True)
class Contents:
    style_model: StyleModel
    weights: Floats  # a sample of the language model's, by which it is recognised
    models: dict[str, Header]  # identities: model, selector, checker, and those of the scores
    counts: list[int]  # of the sentences that were given, by style
    accuracy: float  # at telling the styles apart, on held-out examples
    judge: Header
    # The defaults for `rewrite`. A pack that a run exported also has that run's own methods.
    settings: dict[str, Any] = field(default_factory=dict)
    methods: dict[str, Any] = field(default_factory=dict)
    sketch: Floats | None = None  # a summary of all the language model's weights

    @property
    def shape(self) -> Shape:
        return Shape(*self.style_model.arrays["statistics", 0]["mean"].shape)

    @property
    def has_adapters(self) -> bool:
        return self.style_model.has(AdapterWeights)

    def judge_of(self, style: str) -> Header:
        """With over two styles, each has a judge that tells it from all the others."""
        return self.judge["by_style"][style] if "by_style" in self.judge else self.judge

    def without_examples(self) -> "Contents":
        return replace(self, style_model=replace(self.style_model, examples=None, validation=None))

    def write(self, path: StrPath) -> None:
        header = {each.name: getattr(self, each.name) for each in fields(self)}
        model = dict(vars(self.style_model), search=self.style_model.search.model_dump())
        del model["folders"], model["arrays"]
        learnt = {(name, str(n)): each for (name, n), each in self.style_model.arrays.items()}
        arrays = {"weights": header.pop("weights"), **flattened(learnt)}
        if (sketch := header.pop("sketch")) is not None:
            arrays["sketch"] = sketch
        write_arrays(path, PACK_FORMAT, arrays, header | {"style_model": model})

    @classmethod
    def read(cls, path: StrPath) -> "Contents":
        if not Path(path).is_file():
            raise UserError(
                f"There is no style pack {path}. Make one with `stylesteer learn`, or use `tones`."
            )
        arrays, header = read_pack(path)
        weights, sketch = arrays.pop("weights"), arrays.pop("sketch", None)
        model = header.pop("style_model")
        model["arrays"] = {(name, int(n)): each for (name, n), each in grouped(arrays).items()}
        model["search"] = Search(**model.get("search", {}))
        return cls(StyleModel(**model), weights, **header, sketch=sketch)
