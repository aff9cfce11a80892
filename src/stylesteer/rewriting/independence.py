"""A model that picks outputs must not also score them."""

from collections.abc import Iterable
from pathlib import Path

from stylesteer.errors import UserError

SELECTOR = "intfloat/e5-small-v2"


def check_selector(selector: str, scorers: Iterable[str], where: str) -> None:
    if Path(selector).resolve() in (Path(each).resolve() for each in scorers):
        raise UserError(
            f"{where}: selector: {selector} also scores the outputs, so choosing with it would "
            "flatter them. Name another sentence encoder."
        )
