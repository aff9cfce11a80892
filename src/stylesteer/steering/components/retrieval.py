"""Mix in a datastore of the target style (Trotta et al. 2022)."""

from pathlib import Path

from stylesteer.base.registry import register
from stylesteer.engine.interventions import Mixture
from stylesteer.steering.artefact import FolderArtefact, TrainingData
from stylesteer.steering.component import Component, StylePair
from stylesteer.steering.datastore.settings import ANSWER_FRAME, RetrievalSettings
from stylesteer.steering.datastore.unnamed import UnnamedFolder


class StyleDatastore(FolderArtefact):
    name = "datastores"
    sentences = "datastore"

    @classmethod
    def write(cls, data: TrainingData, style: int, folder: Path | UnnamedFolder) -> None:
        from stylesteer.steering.datastore.build import build

        model, identity = data.models.language, data.models.identity
        texts, validation = data.texts[style], data.validation[style]
        build(model, identity, texts, validation, data.search, folder, ANSWER_FRAME)


@register("retrieval")
class NearestNeighbours(Component, RetrievalSettings):
    provides = "retrieval"
    needs = (StyleDatastore,)

    def prepare(self, pair: StylePair) -> Mixture:
        from stylesteer.steering.datastore.interpolation import Retrieval
        from stylesteer.steering.datastore.store import Datastore

        folder = pair.target.learnt(StyleDatastore).folder
        return Retrieval.of(Datastore(folder, pair.models.identity), self)
