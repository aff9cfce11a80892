"""The types of the numeric arrays that modules hand each other."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Neurons = NDArray[np.bool_]  # [layers, FFN width], true for the chosen ones
