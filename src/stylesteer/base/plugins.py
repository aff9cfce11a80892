"""Run the code of plug-ins, which only a user's own word may ask for, and place their errors."""

import ast
import hashlib
import logging
import sys
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib.metadata import entry_points
from itertools import takewhile
from pathlib import Path
from types import ModuleType
from typing import Any

from stylesteer.base.errors import UserError
from stylesteer.base.registry import parts_in
from stylesteer.base.storage import StrPath, digest

log = logging.getLogger(__name__)

ENTRY_POINT = "stylesteer.plugins"
_STYLESTEER = Path(__file__).resolve().parents[1]
_packages: set[str] = set()  # the top-level names of all plug-ins


def load_plugins(files: Iterable[StrPath] = ()) -> None:
    """Those of installed packages, and then `files`. Each is run once."""
    _load_installed()
    for file in files:
        _load_file(Path(file).expanduser().resolve())


@contextmanager
def plugin_errors() -> Iterator[None]:
    """Turn an error that came through a plug-in's code into a message with its file and line."""
    try:
        yield
    except Exception as error:
        places = [
            (frame.f_code.co_filename, line)
            for frame, line in traceback.walk_tb(error.__traceback__)
            if str(frame.f_globals.get("__name__")).partition(".")[0] in _packages
        ]
        cause = str(error)
        if isinstance(error, SyntaxError) and error.filename and error.lineno:
            places, cause = [(error.filename, error.lineno)], error.msg
        if not places:
            raise
        log.info("The plug-in's traceback:", exc_info=True)
        kind = "" if isinstance(error, UserError) else f"{type(error).__name__}: "
        raise UserError("{}, line {}: ".format(*places[-1]) + kind + cause) from None


def plugin_digests(settings: Any, *more: StrPath) -> list[str]:
    """Names and hashes of the plug-in files behind the parts in `settings`, and behind `more`."""
    files = [*map(Path, more), *(file for part in parts_in(settings) for file in part.files())]
    outside = (file for file in files if not file.resolve().is_relative_to(_STYLESTEER))
    return sorted(
        f"{path.name} {hashlib.sha256(path.read_bytes()).hexdigest()[:12]}"
        for path in {path for file in outside if file.is_file() for path in _own_files(file)}
    )


def _own_files(path: Path, seen: frozenset[Path] = frozenset()) -> set[Path]:
    """A plug-in's file or package, and the modules and files beside it that it names."""
    found = {path}
    if path.suffix != ".py" or path in seen:
        return found
    if packages := [*takewhile(lambda each: (each / "__init__.py").exists(), path.parents)]:
        found |= {*packages[-1].rglob("*.py")}
    nodes = [*ast.walk(ast.parse(path.read_bytes(), str(path)))]
    names = [node.name for node in nodes if isinstance(node, ast.alias)]
    names += [node.module or "" for node in nodes if isinstance(node, ast.ImportFrom)]
    modules = {name.partition(".")[0] for name in names} - {"stylesteer"}
    strings = {node.value for node in nodes if isinstance(node, ast.Constant)}
    for each in path.parent.iterdir():
        if each.is_file() and (each.name in strings or each.name.removesuffix(".py") in modules):
            found |= _own_files(each, seen | {path})
        elif each.name in modules and any(each.glob("*.py")):
            found |= {*each.rglob("*.py")}
    return found


@cache
def _load_installed() -> None:
    for entry in entry_points(group=ENTRY_POINT):
        _packages.add(entry.module.partition(".")[0])
        try:
            with plugin_errors():
                entry.load()
        except (ImportError, AttributeError) as error:
            raise UserError(f"The installed plug-in {entry.value} is broken: {error}") from None


@cache
def _load_file(path: Path) -> None:
    if not path.is_file() or path.suffix != ".py":
        raise UserError(f"The plug-in {path} is no .py file. Check the path.")
    # A name of its own, so that a plug-in called random.py hides no other module.
    module = ModuleType(f"stylesteer_plugin_{digest(str(path))}")
    module.__file__, sys.modules[module.__name__] = str(path), module
    _packages.add(module.__name__)
    sys.path.append(str(path.parent))  # for the modules beside it
    with plugin_errors():
        for helper in (each for each in _own_files(path) if each.parent == path.parent):
            other = getattr(sys.modules.get(helper.stem), "__file__", None)
            if helper != path and helper.suffix == ".py" and other and Path(other) != helper:
                raise UserError(f"{path} imports {helper}, but {other} has that name. Rename it.")
        exec(compile(path.read_bytes(), str(path), "exec"), vars(module))
