"""The methods that come with stylesteer."""

from functools import cache
from pathlib import Path

import yaml

from stylesteer.base.settings import Name, parse
from stylesteer.rewriting.method import Method
from stylesteer.steering.component import COMPONENTS
from stylesteer.steering.components.adapter import Adapter


@cache
def built_in_methods() -> dict[str, Method]:
    path = Path(__file__).with_name("methods.yaml")
    given = yaml.safe_load(path.read_bytes())
    if COMPONENTS[Adapter.name] is not Adapter:  # A plug-in has that name.
        given = {name: keys for name, keys in given.items() if not name.startswith(Adapter.name)}
    return parse(dict[Name, Method], given, path.name)
