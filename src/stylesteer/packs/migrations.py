"""Bring the packs of earlier releases up to today's format."""

import numpy as np

from stylesteer.base.storage import Header, StrPath, read_arrays
from stylesteer.rewriting.checks.reasons import DEFAULT_CHECKER
from stylesteer.steering.artefact import Arrays

PACK_FORMAT = "style pack"
_FIXED_BAR = 0.8  # of a selector that was fitted without bars


def read_pack(path: StrPath) -> tuple[Arrays, Header]:
    arrays, header = read_arrays(path, PACK_FORMAT)
    if "style_model" not in header:
        _from_version_1(arrays, header)
    header["models"].setdefault("checker", {"name": DEFAULT_CHECKER, "revision": None})
    header["style_model"].setdefault("tuned_scale", {})
    count = len(header["style_model"]["styles"])
    for place in range(count):
        arrays.setdefault(f"selector/{place}/usual", np.zeros(0, np.float32))
        arrays.setdefault(f"selector/{place}/bars", np.full(count, _FIXED_BAR))
    return arrays, header


def _from_version_1(arrays: Arrays, header: Header) -> None:
    """It had two styles, and one selector, toward the second."""
    weights, centre = arrays.pop("selector/weights"), arrays.pop("selector/centre")
    for name in arrays.keys() - {"weights"}:
        arrays[f"statistics/{name}"] = arrays.pop(name)
    for place, rows in enumerate([[0 * weights, -weights], [weights, 0 * weights]]):
        arrays[f"selector/{place}/weights"] = np.stack(rows)
        arrays[f"selector/{place}/centres"] = np.stack([centre, centre])
    header["style_model"] = {key: header.pop(key) for key in ("styles", "descriptions", "examples")}
    ceilings = dict(zip(header["style_model"]["styles"], header.pop("ceilings"), strict=True))
    header["judge"] = {"trained": header["judge"], "ceilings": ceilings}
