"""Other systems' published outputs, in files that match their inputs line by line."""

from collections.abc import Iterable, Mapping
from typing import Literal

import pandas as pd

from stylesteer.base.errors import UserError
from stylesteer.base.settings import Name, Settings
from stylesteer.corpora.entry import Entry
from stylesteer.corpora.files import Locator, read_text
from stylesteer.corpora.sources import File, OneOrMore
from stylesteer.files.text import split_lines

# What people rate. `style` is how well an output has the target's, `change` how far it moved.
Aspect = Literal["meaning", "style", "change", "fluency"]


class System(Settings):
    outputs: OneOrMore[File]  # One after another, they have a line for each input.
    bleu: float | None = None  # corpus BLEU, as it was reported
    ratings: dict[Aspect, File] = {}  # NumPy arrays, with a number for each input


class Systems(Entry):
    word = "set of systems"

    inputs: dict[Name, File] = {}  # by the style that they were rewritten into
    systems: dict[Name, System] = {}
    references: tuple[OneOrMore[File], ...] = ()  # people's rewrites, laid out as outputs are

    def files(self) -> list[File]:
        files = [*self.inputs.values(), *(file for each in self.references for file in each)]
        for system in self.systems.values():
            files += [*system.outputs, *system.ratings.values()]
        return files


def read_systems(entry: Systems, find: Locator) -> Mapping[str, pd.DataFrame]:
    """For each system: `target`, `input`, `output` and `references`, as the files have them."""

    def lines(files: Iterable[File]) -> list[str]:
        return [line for file in files for line in split_lines(read_text(file, find(file)))]

    rows = [(target, line) for target, file in entry.inputs.items() for line in lines([file])]
    inputs = pd.DataFrame(rows, columns=["target", "input"])

    def aligned(files: tuple[File, ...]) -> list[str]:
        if len(found := lines(files)) != len(inputs):
            raise UserError(
                f"{entry.name} has {len(inputs)} inputs, but there are {len(found)} lines in "
                f"{' and '.join(str(find(file)) for file in files)}. Give a line for each input."
            )
        return found

    references = [*map(aligned, entry.references)]
    inputs["references"] = [[each[n] for each in references] for n in range(len(inputs))]
    return {name: inputs.assign(output=aligned(e.outputs)) for name, e in entry.systems.items()}
