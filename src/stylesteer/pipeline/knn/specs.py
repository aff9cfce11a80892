"""What each job of the kNN-LM branch is told. `pipeline/specs.py` has the principle."""

from typing import Literal

from stylesteer.base.settings import Settings
from stylesteer.knnlm.corpus import Corpus
from stylesteer.knnlm.settings import Backbone, Continuations, Documents, Search

ARCHITECTURES = ("baseline", "style")


class Unit(Settings):
    """One trained model."""

    backbone: str
    architecture: Literal["baseline", "style"]
    corpus: str = ""  # that it was fine-tuned on

    @property
    def name(self) -> str:
        return ".".join(filter(None, [self.backbone, self.architecture, self.corpus]))

    @property
    def parent(self) -> "Unit":
        return Unit(backbone=self.backbone, architecture=self.architecture)


class Subsets(Settings):
    """The names of a corpus's subsets, by what they are for."""

    evaluated: list[str]
    stores: list[str]
    mixed: str
    styles: tuple[str, ...]


class CorpusSpec(Settings):
    corpus: Corpus
    random_styles: bool
    seed: int
    code: str


class UnitsSpec(Settings):
    """Keys that a job does not use keep their defaults."""

    backbone: Backbone
    units: list[Unit]
    pretraining: str
    subsets: dict[str, Subsets]  # by corpus
    documents: Documents
    search: Search = Search()
    continuations: Continuations = Continuations()
    seed: int
    code: str


class SurveySpec(Settings):
    raters: int
    share: float
    descriptions: dict[str, dict[str, str]]  # by corpus and style
    offensive: bool
    seed: int
    code: str
