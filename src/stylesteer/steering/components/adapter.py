"""Apply a LoRA that was trained to rewrite into the target style."""

from pydantic import Field

from stylesteer.base.arrays import Floats
from stylesteer.base.registry import register
from stylesteer.engine.interventions import Lora
from stylesteer.steering.artefact import Arrays, Artefact
from stylesteer.steering.component import Component, StylePair

_A, _B = ".lora_A.weight", ".lora_B.weight"


class AdapterWeights(Artefact):
    """Its arrays have PEFT's names: a layer's, and then that of one of its two matrices."""

    name = "adapters"
    sentences = "adapter"
    trained = True

    def __init__(self, **arrays: Floats) -> None:
        vars(self).update(arrays)

    def arrays(self) -> Arrays:
        return dict(vars(self))

    @property
    def matrices(self) -> dict[str, tuple[Floats, Floats]]:
        arrays = self.arrays()
        layers = sorted(name.removesuffix(_A) for name in arrays if name.endswith(_A))
        return {layer: (arrays[layer + _A], arrays[layer + _B]) for layer in layers}


@register("adapter")
class Adapter(Component):
    provides = "adapter"
    needs = (AdapterWeights,)

    scale: float = Field(default=1, ge=0, le=4)  # 1 is as it was trained

    def prepare(self, pair: StylePair) -> Lora:
        return Lora(pair.target.learnt(AdapterWeights).matrices, self.scale)
