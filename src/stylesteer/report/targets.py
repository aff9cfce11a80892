"""The results that can be asked for by name, and what each is made from."""

from dataclasses import dataclass

from stylesteer.base.settings import CountOrAll, Settings
from stylesteer.corpora.benchmark import Benchmark
from stylesteer.knnlm.corpus import Corpus
from stylesteer.knnlm.settings import Knn

_STYLE_AND_CONTENT = ("faithful", "accuracy", "meaning", "fluency", "similarity")
_USUAL = (*_STYLE_AND_CONTENT, "perplexity", "median_perplexity", "copy_rate", "joint")
# Where a target's files go, under a run's folder.
TABLE_PATHS = {
    "csv": "tables/{table}.csv",
    "markdown": "tables/{table}.md",
    "latex": "tables/{table}.tex",
    "summary": "summaries/{table}.parquet",
}
FIGURE_PATHS = {"png": "figures/{table}.png", "svg": "figures/{table}.svg"}


@dataclass(frozen=True)
class Target:
    title: str
    methods: tuple[str, ...] = ()
    scores: tuple[str, ...] = _USUAL
    layout: str = "comparison"  # a key of report.layouts.LAYOUTS, or knn
    # The kinds of file that it reads besides its methods' scores, as the rules of tables name them.
    needs: tuple[str, ...] = ()
    rival: str = ""  # a second method that the faithful and joint scores are tested against
    figure: bool = False
    model: int | None = 0  # its place in `models`, or None for all of them
    on_request: bool = False  # It costs too much, or downloads too much, to be built unasked.
    # Why this run cannot make it. It then only says so, and is left out of the default target.
    unavailable: str = ""


class FurtherScore(Settings):
    """What a table needs to know of a score that is not a standard one."""

    title: str = ""
    statistic: str = "mean"
    limits: tuple[float, float] | None = None


class TableSpec(Settings):
    """Published beside a table's files, so that it can be built again from them."""

    name: str
    target: Target
    seed: int
    statistics: CountOrAll
    seeds: list[int] = []
    sizes: dict[str, float] = {}  # of a table's several models, in billions of parameters
    k: list[int]
    tuned_by: str
    further: dict[str, FurtherScore] = {}
    benchmarks: list[Benchmark]
    left_out: list[str]
    # For a table of the kNN-LM. The pretraining corpus comes first.
    knn: Knn | None = None
    corpora: list[Corpus] = []
    settings: str  # a digest


def _brief(title: str, *methods: str) -> Target:
    return Target(title, ("prompt", *methods), ("faithful", "accuracy", "perplexity", "joint"))


def _figure(title: str, layout: str, *needs: str) -> Target:
    return Target(title, layout=layout, needs=needs, figure=True)


def _knn(title: str, *needs: str) -> Target:
    return Target(title, layout="knn", needs=needs)


_MAIN = ("prompt", "ape", "avf", "pnma", "sneuron")
_CORE = ("faithful", "joint", "accuracy", "meaning", "fluency", "similarity")
_WITH_COSTS = (*_CORE, "median_perplexity", "copy_rate", "flag_rate", "tokens")
_SIDES = ("zero-source", "zero-target", "zero-both")
_DECODINGS = ("sneuron-nucleus", "sneuron-search", "sneuron")
_CONTRASTS = ("sneuron", "sneuron-normed", "sneuron-low", "sneuron-low-normed")
_DRIVER = ("prompt-driver", "sneuron-driver")
_CLAIMS = ("prompt", *_CONTRASTS, "zero-source", "zero-target", "keep-overlap", "ape", *_DRIVER)
_BEYOND = ("prompt", "few-shot", "vector", "shift", "best-of-n", "adaptive")
_CONTROLS = (*_MAIN, "zero-source", "random", "copy", "unrelated", "reference")
_RATINGS = ("key", "answers")

TARGETS = {
    "claims": Target("The claims of Lai et al., tested", _CLAIMS, layout="claims"),
    "table2": Target("Table 2: main results", _MAIN),
    "beyond": Target("Beyond the papers", _BEYOND, _WITH_COSTS, rival="best-of-n"),
    "adapter": Target(
        "Checked rewrites, and a trained adapter",
        ("prompt", "adaptive", "checked", "adapter", "adapter+vector", "adapter+checked"),
        _WITH_COSTS,
        rival="adaptive",
        on_request=True,
    ),
    "attribution": Target(
        "Neurons picked by their effect, and two controls",
        ("prompt", "vector", "attribution", "attribution-random", "sneuron-scaled"),
        (*_CORE, "median_perplexity", "copy_rate", "mask_size"),
        rival="vector",
        on_request=True,
    ),
    "controls": Target("Controls", _CONTROLS, (*_USUAL, "bleu", "chrf")),
    "table1": _brief("Table 1: deactivating source, target, both or neither", *_SIDES),
    "table3": Target(
        "Table 3: with and without removing the overlap",
        ("prompt", "ape", "keep-overlap", "zero-source"),
        ("faithful", "accuracy", "joint", "mask_size"),
    ),
    "table4": _brief(
        "Table 4: deactivation and contrastive decoding", "zero-source", "contrast-only", "sneuron"
    ),
    "table5": Target("Table 5: case study", _MAIN, layout="cases"),
    "table6": _brief("Table 6: DoLa's early layers and the style layers", "sneuron-low", "sneuron"),
    "table7": Target("Table 7: corpus sizes", layout="corpora"),
    "table8": Target("Table 8: style judges", layout="judges", needs=("judges",)),
    "table9": _figure("Table 9: divergence of each layer from the last", "divergence", "trace"),
    "table10": Target("Table 10: main results for a second model", _MAIN, model=1),
    "table11": Target("Table 11: content by several scorers", _MAIN, (), needs=("content",)),
    "table12": _brief(
        "Table 12: nucleus sampling, contrastive search and layer contrast", *_DECODINGS
    ),
    "figure2": _figure("Figure 2: overlap of the two styles' neurons", "overlap", "statistics"),
    "figure3": _figure(
        "Figure 3: style-specific neurons in each layer", "layers", "statistics", "choices"
    ),
    "neurons": Target("Each style's neurons", layout="neurons", needs=("neurons",)),
    "figure4": Target("Figure 4: copy rate", _MAIN, ("copy_rate",), "bars", figure=True),
    "sweep": Target(
        "Validation scores against k", (), _CORE, "sweep", ("sweep", "choices"), figure=True
    ),
    "released_code": Target(
        "The paper's method and the variants in its authors' code",
        ("prompt", "sneuron", "frequency-difference", "model-contrast", "sneuron-target"),
    ),
    "combined": Target(
        "Masks and datastores, alone and together", ("prompt", "zero-source", "knn", "sneuron+knn")
    ),
    "scaling": Target(
        "Effects against the model's size",
        ("prompt", "zero-source", "random", "sneuron", *_DRIVER, "vector"),
        _CORE,
        "scaling",
        figure=True,
        model=None,
        on_request=True,
    ),
    "agreement": Target("The scores against people's ratings", layout="agreement", on_request=True),
    "leaderboard": Target(
        "Our methods beside published systems",
        ("prompt", "sneuron", "vector", "adaptive"),
        (*_CORE, "median_perplexity", "bleu"),
        "leaderboard",
        on_request=True,
    ),
    "knn_claims": _knn(
        "The claims of Trotta et al., tested", "judged", "judges", "losses", "retrieval"
    ),
    "knn_methods": _knn("Ways to steer a continuation", "judged", "judges"),
    "knn_curve": _figure(
        "Style against perplexity, as the datastore's weight grows", "knn", "curves", "judges"
    ),
    "knn_control": _knn("The kNN-LM's three questions, by automatic scores", "judged", "judges"),
    "knn_table1": _knn("kNN-LM Table 1: perplexity before and after fine-tuning", "losses"),
    "knn_table2": _knn("kNN-LM Table 2: what raters preferred", *_RATINGS),
    "knn_table3": _knn("kNN-LM Table 3: subsets of the corpora"),
    "knn_figure3": _figure(
        "kNN-LM Figure 3: perplexity by datastore and subset", "knn", "retrieval"
    ),
    "knn_figure4": _figure("kNN-LM Figure 4: specific or mixed datastore", "knn", *_RATINGS),
    "knn_figure5": _figure("kNN-LM Figure 5: kNN-LM or LM", "knn", *_RATINGS),
    "knn_figure6": _figure("kNN-LM Figure 6: style or baseline architecture", "knn", *_RATINGS),
    "knn_retrieval": _knn("The quality of retrieval", "retrieval"),
    "knn_generations": _knn("kNN-LM Table 4: continuations in every combination", "continuations"),
    "survey": _knn("The survey for raters", "key", "pages"),
}
