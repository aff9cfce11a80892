"""Every config key, with its type and default. config/README.md explains them."""

from collections.abc import Callable, Collection, Iterable, Mapping
from datetime import date
from pathlib import Path
from typing import Annotated, Any, Literal

import yaml
from pydantic import Field, NonNegativeInt, PositiveInt, model_serializer

from stylesteer.base.errors import UserError
from stylesteer.base.language_names import ENGLISH, Language
from stylesteer.base.plugins import load_plugins
from stylesteer.base.settings import (
    CountOrAll,
    CountOrAuto,
    Name,
    Settings,
    check_known,
    guess,
    parse,
)
from stylesteer.corpora.ratings import Agreement
from stylesteer.files.text import decode
from stylesteer.knnlm.settings import Knn
from stylesteer.rewriting.checks.reasons import DEFAULT_CHECKER
from stylesteer.rewriting.method import Method
from stylesteer.rewriting.prompt import instruction_in
from stylesteer.rewriting.selector import DEFAULT_ENCODER, MULTILINGUAL_ENCODER
from stylesteer.rewriting.settings import Generation
from stylesteer.scores.per_sentence.external import EvaluateMetric
from stylesteer.scores.per_sentence.faithful import Faithful
from stylesteer.scores.score import DEFAULT_MODELS
from stylesteer.scores.scorer import MULTILINGUAL
from stylesteer.steering.ranking import Grid

# It goes on sbatch's command line. Some sites number their accounts.
SlurmName = Annotated[str, Field(pattern=r"^\w[\w.,@-]*$", coerce_numbers_to_str=True)]


class Sentences(Settings):
    """How many of each style, from the start of each split."""

    statistics: CountOrAll = "all"
    datastore: CountOrAll = "all"
    selector: CountOrAll = 2000
    adapter: CountOrAll = 400
    validation: CountOrAll = "all"
    test: CountOrAll = "all"


class Tuning(Settings):
    k: list[PositiveInt] = Field(default=[500 * n for n in range(1, 21)], min_length=1)
    by: str = "faithful"  # a score
    grids: dict[Name, Grid] = {}  # One that has a ranking's name replaces that ranking's own.

    @model_serializer(mode="wrap")
    def _dump(self, dump: Callable[[Any], Any]) -> Any:
        """Jobs run again when this changes, so it has `grids` only where there are some."""
        return {key: value for key, value in dump(self).items() if key != "grids" or value}


class Scorers(Settings):
    similarity: str
    perplexity: str
    nli: str | None = DEFAULT_MODELS["nli"]
    sts: str | None = DEFAULT_MODELS["sts"]
    fluency: str | None = DEFAULT_MODELS["fluency"]
    judge: str | None = "similarity"  # the encoder of trained judges, or that role's model
    dtype: Literal["float32", "fastest"] = "float32"  # of judges and cross-encoders
    content: list[str] = Field(default=["chrf"], min_length=1)
    evaluate: list[EvaluateMetric] = []

    @property
    def standard(self) -> dict[str, str]:
        """The models of the standard scores, by role."""
        meaning = {"nli": self.nli, "sts": self.sts} if self.nli and self.sts else {}
        named = {"similarity": self.similarity, "perplexity": self.perplexity, **meaning}
        return {role: name for role, name in (named | {"fluency": self.fluency}).items() if name}

    @property
    def calibrated(self) -> dict[str, str]:
        """Those that a judge's job measures on real text of each style."""
        return {role: e for role, e in self.standard.items() if role in ("perplexity", "fluency")}

    @property
    def judge_encoder(self) -> str | None:
        return self.similarity if self.judge == "similarity" else self.judge


class Jobs(Settings):
    """How the work is cut up. None of this runs a job again."""

    split_by: Literal["run", "benchmark", "direction"] = "benchmark"
    batch_size: CountOrAuto = "auto"
    threads: CountOrAuto = "auto"


class Cluster(Settings):
    """What jobs ask Slurm for."""

    account: SlurmName | None = None
    partition: SlurmName | None = None
    gpu_partition: SlurmName | None = None
    # Snakemake's plugin refuses any other character, but only as it submits a job.
    gpu_model: Annotated[str, Field(pattern=r"^[\w.]+$")] | None = None
    gpu_constraint: Annotated[str, Field(pattern=r"^[\w(\[][\w.,@|&*()\[\]-]*$")] | None = None
    gpu_memory: NonNegativeInt = 80  # GB; 0 for no GPUs
    gpus_per_node: PositiveInt = 4
    max_memory: PositiveInt = 240  # GB
    max_runtime: PositiveInt = 2880  # minutes


class Config(Settings):
    run: Name
    seed: NonNegativeInt = 0
    seeds: list[NonNegativeInt] = []
    targets: list[Name] = []
    data_dir: str = "data"
    models: list[str] = Field(min_length=1)
    benchmarks: list[Any] = Field(min_length=1)
    sentences: Sentences = Sentences()
    tuning: Tuning = Tuning()
    generation: Generation = Generation()
    scorers: Scorers
    selector: str = DEFAULT_ENCODER
    checker: str = DEFAULT_CHECKER
    languages: dict[Language, dict[str, Any]] = {}
    plugins: list[str] = []
    methods: dict[Name, Method] = {}
    tables: dict[Name, Annotated[list[Name], Field(min_length=1)]] = {}
    agreement: Agreement = Agreement()
    knn: Knn | None = None
    jobs: Jobs = Jobs()
    cluster: Cluster = Cluster()
    extra: dict[str, Any] = {}  # for users' own rules

    def in_language(self, language: str) -> "Config":
        """With the models and the instruction for that language in place of the English ones."""
        if language == ENGLISH:
            return self
        where, own = f"config: languages.{language}", self.languages.get(language, {})
        choosers = {"selector": MULTILINGUAL_ENCODER, "checker": ""}
        usual = {"judge": "similarity", "content": [MULTILINGUAL["similarity"], "chrf"]}
        instruction = instruction_in(language, self.generation.instruction)
        named = MULTILINGUAL | usual | choosers | {"instruction": instruction}
        check_known("key", own, named, where)
        named |= {key: "" if name is None else name for key, name in own.items()}
        for key in (key for key in ("similarity", "selector") if not named[key]):
            raise UserError(f"{where}: {key} needs a model. Name one, or remove the key.")
        choosers = parse(dict[str, str], {key: named.pop(key) for key in choosers}, where)
        asked = self.generation.model_dump() | {"instruction": named.pop("instruction")}
        generation = parse(Generation, asked, where)
        scorers = parse(Scorers, named | {"dtype": self.scorers.dtype}, where)
        by = self.tuning.by
        by = "joint" if by == "faithful" and Faithful().lacks(scorers.standard) else by
        tuning = self.tuning.model_copy(update={"by": by})
        changed = {"scorers": scorers, "generation": generation, "tuning": tuning}
        return self.model_copy(update=changed | choosers)


def parse_config(given: Mapping[str, Any]) -> Config:
    given = _with_formats(_with_nulls(given))
    for key in (str(key) for key in given if key not in Config.model_fields):
        raise UserError(
            f"config: unknown key '{key}'.{guess(key, Config.model_fields)} Keys of your own go "
            f"under `extra`, as in --config 'extra={{{key}: 1}}'."
        )
    if isinstance(run := given.get("run"), int | float | date):
        raise UserError(f"config: run: the name was read as {run}, not as text. Put it in quotes.")
    config = parse(Config, given, "config")
    if ENGLISH in config.languages:
        raise UserError("config: languages.en: name the English models under `scorers`.")
    for language in config.languages:
        config.in_language(language)
    if "by" in config.tuning.model_fields_set or not Faithful().lacks(config.scorers.standard):
        return config
    return config.model_copy(update={"tuning": config.tuning.model_copy(update={"by": "joint"})})


def _with_nulls(given: Any) -> Any:
    """Snakemake's --config passes null on as a word."""
    if isinstance(given, Mapping):
        return {key: _with_nulls(value) for key, value in given.items()}
    return None if given == "null" else given


def _with_formats(given: Mapping[str, Any]) -> dict[str, Any]:
    """The quick run takes the fastest number formats. Its file cannot say so, since every other
    run starts from that file, and would then get other numbers on each kind of CPU."""
    generation, scorers = given.get("generation", {}), given.get("scorers", {})
    if given.get("run") != "quick" or not all(isinstance(e, dict) for e in (generation, scorers)):
        return dict(given)
    fastest = {} if "dtype" in generation else {"dtype": "fastest"}
    return {**given, "generation": fastest | generation, "scorers": fastest | scorers}


def beside_config(name: str, configfiles: Iterable[str | Path]) -> Path:
    """A file that config names lies in the working folder, or else beside a config file."""
    folders = [Path(), *(Path(each).parent for each in reversed([*configfiles]))]
    paths = [folder / Path(name).expanduser() for folder in folders]
    found = next(filter(Path.is_file, paths), paths[0])
    # A relative path stays the same when the working folder is moved.
    return found.relative_to(Path.cwd()) if found.is_relative_to(Path.cwd()) else found


def load_config_plugins(given: Any, configfiles: Collection[str | Path]) -> list[str]:
    """Returns their paths."""
    names = parse(list[str], given, "config: plugins")
    found = [str(beside_config(name, configfiles)) for name in names]
    load_plugins(found)
    return found


def read_own_methods(configfile: Path) -> dict[str, Any]:
    """The `methods` of a config file, once its `plugins` are loaded."""
    try:
        given = yaml.safe_load(decode(configfile.read_bytes(), str(configfile)))
    except yaml.YAMLError as error:
        raise UserError(f"Cannot read {configfile} as YAML: {error}") from None
    if not isinstance(given, dict) or "methods" not in given:
        raise UserError(f"{configfile} has no `methods`. Put your methods under that key, by name.")
    load_config_plugins(given.get("plugins", []), [configfile])
    parse(dict[Name, Method], given["methods"], f"{configfile}: methods")
    return given["methods"]
