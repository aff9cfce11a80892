"""Every config key, with its type and default. config/README.md explains them."""

from typing import Annotated, Any, Literal

from pydantic import Field, NonNegativeInt, PositiveInt

from stylesteer.base.settings import CountOrAll, CountOrAuto, Name, Settings
from stylesteer.knnlm.settings import Knn
from stylesteer.rewriting.method import SELECTOR, Generation, Method

# The one content scorer that is not a model.
CHRF = "chrf"

# It goes on sbatch's command line. Some sites number their accounts.
SlurmName = Annotated[str, Field(pattern=r"^\w[\w.,@-]*$", coerce_numbers_to_str=True)]


class Sentences(Settings):
    """How many of each style, from the start of each split."""

    statistics: CountOrAll = "all"
    datastore: CountOrAll = "all"
    selector: CountOrAll = 2000
    validation: CountOrAll = "all"
    test: CountOrAll = "all"


class Tuning(Settings):
    k: list[PositiveInt] = Field(default=[500 * n for n in range(1, 21)], min_length=1)
    by: Literal["joint", "accuracy"] = "joint"


class EvaluateMetric(Settings):
    name: Name  # of its column
    path: str  # what `evaluate.load` is given
    key: str  # of the number, in what `compute` returns
    against: Literal["input", "references"] = "input"
    arguments: dict[str, Any] = {}


class Scorers(Settings):
    similarity: str
    perplexity: str
    content: list[str] = Field(default=[CHRF], min_length=1)
    evaluate: list[EvaluateMetric] = []


class Jobs(Settings):
    """How the work is cut up. None of this changes a result."""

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
    gpu_constraint: SlurmName | None = None
    gpu_memory: NonNegativeInt = 80  # GB; 0 for no GPUs
    gpus_per_node: PositiveInt = 4
    max_memory: PositiveInt = 240  # GB
    max_runtime: PositiveInt = 2880  # minutes


class Config(Settings):
    run: Name
    seed: NonNegativeInt = 0
    data_dir: str = "data"
    models: list[str] = Field(min_length=1)
    benchmarks: list[Any] = Field(min_length=1)
    sentences: Sentences = Sentences()
    tuning: Tuning = Tuning()
    generation: Generation = Generation()
    scorers: Scorers
    selector: str = SELECTOR
    methods: dict[Name, Method] = {}
    tables: dict[Name, Annotated[list[Name], Field(min_length=1)]] = {}
    knn: Knn | None = None
    jobs: Jobs = Jobs()
    cluster: Cluster = Cluster()
