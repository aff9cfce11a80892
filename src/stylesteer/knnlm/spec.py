"""What a job on trained networks is told. Imports no torch."""

from stylesteer.base.settings import Settings
from stylesteer.knnlm.settings import Backbone, Continuations, Documents, Variant
from stylesteer.steering.datastore.settings import Search


class Subsets(Settings):
    """The names of a corpus's subsets, by what they are for."""

    evaluated: list[str]
    stores: list[str]
    mixed: str
    styles: tuple[str, ...]


class VariantsSpec(Settings):
    """Keys that a job does not use keep their defaults."""

    backbone: Backbone
    variants: list[Variant]
    pretraining: str
    subsets: dict[str, Subsets]  # by corpus
    documents: Documents
    search: Search = Search()
    continuations: Continuations = Continuations()
    seed: int
