"""Settings that are well-formed but cannot work, found before a model loads."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from stylesteer.base.errors import UserError
from stylesteer.engine.layers import candidate_layers
from stylesteer.engine.settings import DolaSettings
from stylesteer.models.families import Shape
from stylesteer.rewriting.method import Method


def check_against_model(
    name: str, shape: Shape, methods: Mapping[str, Method], where: str = "config"
) -> None:
    """`methods` maps the config key to blame to a method that will run."""
    for key, attempt in ((k, each) for k, method in methods.items() for each in method.attempts):
        if attempt.mask and attempt.mask.k and attempt.mask.k > shape.neurons:
            raise UserError(
                f"{where}: {key}: k = {attempt.mask.k} is more than the {shape.neurons} neurons of "
                f"{name} ({shape.layers} layers x {shape.ffn_width}). Use {shape.neurons} at most."
            )
        if isinstance(attempt.decoding, DolaSettings):
            try:
                candidate_layers(attempt.decoding.layers, shape.layers, tied=False)
            except UserError as error:
                raise UserError(f"{where}: {key}, with {name}: {error}") from None


def check_selector(selector: str, scorers: Iterable[str], where: str) -> None:
    """A model that picks outputs must not also score them."""
    if Path(selector).resolve() in (Path(each).resolve() for each in scorers):
        raise UserError(
            f"{where}: selector: {selector} also scores the outputs, so choosing with it would "
            "flatter them. Name another sentence encoder."
        )
