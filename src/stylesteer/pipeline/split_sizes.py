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
    # These have sizes that suit their corpora, and people plan them over placeholder files.
    built_in = {Path(entry).name for entry in plan.config.benchmarks if isinstance(entry, str)}
    for name, benchmark in plan.benchmarks.items():
        paths: dict[object, Path] = {f: path for path, f in plan.sources_of(benchmark).items()}
        if problem := _too_few_lines(benchmark, paths):
            if name not in built_in:
                raise UserError(problem)
            yield problem


def _too_few_lines(benchmark: Benchmark, paths: dict[object, Path]) -> str:
    """Cleaning only drops sentences, so a style has no more than its files have lines."""
    if benchmark.datasets() or not all(_is_small(path) for path in paths.values()):
        return ""
    needed = benchmark.test + benchmark.validation
    for style in benchmark.styles:
        files = (
            each.files.get(style) if isinstance(each, LineSource) else each.table
            for each in benchmark.sources
        )
        most = sum(len(paths[file].read_bytes().splitlines()) for file in files if file)
        if most <= needed:
            return (
                f"The benchmark '{benchmark.name}' has at most {most} '{style}' sentences. It "
                f"needs {benchmark.test} for test, {benchmark.validation} for validation, and more "
                "to learn from. Add sentences, or lower `test` and `validation` in the benchmark."
            )
    return ""


def _is_small(path: Path) -> bool:
    return path.is_file() and path.stat().st_size < _SMALL_BYTES
