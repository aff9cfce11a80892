"""The trained variants that a job covers, with their corpora and datastores."""

from collections.abc import Iterator
from pathlib import Path

from stylesteer.base.storage import Inputs, StrPath
from stylesteer.corpora.stored import Splits
from stylesteer.knnlm.settings import Variant
from stylesteer.knnlm.spec import VariantsSpec
from stylesteer.knnlm.trained import TrainedNetwork, weights_file
from stylesteer.models.snapshots import read_snapshot
from stylesteer.steering.datastore.store import Datastore


class Variants:
    def __init__(self, spec: VariantsSpec, inputs: Inputs) -> None:
        self.spec, self.inputs = spec, inputs
        self.base = next(map(read_snapshot, inputs.get("base", ())), None)
        self.splits = Splits([*inputs["corpora"], *inputs.get("pretraining", ())])

    def __iter__(self) -> Iterator[tuple[Variant, TrainedNetwork]]:
        return ((variant, self.open(variant)) for variant in self.spec.variants)

    def open(self, variant: Variant) -> TrainedNetwork:
        [folder] = self.inputs["models" if variant.corpus else "parents"]
        return TrainedNetwork.open(weights_file(folder, variant), self.base)

    def stores(
        self, variant: Variant, trained: TrainedNetwork, folder: StrPath | None = None
    ) -> dict[str, Datastore]:
        folder = folder or self.inputs["stores"][0]
        names = self.spec.subsets[variant.corpus].stores
        return {n: Datastore(Path(folder, variant.name, n), trained.identity) for n in names}
