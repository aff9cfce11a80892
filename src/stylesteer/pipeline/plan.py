"""From a config to the jobs of a run. Imports nothing slow, so that planning is quick.

A *shard* is the directions that one job covers, all in one language. A *group* is the methods that
it runs: those that exactly the same targets need, so a target runs nothing extra and no method runs
twice.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Any

from stylesteer.base.errors import UserError
from stylesteer.base.language_names import ENGLISH, name_of
from stylesteer.base.registry import parts_in
from stylesteer.base.settings import check_known
from stylesteer.base.storage import digest
from stylesteer.corpora.benchmark import Benchmark, Direction, load_benchmark
from stylesteer.corpora.entry import E, Entry, load_entry
from stylesteer.corpora.files import locate, missing_message
from stylesteer.corpora.ratings import RatedSet
from stylesteer.corpora.sources import Dataset, File
from stylesteer.corpora.systems import Systems
from stylesteer.knnlm.corpus import Corpus
from stylesteer.models.families import shape_of
from stylesteer.models.hub import read_config
from stylesteer.pipeline.config import Config, beside_config, load_config_plugins, parse_config
from stylesteer.pipeline.knn_plan import KnnPlan
from stylesteer.report.targets import TARGETS, Target
from stylesteer.rewriting.built_in import built_in_methods
from stylesteer.rewriting.method import Method
from stylesteer.rewriting.selector import check_chooser
from stylesteer.rewriting.style_model import artefact_kinds
from stylesteer.scores.per_sentence.content import Content
from stylesteer.scores.per_sentence.external import External
from stylesteer.scores.score import Score
from stylesteer.scores.standard import STANDARD, further_scores
from stylesteer.steering.ranking import RANKINGS, Grid, Ranking, Sweep
from stylesteer.steering.rankings.sneuron import MostActive

_EVERYTHING = "all"


class Plan:
    def __init__(
        self, given: Mapping[str, Any], library: Path, configfiles: Collection[str | Path] = ()
    ) -> None:
        """`library` is the folder of the benchmarks that config may name."""
        self.plugins = load_config_plugins(given.get("plugins", []), configfiles)
        self.config = config = parse_config(given)
        self.warnings: list[str] = []
        self.root = f"results/{config.run}"
        self.data_dir = Path(config.data_dir).expanduser()
        self.download_dir = Path(self.root, "downloads")
        self.left_out: dict[str, list[str]] = defaultdict(list)  # by the class of entry
        benchmarks = [load_benchmark(entry, library) for entry in config.benchmarks]
        self.benchmarks = self._available(benchmarks, "benchmarks")
        if not self.benchmarks:
            raise UserError("\n".join([*self.warnings, "That leaves no benchmark to run."]))
        languages = _unique(each.language for each in self.benchmarks.values())
        self.languages = {language: config.in_language(language) for language in languages}
        self.knn = self._knn(library.parent / "knn")
        self.directions = [d for each in self.benchmarks.values() for d in each.directions]
        self.methods = built_in_methods() | config.methods
        self.imported = {  # the table of each method that is someone's outputs
            name: beside_config(each.outputs, configfiles)
            for name, each in self.methods.items()
            if each.outputs
        }
        rated = (load_entry(RatedSet, e, library.parent / "ratings") for e in config.agreement.sets)
        self.rated_sets = self._available([*rated], "agreement.sets")
        self.systems = {  # by benchmark
            name: load_entry(Systems, each.systems, library.parent / "systems")
            for name, each in self.benchmarks.items()
            if each.systems
        }
        self.artefacts = artefact_kinds()
        self.further_scores = further_scores(*(External(metric=e) for e in config.scorers.evaluate))
        self.content_scores = _content_scores(self.languages)
        self._scores = scores = STANDARD | {each.label: each for each in self.further_scores}
        check_known("score", [config.tuning.by], scores, "config: tuning.by")
        self._classifiers = [each.classifier.model for each in benchmarks if each.classifier]
        for language, own in self.languages.items():
            self._chooser("selector", language)
            if lacking := scores[own.tuning.by].lacks(own.scorers.standard):
                key = "scorers" if language == ENGLISH else f"languages.{language}"
                raise UserError(
                    f"config: tuning.by: {own.tuning.by} has no model for {name_of(language)}. "
                    f"Tune by joint, or name {' and '.join(lacking)} under {key}."
                )
        # Each shard has its own. This is the English one, if the run has English.
        self.tuned_by = scores[self.languages.get(ENGLISH, own).tuning.by]
        for path in self.knn.unread_answers if self.knn else ():
            self.warnings.append(f"{path} is not read as answers. Save answers as CSV or xlsx.")
        self.targets = self._targets()
        check_known("target", config.targets, self.targets, "config: targets")
        self.groups = self._groups()
        self.grids = self._grids()
        self.sweeps = self._sweeps()

    def check_models(self) -> None:
        """A model that cannot be reached is only a warning: its own job will fail, not others."""
        used = {name: method for group in self.groups.values() for name, method in group.items()}
        methods = {f"methods.{name}": method for name, method in used.items()}
        methods["tuning.k"] = _masked(MostActive(), max(self.config.tuning.k))
        for name, grid in self.config.tuning.grids.items():
            methods[f"tuning.grids.{name}"] = _masked(MostActive(), max(grid.k))
        backbones = self.knn.bases if self.knn else []
        perplexity = [each.scorers.perplexity for each in self.languages.values()]
        perplexity += [self.config.scorers.perplexity] if self.knn else []
        for name in _unique(filter(None, [*self.config.models, *perplexity, *backbones])):
            try:
                config = read_config(name)
            except UserError as error:
                self.warnings.append(str(error))
            else:
                shape = shape_of(config, name)
                for key, method in methods.items() if name in self.config.models else ():
                    method.check(shape, f"config: {key}, with {name}")

    @property
    def models(self) -> dict[str, str]:
        """Every model of the run, scorers too, by the name that it has in paths."""
        english = self.config.scorers  # Rated sets are in English, whatever the benchmarks.
        names = [*english.standard.values(), *english.content] if self.rated_sets else []
        names += (each.checker for each in self.languages.values() if each.checker)
        return self.usual_models | {slug(name): name for name in names}

    @property
    def usual_models(self) -> dict[str, str]:
        """Those that the default targets may need."""
        config, own = self.config, self.languages.values()
        judged = [*self.benchmarks.values(), *(self.knn.corpora.values() if self.knn else ())]
        names = [*config.models, *(name for e in own for name in e.scorers.standard.values())]
        names += [*self.judge_models(judged), *(each.selector for each in own)]
        if any(map(needs_checker, self.methods_shown(self.default_targets))):
            names += (each.checker for each in own if each.checker)
        names += [
            name for e in (*self.content_scores, *self.further_scores) for name in e.all_models
        ]
        names += [*self.knn.bases, *config.scorers.calibrated.values()] if self.knn else []
        return {slug(name): name for name in names}

    def judge_models(self, entries: Iterable[Benchmark | Corpus]) -> list[str]:
        names = (
            each.classifier.model if each.classifier else self.config_of(each).scorers.judge_encoder
            for each in entries
        )
        return _unique(filter(None, names))

    def config_of(self, entry: Benchmark | Corpus) -> Config:
        """The config, with the models for its language."""
        return self.languages[entry.language] if isinstance(entry, Benchmark) else self.config

    def language(self, shard: str) -> str:
        return self.benchmarks[self.benchmarks_of(shard)[0]].language

    def config_in(self, shard: str) -> Config:
        return self.languages[self.language(shard)]

    def tuned_in(self, shard: str) -> Score:
        return self._scores[self.config_in(shard).tuning.by]

    @property
    def rated_content(self) -> list[Content]:
        return [each for each in _content_scores({ENGLISH: self.config}) if each.models]

    def judged_by(self, rated: RatedSet) -> Benchmark | None:
        """The benchmark whose judge suits a rated set, if the run has it."""
        found = self.benchmarks.get(rated.benchmark or "")
        suits = found and found.language == ENGLISH and set(rated.targets) <= set(found.styles)
        return found if suits else None

    @cached_property
    def resolved(self) -> dict[str, Any]:
        """The config with every default, and with each entry in place of its name."""

        def inline(entry: Entry) -> dict[str, Any]:
            return entry.model_dump(mode="json", exclude_defaults=True)

        resolved = self.config.model_dump(mode="json")
        if not self.config.languages:
            del resolved["languages"]
        resolved["plugins"] = self.plugins
        resolved["benchmarks"] = [*map(inline, self.benchmarks.values())]
        if self.knn:
            resolved["knn"]["pretraining"] = inline(self.knn.pretraining)
            resolved["knn"]["corpora"] = [*map(inline, self.knn.corpora.values())]
        return resolved

    @property
    def offensive(self) -> list[str]:
        return [name for name, each in self.benchmarks.items() if each.offensive]

    @property
    def default_targets(self) -> list[str]:
        usual = (n for n, e in self.targets.items() if not (e.unavailable or e.on_request))
        return _unique(self.config.targets or usual)

    def requested(self, asked: Collection[str]) -> list[str]:
        """The tables that the report and metrics.csv are of, given Snakemake's targets."""
        stems = {Path(each).stem for each in asked}  # A table may be asked for by its file.
        named = [name for name in self.targets if name in stems]
        return _unique([*self.default_targets, *named]) if not named or "all" in asked else named

    def methods_shown(self, names: Iterable[str]) -> list[Method]:
        return [self.methods[method] for name in names for method in self.targets[name].methods]

    def checker(self, shard: str) -> str:
        """Refused only for a job that uses it: any other run may score with this model."""
        return self._chooser("checker", self.language(shard))

    def _chooser(self, key: str, language: str) -> str:
        own = self.languages[language]
        judges = [*self._classifiers, own.scorers.judge_encoder, *own.scorers.standard.values()]
        where = "config" if language == ENGLISH else f"config: languages.{language}"
        check_chooser(key, getattr(own, key), filter(None, judges), where)
        return getattr(own, key)

    def groups_shown(self, names: Iterable[str]) -> list[str]:
        """Those that these targets run on the first model."""
        usual = (n for n in names if self.targets[n].layout != "leaderboard")  # It scores its own.
        used = {g for name in usual if not self.targets[name].model for g in self.groups_of(name)}
        return [group for group in self.groups if group in used]

    @property
    def control_groups(self) -> list[str]:
        return [name for name, methods in self.groups.items() if methods[name].control]

    @property
    def imported_groups(self) -> list[str]:
        return [name for name in self.groups if name in self.imported]

    def models_of(self, target: str) -> list[str]:
        """As they are named in paths."""
        place, models = self.targets[target].model, self.config.models
        return _unique(map(slug, models if place is None else [models[place]]))

    def measures_of(self, name: str) -> dict[str, Score]:
        """The further scores that a table shows, by the name that each has in paths."""
        target = self.targets[name]
        if "content" in target.needs:
            return {f"content.{slug(each.model)}": each for each in self.content_scores}
        compares = target.layout == "comparison" and target.methods
        return {each.label: each for each in self.further_scores} if compares else {}

    def further_scores_of(self, group: str) -> list[Score]:
        """Those that its own records need: a sweep's, the one that chooses k."""
        return [e for e in self.further_scores if group in self.sweeps and e is self.tuned_by]

    @cached_property
    def downloads(self) -> dict[str, File | Dataset]:
        return self.downloads_of(self.targets)

    def downloads_of(self, targets: Collection[str]) -> dict[str, File | Dataset]:
        """The corpora, and what else these targets read, by its path under `download_dir`."""
        entries = [*self.benchmarks.values(), *(self.knn.entries.values() if self.knn else ())]
        entries += self.rated_sets.values() if "agreement" in targets else ()
        entries += self.systems.values() if "leaderboard" in targets else ()
        return {
            path.relative_to(self.download_dir).as_posix(): source
            for each in entries
            for path, source in self.sources_of(each).items()
            if path.is_relative_to(self.download_dir)
        }

    def sources_of(self, entry: Entry) -> dict[Path, File | Dataset]:
        sources: list[File | Dataset] = [*entry.files(), *entry.datasets()]
        return {locate(each, self.data_dir, self.download_dir): each for each in sources}

    def shard(self, direction: Direction, fine: bool = False) -> str:
        """Only generation is cut as fine as single directions."""
        if self.config.jobs.split_by == "run":
            language = self.benchmarks[direction[0]].language
            return _EVERYTHING if language == ENGLISH else f"{_EVERYTHING}.{language}"
        if fine and self.config.jobs.split_by == "direction":
            return f"{direction[0]}.{direction[1]}"
        return direction[0]

    def within(self, shard: str) -> list[Direction]:
        return [d for d in self.directions if shard in (self.shard(d), self.shard(d, fine=True))]

    def shards(self, within: str | None = None, fine: bool = False) -> list[str]:
        directions = self.directions if within is None else self.within(within)
        return _unique(self.shard(direction, fine) for direction in directions)

    def benchmarks_of(self, shard: str) -> list[str]:
        return _unique(benchmark for benchmark, _, _ in self.within(shard))

    def methods_of(self, group: str) -> dict[str, Method]:
        return self.sweeps[group] if group in self.sweeps else self.groups[group]

    def group_of(self, method: str) -> str:
        if found := [name for name, methods in self.groups.items() if method in methods]:
            return found[0]
        check_known("method", [method], self.methods)
        raise UserError(f"No table has the method '{method}'. Add it to one under `tables`.")

    def groups_of(self, target: str) -> list[str]:
        wanted = set(self.targets[target].methods)
        return [name for name, methods in self.groups.items() if wanted & set(methods)]

    def _available(self, entries: list[E], key: str) -> dict[str, E]:
        names = [each.name.casefold() for each in entries]
        available = {}
        for each in entries:
            if names.count(each.name.casefold()) > 1:
                raise UserError(f"config: {key}: two are named '{each.name}'. Rename one.")
            if message := missing_message(each, self.data_dir):
                self.warnings.append(f"{message}\nUntil then, '{each.name}' is left out.")
                self.left_out[type(each).__name__].append(each.name)
            else:
                available[each.name] = each
        return available

    def _knn(self, library: Path) -> KnnPlan | None:
        if not (settings := self.config.knn):
            return None
        first, *others = (
            load_entry(Corpus, e, library) for e in (settings.pretraining, *settings.corpora)
        )
        for each in others:
            if not each.styles:
                raise UserError(
                    f"config: knn.corpora: '{each.name}' has no styles. Name two subsets."
                )
        corpora = self._available([first, *others], "knn")
        if not corpora.pop(first.name, None) or not corpora:
            return None
        return KnnPlan(self.config, first, corpora)

    def _obstacle(self, name: str, target: Target) -> str:
        """Why this run cannot make a target, if it cannot."""
        if (target.model or 0) >= len(self.config.models):
            return f"{name} needs a second model, and `models` in config has only one."
        if target.layout == "knn" and not self.knn:
            return f"{name} needs the `knn` section of config, and the files of its corpora."
        if target.layout == "agreement" and not self.rated_sets:
            return f"{name} needs a set of rated rewrites under agreement.sets in config."
        if target.layout == "leaderboard" and not self.systems:
            return (
                f"{name} needs a benchmark with published outputs: open/sentiment or "
                "open/authorship, as in config/open.yaml."
            )
        if "answers" in target.needs and self.knn and not self.knn.answers:
            return (
                f"{name} needs people's ratings, and there are none. Build `survey`, and put the "
                f"files that raters return in {self.knn.answers_folder}."
            )
        return ""

    def _targets(self) -> dict[str, Target]:
        targets = dict(TARGETS)
        for name, methods in self.config.tables.items():
            target = targets.get(name, Target(name))
            if target.layout not in ("comparison", "bars", "cases", "leaderboard"):
                raise UserError(f"config: tables.{name}: that name is taken. Give another name.")
            check_known("method", methods, self.methods, f"config: tables.{name}")
            targets[name] = replace(target, methods=tuple(_unique(methods)))
        for name, target in targets.items():
            if target.layout == "leaderboard":
                targets[name] = target = self._with_everyone(target)
            if reason := self._obstacle(name, target):
                targets[name] = Target(target.title, unavailable=reason)
        return targets

    def _with_everyone(self, leaderboard: Target) -> Target:
        methods = tuple(_unique([*leaderboard.methods, "reference", *self.imported]))
        if taken := {name for each in self.systems.values() for name in each.systems} & {*methods}:
            raise UserError(f"config: methods.{min(taken)}: a published system has that name.")
        return replace(leaderboard, methods=methods)

    def _groups(self) -> dict[str, dict[str, Method]]:
        def users(name: str, targets: Mapping[str, Target]) -> tuple[str, ...]:
            return tuple(key for key, target in targets.items() if name in target.methods)

        groups: dict[object, dict[str, Method]] = defaultdict(dict)
        for name, method in self.methods.items():
            # Tables from config do not regroup built-in methods, which would run their jobs again.
            if used_by := users(name, TARGETS) or users(name, self.targets):
                # An edit of a plug-in then leaves the jobs of other methods alone.
                plugins = frozenset(
                    each.origin[0] for each in parts_in(method) if not each.built_in
                )
                kind = bool(method.control), method.outputs and name, method.needs_training
                groups[used_by, name in built_in_methods(), kind, plugins][name] = method
        return {next(iter(methods)): methods for methods in groups.values()}

    def _grids(self) -> dict[str, Grid]:
        declared = {name: each.grid for name, each in RANKINGS.items() if each.grid}
        grids, used = declared | self.config.tuning.grids, set(declared)
        for name, method in self.methods.items():
            named = {each.grid for each in method.sweeps if each.grid}
            check_known("grid", named, grids, f"config: methods.{name}")
            used |= named
        if unused := grids.keys() - used:
            raise UserError(
                f"config: tuning.grids.{min(unused)}: nothing is tuned on it. Give a mask the key "
                f"`grid: {min(unused)}`."
            )
        return grids

    def _sweeps(self) -> dict[str, dict[str, Method]]:
        """k is tuned with the mask alone, so one sweep serves every decoding rule."""
        sweeps = [Sweep(MostActive()), *(e for m in self.methods.values() for e in m.sweeps)]
        return {f"sweep.{each.key}": self._swept(each) for each in dict.fromkeys(sweeps)}

    def _swept(self, sweep: Sweep) -> dict[str, Method]:
        ranking, name, fixed = sweep
        ks = sorted(set(self.grids[name].k if name else self.config.tuning.k))
        if fixed is not None or not name:
            return {f"{sweep.key}@{k}": _masked(ranking, k, fixed) for k in ks}
        doses = product(ks, sorted(set(self.grids[name].scale)))
        return {f"{sweep.key}@{k}x{scale}": _masked(ranking, k, scale) for k, scale in doses}


def needs_checker(method: Method) -> bool:
    return method.uses_checker or method.needs_adapter


def slug(model: str) -> str:
    """A model's name as one safe path component."""
    if re.fullmatch(r"[A-Za-z0-9][\w.-]*(/[A-Za-z0-9][\w.-]*)?(@[\w.-]+)?", model, re.ASCII):
        return model.replace("/", "--")
    return f"{re.sub(r'[^A-Za-z0-9]+', '-', Path(model).name).strip('-')[:40]}_{digest(model)[:8]}"


def _content_scores(configs: Mapping[str, Config]) -> list[Content]:
    """`configs` are by language."""
    named = {language: each.scorers.content for language, each in configs.items()}
    return [
        Content(model=name, languages=tuple(key for key in named if name in named[key]))
        for name in _unique(name for names in named.values() for name in names)
    ]


def _masked(ranking: Ranking, k: int, scale: float | None = None) -> Method:
    return Method.model_validate({"mask": {"ranking": ranking, "k": k, "scale": scale}})


def _unique(names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(names))
