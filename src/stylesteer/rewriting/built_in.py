"""The methods that come with stylesteer."""

from functools import cache
from pathlib import Path

import yaml

from stylesteer.base.settings import Name, parse
from stylesteer.rewriting.method import Method


@cache
def built_in_methods() -> dict[str, Method]:
    path = Path(__file__).with_name("methods.yaml")
    return parse(dict[Name, Method], yaml.safe_load(path.read_bytes()), path.name)
