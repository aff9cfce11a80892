"""The settings of `learn` and `rewrite`, as `--set` and keyword arguments give them."""

from collections.abc import Mapping
from typing import Any

from pydantic import NonNegativeInt, PositiveInt

from stylesteer.base.errors import UserError
from stylesteer.base.settings import Settings, parse, unknown
from stylesteer.engine.settings import Dtype
from stylesteer.rewriting.method import SELECTOR, Generation, Method, built_in_methods

DEFAULT_METHOD = "adaptive"
# The parts of a method whose keys may be set. Where two have a key, the first gets it.
_PARTS = ("choose", "mask", "vector", "shift", "retrieval", "decoding")


class LearnSettings(Settings):
    selector: str = SELECTOR
    similarity: str = "sentence-transformers/all-MiniLM-L6-v2"
    perplexity: str = "openai-community/gpt2"
    statistics: PositiveInt = 600  # sentences of each style
    dtype: Dtype = "auto"


class RewriteSettings(Generation):
    seed: NonNegativeInt = 0
    batch_size: PositiveInt | None = None


def read_method(name: str, values: Mapping[str, Any]) -> tuple[Method, RewriteSettings]:
    """Give each value to the part of the method that has its key."""
    usable = {key: each for key, each in built_in_methods().items() if each.control != "reference"}
    if name not in usable:
        raise UserError(unknown("method", name, usable))
    method, general = usable[name].model_dump(), dict[str, Any]()
    owners = dict.fromkeys(RewriteSettings.by_key(), general)
    if not (method["choose"] or method["control"]):
        owners["examples"] = method
    for part in reversed(_PARTS):
        owners |= {key: method[part] for key in method[part] or () if key not in ("name", "rounds")}
    for key, value in values.items():
        if key not in owners:
            raise UserError(f"Settings of {name}: {unknown('key', key, owners)}")
        owners[key][key] = value
    where = f"Settings of {name}"
    return parse(Method, method, where), parse(RewriteSettings, general, where)
