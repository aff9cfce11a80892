"""What each job is told. Snakemake re-runs a job when its spec changes, so each holds no more
than its result depends on. `code` is a digest of the library files that do the work."""

from typing import Literal

from stylesteer.base.settings import CountOrAll, Settings
from stylesteer.corpora.benchmark import Benchmark, Classifier
from stylesteer.knnlm.corpus import Corpus
from stylesteer.knnlm.settings import Knn, Search
from stylesteer.pipeline.config import EvaluateMetric, Scorers
from stylesteer.pipeline.targets import Target
from stylesteer.rewriting.method import Generation, Method


class Direction(Settings):
    benchmark: str
    source: str
    target: str
    # The two styles in the prompt's words.
    words: tuple[str, str]


class PrepareSpec(Settings):
    benchmark: Benchmark
    seed: int
    code: str


class StatisticsSpec(Settings):
    styles: dict[str, tuple[str, str]]  # by benchmark
    sentences: CountOrAll
    dtype: str
    code: str


class StyleStoresSpec(Settings):
    styles: dict[str, tuple[str, str]]  # by benchmark
    sentences: CountOrAll
    dtype: str
    search: Search
    code: str


class JudgeSpec(Settings):
    styles: tuple[str, str]
    cased: bool
    classifier: Classifier | None


class JudgesSpec(Settings):
    judges: dict[str, JudgeSpec]  # by benchmark
    perplexity: str
    code: str


class GenerateSpec(Settings):
    model: str
    directions: list[Direction]
    methods: dict[str, Method]
    split: Literal["validation", "test"]
    sentences: CountOrAll
    selector_sentences: CountOrAll | None = None
    generation: Generation
    seed: int
    code: list[str]


class ScoreSpec(Settings):
    similarity: str
    perplexity: str
    code: str


class ChooseSpec(Settings):
    by: str
    code: str


class MeasureSpec(Settings):
    scorer: str | EvaluateMetric
    code: str


class TraceSpec(Settings):
    direction: Direction
    generation: Generation
    code: str


class TableSpec(Settings):
    name: str
    target: Target
    seed: int
    statistics: CountOrAll
    k: list[int]
    tuned_by: str
    benchmarks: list[Benchmark]
    left_out: list[str]
    # For a table of the kNN-LM. The pretraining corpus comes first.
    knn: Knn | None = None
    corpora: list[Corpus] = []
    settings: str  # a digest
    code: str


class PreflightSpec(Settings):
    judges: JudgesSpec
    knn_judges: JudgesSpec
    scorers: Scorers
    selector: str
    backbones: list[str]
    offensive: list[str]  # benchmarks
    left_out: list[str]
    code: str


class ReportSpec(Settings):
    run: str
    offensive: list[str]  # benchmarks
    code: str
