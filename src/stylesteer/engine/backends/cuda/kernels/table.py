"""The table that tells the kernels about each token of a pass.

A text lies in three parts of one flat cache: its prefix, the body of its prompt, and its output,
which starts with the prompt's last token. Rows may share the first two.
"""

import numpy as np
import triton
import triton.language as tl

_NAMES = (
    *("token", "position", "place"),  # `place` is where it is kept in the cache
    *("prefix_end", "body_end"),  # positions
    *("prefix", "body", "output"),  # added to a position in that part, it gives the place
    *("gains", "stream_vector", "ffn_vector"),  # lines of the steering tables
    "seed",
    *("body_slot", "output_slot"),  # for the host
)
ENTRY = np.dtype([(name, np.int64) for name in _NAMES])
FIELDS = tl.constexpr(len(_NAMES))
TOKEN, POSITION, PLACE, PREFIX_END, BODY_END, PREFIX, BODY, OUTPUT = map(tl.constexpr, range(8))
GAINS, STREAM_VECTOR, FFN_VECTOR, SEED = map(tl.constexpr, range(8, 12))


@triton.jit
def places_of(entry, positions):
    """Where the cache has these positions of a token's text."""
    part = tl.where(
        positions < tl.load(entry + BODY_END), tl.load(entry + BODY), tl.load(entry + OUTPUT)
    )
    part = tl.where(positions < tl.load(entry + PREFIX_END), tl.load(entry + PREFIX), part)
    # Alternatives for one position each have a place of their own.
    own = positions == tl.load(entry + POSITION)
    return tl.where(own, tl.load(entry + PLACE), part + positions)
