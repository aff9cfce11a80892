"""An artefact is something learnt from examples of styles. Each style has one of each kind."""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, Self

import numpy as np

from stylesteer.base.arrays import Floats
from stylesteer.base.errors import UserError
from stylesteer.base.storage import StrPath, read_arrays
from stylesteer.models.hub import Snapshot
from stylesteer.models.loaded import Models
from stylesteer.models.snapshots import check_made_by
from stylesteer.steering.datastore.settings import Search
from stylesteer.steering.datastore.unnamed import UnnamedFolder

if TYPE_CHECKING:
    from torch import Tensor

Arrays = dict[str, Floats]


@dataclass(frozen=True)
class TrainingData:
    texts: Sequence[Sequence[str]]  # by style; a parallel corpus has its pairs at the same places
    validation: Sequence[Sequence[str]]  # by style, and empty where there are none
    models: Models
    search: Search
    # From texts, their answers, and the places of a source and a target style: the mean loss of
    # the answers' tokens in that direction's prompt. It is for those that take gradients.
    answer_loss: Callable[[Sequence[str], Sequence[str], int, int], "Tensor"]


@dataclass(frozen=True)
class Artefact:
    """A dataclass of numeric arrays. That is all it takes to be stored in runs and in packs."""

    name: ClassVar[str]
    # The key under `sentences` in config that says how many it learns from.
    sentences: ClassVar[str] = "statistics"
    # One that needs only the sentence encoder is quick, and gets no job of its own.
    uses_encoder: ClassVar[bool] = False
    # One that is trained takes minutes, and is made only by those who ask for it.
    trained: ClassVar[bool] = False
    # One that takes gradients gets a model in floats. It too is made only by those who ask.
    gradients: ClassVar[bool] = False

    @classmethod
    def fit(cls, data: TrainingData) -> Sequence[Self]:
        """One for each style."""
        raise NotImplementedError(f"{cls.__name__} needs a classmethod fit")

    def arrays(self) -> Arrays:
        arrays = {each.name: np.asarray(getattr(self, each.name)) for each in fields(self)}
        if others := [name for name, array in arrays.items() if array.dtype.kind not in "biuf"]:
            file = inspect.getfile(type(self))
            raise UserError(f"{file}: {others[0]} must be an array of numbers.")
        return arrays


@dataclass(frozen=True)
class FolderArtefact(Artefact):
    """An artefact that is too large for memory. A pack builds it again from its examples."""

    folder: Path | UnnamedFolder

    @classmethod
    def write(cls, data: TrainingData, style: int, folder: Path | UnnamedFolder) -> None:
        raise NotImplementedError


def flattened(groups: Mapping[tuple[str, str], Arrays]) -> Arrays:
    """Name each array `first/second/name`, so that one file can hold all the groups."""
    return {"/".join([*key, name]): a for key, each in groups.items() for name, a in each.items()}


def grouped(arrays: Arrays) -> dict[tuple[str, str], Arrays]:
    groups: dict[tuple[str, str], Arrays] = {}
    for path, array in arrays.items():
        first, second, name = path.split("/")
        groups.setdefault((first, second), {})[name] = array
    return groups


def read_artefacts(
    name: str, paths: Iterable[StrPath], snapshot: Snapshot
) -> dict[tuple[str, str], Arrays]:
    """From a run's files, by benchmark and style."""
    found: dict[tuple[str, str], Arrays] = {}
    for path in paths:
        arrays, header = read_arrays(path, name)
        check_made_by(snapshot, header["model"], path)
        found |= grouped(arrays)
    return found
