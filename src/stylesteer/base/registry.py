"""Parts that are chosen by name. Ours register the way that a plug-in's do."""

import inspect
import pkgutil
import sys
from collections.abc import Callable, Iterator, Mapping
from importlib import import_module
from pathlib import Path
from typing import Any, ClassVar, TypeVar

from pydantic import BaseModel, model_serializer

from stylesteer.base.errors import UserError
from stylesteer.base.settings import Name, Settings, parse, unknown


class Part(Settings):
    """A component, neuron ranking, decoding rule or score. Its fields are its settings."""

    registry: ClassVar["Registry[Any]"]
    name: ClassVar[str]
    origin: ClassVar[tuple[str, int]]  # the file and line that registered it
    samples: ClassVar[bool] = False  # whether it draws at random, from the seed that it is given

    def __hash__(self) -> int:
        return hash(self.name)  # Settings may be lists, which cannot be hashed.

    @classmethod
    def check_declarations(cls) -> None:
        """Raise a `UserError` if its class attributes cannot be right."""

    @property
    def built_in(self) -> bool:
        return type(self).__module__.startswith("stylesteer.")

    def files(self) -> list[Path]:
        """The files whose edits outdate what a plug-in's part made."""
        return [Path(self.origin[0])]

    def error(self, problem: str) -> UserError:
        file, line = self.origin
        return UserError(f"{file}, line {line}: the {self.registry.kind} '{self.name}' {problem}")

    @model_serializer(mode="wrap")
    def _dump(self, dump: Callable[[Any], Any]) -> Any:
        return {"name": self.name, **dump(self)}


P = TypeVar("P", bound=Part)


class Registry(Mapping[str, type[P]]):
    def __init__(self, base: type[P], kind: str, package: str) -> None:
        """Holds the registered subclasses of `base`. Ours are the modules of `package`."""
        self.kind, self._package, self._imported = kind, package, False
        self._parts: dict[str, type[P]] = {}
        base.registry = self

    def __getitem__(self, name: str) -> type[P]:
        return self._all()[name]

    def __iter__(self) -> Iterator[str]:
        return iter(sorted(self._all()))

    def __len__(self) -> int:
        return len(self._all())

    def add(self, part: type[P]) -> None:
        ours = part.__module__.startswith(f"{self._package}.")
        taken = (self._parts if ours else self._all()).get(part.name)
        # The same class may register again, as when a notebook's cell is run twice.
        if taken and taken.__module__ != part.__module__ and taken.origin != part.origin:
            raise UserError(
                f"{taken.origin[0]} already has a {self.kind} '{part.name}'. Give another name."
            )
        self._parts[part.name] = part

    def parse(self, given: Any) -> Any:
        """A pydantic validator: from a name, or a mapping of `name` and settings, to the part."""
        if isinstance(given, Part):
            return given
        settings = dict(given) if isinstance(given, Mapping) else {"name": given}
        if (name := str(settings.pop("name", ""))) not in self:
            raise ValueError(f"{unknown(self.kind, name, self)}, or load the plug-in that has it")
        return self[name].model_validate(settings)

    def _all(self) -> dict[str, type[P]]:
        if not self._imported:
            for module in pkgutil.iter_modules(import_module(self._package).__path__):
                import_module(f"{self._package}.{module.name}")
            self._imported = True
        return self._parts


def register(name: str) -> Callable[[type[P]], type[P]]:
    """A class decorator that makes a part known by `name` in config, commands and Python."""
    parse(Name, name, "register")
    caller = sys._getframe(1)  # `inspect.stack` would scan every imported module.
    origin = caller.f_code.co_filename, caller.f_lineno

    def add(part: type[P]) -> type[P]:
        if not (inspect.isclass(part) and issubclass(part, Part)):
            raise UserError("Register a subclass of Component, Ranking, DecodingRule or Score.")
        part.name, part.origin = name, origin
        undeclared = {each for each in part.__class_vars__ if not hasattr(part, each)}
        if missing := sorted(undeclared | part.__abstractmethods__):
            raise UserError(f"{part.__name__} must define {' and '.join(missing)}.")
        part.check_declarations()
        part.registry.add(part)
        return part

    return add


def parts_in(value: Any) -> Iterator[Part]:
    """Every part within settings, lists and mappings, however deep."""
    if isinstance(value, Part):
        yield value
    if isinstance(value, BaseModel | Mapping):
        value = list(dict(value).values())
    if isinstance(value, list | tuple):
        for each in value:
            yield from parts_in(each)
