"""From a config to the jobs of a run. Imports nothing slow, so that planning is quick.

A *shard* is the directions that one job covers. A *group* is the methods that it runs: those that
exactly the same targets need, so a target runs nothing extra and no method runs twice.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from stylesteer.data.benchmark import Benchmark, load_benchmark
from stylesteer.data.files import files_of, locate, missing_message
from stylesteer.data.sources import File
from stylesteer.errors import UserError
from stylesteer.models.families import shape_of
from stylesteer.models.hub import read_config
from stylesteer.pipeline.checks import check_against_model
from stylesteer.pipeline.config import Config
from stylesteer.pipeline.specs import Direction
from stylesteer.pipeline.targets import RULE_NAMES, TARGETS, Target
from stylesteer.rewriting.method import Method, built_in_methods
from stylesteer.schema import parse, unknown
from stylesteer.steering.settings import MaskSettings
from stylesteer.storage import digest

_EVERYTHING = "all"


class Plan:
    def __init__(self, given: Mapping[str, Any], library: Path) -> None:
        """`library` is the folder of the benchmarks that config may name."""
        self.config = config = parse(Config, dict(given), "config")
        self.root = f"results/{config.run}"
        self.data_dir = Path(config.data_dir).expanduser()
        self.download_dir = Path(self.root, "downloads")
        self.warnings: list[str] = []
        self.left_out: list[str] = []
        self.benchmarks = self._available([load_benchmark(e, library) for e in self._entries()])
        self.directions = [d for each in self.benchmarks.values() for d in _directions(each)]
        self.methods = built_in_methods() | config.methods
        self.targets = self._targets()
        self.groups = self._groups()
        self.sweeps = self._sweeps()

    def check_models(self) -> None:
        """A model that cannot be reached is only a warning: its own job will fail, not others."""
        used = {name: method for group in self.groups.values() for name, method in group.items()}
        methods = {f"methods.{name}": method for name, method in used.items()}
        methods["tuning.k"] = _masked("sneuron", max(self.config.tuning.k))
        for name in _unique([*self.config.models, self.config.scorers.perplexity]):
            try:
                config = read_config(name)
            except UserError as error:
                self.warnings.append(str(error))
            else:
                shape = shape_of(config, name)
                check_against_model(name, shape, methods if name in self.config.models else {})

    @property
    def models(self) -> dict[str, str]:
        """Every model of the run, scorers too, by the name that it has in paths."""
        config = self.config
        judges = [each.classifier.model for each in self.benchmarks.values() if each.classifier]
        names = [*config.models, config.scorers.similarity, config.scorers.perplexity, *judges]
        return {slug(name): name for name in names}

    @property
    def downloads(self) -> dict[str, File]:
        """The corpus files to download, by their path under `download_dir`."""
        located = {
            self.locate(file): file for each in self.benchmarks.values() for file in files_of(each)
        }
        return {
            path.relative_to(self.download_dir).as_posix(): file
            for path, file in located.items()
            if path.is_relative_to(self.download_dir)
        }

    def locate(self, file: File) -> Path:
        return locate(file, self.data_dir, self.download_dir)

    def shard(self, direction: Direction, fine: bool = False) -> str:
        """Only generation is cut as fine as single directions."""
        if self.config.jobs.split_by == "run":
            return _EVERYTHING
        if fine and self.config.jobs.split_by == "direction":
            return f"{direction.benchmark}.{direction.source}"
        return direction.benchmark

    def within(self, shard: str) -> list[Direction]:
        return [d for d in self.directions if shard in (self.shard(d), self.shard(d, fine=True))]

    def shards(self, within: str | None = None, fine: bool = False) -> list[str]:
        directions = self.directions if within is None else self.within(within)
        return _unique(self.shard(direction, fine) for direction in directions)

    def benchmarks_of(self, shard: str) -> list[str]:
        return _unique(direction.benchmark for direction in self.within(shard))

    def methods_of(self, group: str) -> dict[str, Method]:
        return self.sweeps[group] if group in self.sweeps else self.groups[group]

    def groups_of(self, target: str) -> list[str]:
        wanted = set(self.targets[target].methods)
        return [name for name, methods in self.groups.items() if wanted & set(methods)]

    def selectors_of(self, group: str) -> list[str]:
        """The selectors whose tuned k the group needs."""
        masks = [method.mask for method in self.methods_of(group).values() if method.mask]
        return _unique(mask.tuned_as for mask in masks if mask.tuned_as)

    def _entries(self) -> list[Any]:
        for entry in self.config.benchmarks:
            if not isinstance(entry, str | Mapping):
                raise UserError(
                    f"config: benchmarks: give a name such as open/toxicity, a YAML file or an "
                    f"entry with name, styles and sources, not {entry!r}"
                )
        return self.config.benchmarks

    def _available(self, benchmarks: list[Benchmark]) -> dict[str, Benchmark]:
        names = [each.name.casefold() for each in benchmarks]
        available = {}
        for each in benchmarks:
            if names.count(each.name.casefold()) > 1:
                raise UserError(f"config: benchmarks: two are named '{each.name}'. Rename one.")
            if message := missing_message(each, self.data_dir):
                self.warnings.append(f"{message}\nUntil then, '{each.name}' is left out.")
                self.left_out.append(each.name)
            else:
                available[each.name] = each
        if not available:
            raise UserError("\n".join([*self.warnings, "That leaves no benchmark to run."]))
        return available

    def _targets(self) -> dict[str, Target]:
        targets = dict(TARGETS)
        for name, methods in self.config.tables.items():
            if name in RULE_NAMES:
                raise UserError(f"config: tables.{name}: a rule has that name. Give another name.")
            for method in methods:
                if method not in self.methods:
                    raise UserError(
                        f"config: tables.{name}: {unknown('method', method, self.methods)}"
                    )
            targets[name] = replace(targets.get(name, Target()), methods=tuple(_unique(methods)))
        return targets

    def _groups(self) -> dict[str, dict[str, Method]]:
        by_users: dict[tuple[str, ...], dict[str, Method]] = defaultdict(dict)
        for name, method in self.methods.items():
            if users := tuple(key for key, each in self.targets.items() if name in each.methods):
                by_users[users][name] = method
        return {next(iter(methods)): methods for methods in by_users.values()}

    def _sweeps(self) -> dict[str, dict[str, Method]]:
        """k is tuned with the mask alone, so one sweep serves every decoding rule."""
        ks = sorted(set(self.config.tuning.k))
        return {
            f"sweep.{selector}": {f"{selector}@{k}": _masked(selector, k) for k in ks}
            for selector in ("sneuron", "frequency-difference")
        }


def slug(model: str) -> str:
    """A model's name as one safe path component."""
    if re.fullmatch(r"[A-Za-z0-9][\w.-]*(/[A-Za-z0-9][\w.-]*)?", model, re.ASCII):
        return model.replace("/", "--")
    return f"{re.sub(r'[^A-Za-z0-9]+', '-', Path(model).name).strip('-')[:40]}_{digest(model)[:8]}"


def _masked(selector: str, k: int) -> Method:
    return Method(mask=MaskSettings.model_validate({"selector": selector, "k": k}))


def _directions(benchmark: Benchmark) -> list[Direction]:
    def words(style: str) -> str:
        return benchmark.descriptions.get(style, style)

    return [
        Direction(benchmark=benchmark.name, source=a, target=b, words=(words(a), words(b)))
        for a, b in (benchmark.styles, benchmark.styles[::-1])
    ]


def _unique(names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(names))
