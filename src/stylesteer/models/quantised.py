"""One line for a quantised checkpoint that cannot be loaded here."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from stylesteer.base.errors import UserError


@contextmanager
def explained(config: Mapping[str, Any], name: str) -> Iterator[None]:
    """Around the loading of a model with this config."""
    settings = config.get("quantization_config")
    if not settings:
        yield
        return
    from transformers.quantizers.auto import AUTO_QUANTIZATION_CONFIG_MAPPING

    bits = settings.get("load_in_4bit") or settings.get("load_in_8bit")
    method = "bitsandbytes" if bits else settings.get("quant_method")
    # transformers would skip a method that it does not know, and read the integers as weights.
    if not bits and method not in AUTO_QUANTIZATION_CONFIG_MAPPING:
        raise UserError(
            f"{name} is quantised in a way that transformers cannot read ({method or 'unnamed'}). "
            "Use the model that it was made from."
        )
    try:
        yield
    # Each method has a library of its own, with its own errors.
    except Exception as error:
        raise UserError(
            f"{name} is quantised with {method}, and cannot be loaded here "
            f"({' '.join(str(error).split())}). Install what it needs, or use the model that it "
            "was made from."
        ) from None
