"""Each style's neurons, and the file that stores them."""

from collections.abc import Mapping, Sequence

import numpy as np

from stylesteer.base.arrays import Neurons
from stylesteer.base.storage import Header, StrPath, read_arrays, write_arrays
from stylesteer.steering.component import StylePair
from stylesteer.steering.components.mask import Deactivation
from stylesteer.steering.rankings.sneuron import MostActive

KIND = "neurons"
SWITCHED_OFF = Deactivation(ranking=MostActive())


def style_mask(pairs: Sequence[StylePair], mask: Deactivation = SWITCHED_OFF) -> Neurons:
    """The neurons that `mask` turns down toward every target. The pairs share a source."""
    return np.logical_and.reduce([pair.prepared(mask).gains < 1 for pair in pairs])


def write_masks(path: StrPath, masks: Mapping[str, Neurons], header: Header) -> None:
    arrays = {str(place): mask for place, mask in enumerate(masks.values())}
    write_arrays(path, KIND, arrays, header | {"names": [*masks]})


def load_masks(path: StrPath) -> dict[str, Neurons]:
    """Booleans of the shape [layers, FFN width], by style. In a run's file a style is named
    `benchmark/style`."""
    arrays, header = read_arrays(path, KIND)
    return {name: arrays[str(place)] for place, name in enumerate(header["names"])}
