"""Steer the style of a language model's text, and measure whether it worked."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from stylesteer.base.errors import UserError
from stylesteer.packs.results import Result

if TYPE_CHECKING:
    from stylesteer.packs.learn import learn
    from stylesteer.packs.loading import load_pack
    from stylesteer.packs.pack import StylePack
    from stylesteer.steering.neurons.masks import load_masks

__all__ = ["STYLE_SCORES", "Result", "StylePack", "UserError", "learn", "load_masks", "load_pack"]
_MODULES = {
    "StylePack": "packs.pack",
    "learn": "packs.learn",
    "load_masks": "steering.neurons.masks",
    "load_pack": "packs.loading",
}

# What to give `evaluate.load` for the style scores.
STYLE_SCORES = str(Path(__file__).parent / "pipeline" / "style_scores.py")


def __getattr__(name: str) -> Any:
    # Every job imports this package, and few need packs.
    if name in _MODULES:
        return getattr(import_module(f"stylesteer.{_MODULES[name]}"), name)
    raise AttributeError(f"module 'stylesteer' has no attribute {name!r}")
