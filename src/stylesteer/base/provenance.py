"""Digests of code, so that editing it makes again what it produced.

A file stands for itself, for all that it imports, and for the data files beside it that it names.
Comments, docstrings, layout and imports that only serve type checking do not count.
"""

import ast
import hashlib
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from stylesteer.base.storage import digest

_SOURCE = Path(__file__).parents[2]


def module_file(name: str) -> Path:
    """Of one of our own modules, without importing it."""
    [path] = _files_of(name, _SOURCE)
    return path


def code_digest(files: Iterable[Path]) -> str:
    return digest(sorted(_read(path)[0] for path in dependencies(files)))


def dependencies(files: Iterable[Path]) -> set[Path]:
    found, waiting = set(), list(files)
    while waiting:
        if (path := waiting.pop()) not in found:
            found.add(path)
            waiting += _read(path)[1]
    return found


class _Stripper(ast.NodeTransformer):
    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        return None if isinstance(node.value, ast.Constant) else self.generic_visit(node)

    def visit_If(self, node: ast.If) -> ast.AST | list[ast.stmt]:
        self.generic_visit(node)
        return node.orelse if getattr(node.test, "id", "") == "TYPE_CHECKING" else node


@cache
def _read(path: Path) -> tuple[str, list[Path]]:
    """The file's own hash, and the files that it uses."""
    content, used = path.read_bytes().replace(b"\r\n", b"\n"), []
    if path.suffix == ".py":
        tree = _Stripper().visit(ast.parse(content, str(path)))
        nodes = list(ast.walk(tree))
        content, used = ast.unparse(tree).encode(), [*_imports(nodes, path), *_data(nodes, path)]
    return hashlib.sha256(content).hexdigest(), used


def _imports(nodes: list[ast.AST], path: Path) -> Iterator[Path]:
    """Of stylesteer, and of a plug-in's own modules; not of installed libraries."""
    root = next(folder for folder in path.parents if not (folder / "__init__.py").exists())
    package, installed = path.relative_to(root).parts[0], root.name.endswith("-packages")
    for node in nodes:
        if isinstance(node, ast.Import):
            names, level = [each.name for each in node.names], 0
        elif isinstance(node, ast.ImportFrom):
            module, level = node.module or "", node.level
            names = [module, *(f"{module}.{each.name}" for each in node.names)]
        else:
            continue
        for name in names:
            if level:
                yield from _files_of(name, path.parents[level - 1])
            elif (top := name.partition(".")[0]) == "stylesteer":
                yield from _files_of(name, _SOURCE)
            elif installed:
                yield from _files_of(name, root) if top == package else ()
            elif package != "stylesteer":  # A plug-in's own folder is on the path too.
                yield from _files_of(name, root) + _files_of(name, path.parent)


def _files_of(name: str, root: Path) -> list[Path]:
    place = root.joinpath(*name.split("."))
    return [path for path in (Path(f"{place}.py"), place / "__init__.py") if path.is_file()]


def _data(nodes: list[ast.AST], path: Path) -> Iterator[Path]:
    """A named file counts anywhere. A folder counts only in our own package: beside a plug-in,
    one called results or data is no part of its code."""
    strings = {node.value for node in nodes if isinstance(node, ast.Constant)}
    for each in path.parent.iterdir():
        if each.name in strings and each.is_file():
            yield each
        elif each.name in strings and each.is_relative_to(_SOURCE / "stylesteer"):
            yield from () if (each / "__init__.py").exists() else each.rglob("*.*")
