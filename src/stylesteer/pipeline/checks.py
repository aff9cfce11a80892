"""Config that cannot work with its models, found before any job starts."""

from collections.abc import Mapping

from stylesteer.decoding.layers import candidate_layers
from stylesteer.decoding.settings import DolaSettings
from stylesteer.errors import UserError
from stylesteer.models.families import Shape
from stylesteer.rewriting.method import Method


def check_against_model(name: str, shape: Shape, methods: Mapping[str, Method]) -> None:
    """`methods` maps the config key to blame to a method that will run."""
    for key, method in methods.items():
        if method.mask and method.mask.k and method.mask.k > shape.neurons:
            raise UserError(
                f"config: {key}: k = {method.mask.k} is more than the {shape.neurons} neurons of "
                f"{name} ({shape.layers} layers x {shape.ffn_width}). Use {shape.neurons} at most."
            )
        if isinstance(method.decoding, DolaSettings):
            try:
                candidate_layers(method.decoding.layers, shape.layers, tied=False)
            except UserError as error:
                raise UserError(f"config: {key}, with {name}: {error}") from None
