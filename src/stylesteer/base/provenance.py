"""Digests of the library's own code, so that editing it re-runs what it produced."""

import hashlib
from functools import cache
from pathlib import Path

from stylesteer.engine.settings import Decoding

_ROOT = Path(__file__).parent.parent
_ENGINE = (
    *(
        f"engine/{name}.py"
        for name in (
            "attention",
            "batch",
            "loop",
            "masking",
            "products",
            "adding",
            "request",
            "rule",
        )
    ),
    "models/families.py",
    "models/language_model.py",
)


@cache
def code_digest(*patterns: str) -> str:
    """A hash of the package's files that match the glob patterns."""
    digest = hashlib.sha256()
    for pattern in patterns:
        paths = sorted(_ROOT.glob(pattern))
        if not paths:
            raise FileNotFoundError(f"No file of stylesteer matches {pattern}")
        for path in paths:
            digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:20]


def engine_digest() -> str:
    return code_digest(*_ENGINE)


def datastore_digest() -> str:
    names = ("store", "index", "interpolation", "states", "search")
    return code_digest(
        *_ENGINE, "engine/neighbours.py", *(f"steering/datastore/{name}.py" for name in names)
    )


def decoder_digest(decoding: Decoding) -> str:
    """Everything between a prompt's tokens and its completion's."""
    return code_digest(*_ENGINE, "rewriting/answer.py", "rewriting/rewriter.py", *decoding.code)
