"""Refuse settings that ask for more sentences than there can be, before any job starts."""

from collections.abc import Iterator
from pathlib import Path

from stylesteer.base.errors import UserError
from stylesteer.corpora.benchmark import Benchmark
from stylesteer.corpora.sources import LineSource
from stylesteer.pipeline.plan import Plan

# A larger file has enough lines, and is not read.
_SMALL_BYTES = 1 << 20


def check_splits(plan: Plan) -> Iterator[str]:
    """`sentences` only caps a split, so a count above it yields a warning."""
    for split in ("validation", "test"):
        asked = getattr(plan.config.sentences, split)
        sizes = {name: getattr(each, split) for name, each in plan.benchmarks.items()}
        if short := [
            f"{name} has {n}" for name, n in sizes.items() if asked != "all" and n < asked
        ]:
            yield (
                f"sentences.{split} asks for {asked} sentences of each style, but "
                f"{', '.join(short)}. For more, raise `{split}` in the benchmark."
            )
    for benchmark in plan.benchmarks.values():
        _check_lines(benchmark, {file: path for path, file in plan.sources_of(benchmark).items()})


def _check_lines(benchmark: Benchmark, paths: dict[object, Path]) -> None:
    """Cleaning only drops sentences, so a style has no more than its files have lines."""
    if benchmark.datasets() or not all(_is_small(path) for path in paths.values()):
        return
    needed = benchmark.test + benchmark.validation
    for style in benchmark.styles:
        files = (
            each.files.get(style) if isinstance(each, LineSource) else each.table
            for each in benchmark.sources
        )
        most = sum(len(paths[file].read_bytes().splitlines()) for file in files if file)
        if most <= needed:
            raise UserError(
                f"The benchmark '{benchmark.name}' has at most {most} '{style}' sentences. It "
                f"needs {benchmark.test} for test, {benchmark.validation} for validation, and more "
                "to learn from. Add sentences, or lower `test` and `validation` in the benchmark."
            )


def _is_small(path: Path) -> bool:
    return path.is_file() and path.stat().st_size < _SMALL_BYTES
