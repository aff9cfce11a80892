"""Score the rewrites of a set that people have rated."""

from functools import partial
from pathlib import Path

from stylesteer.base.settings import CountOrAll
from stylesteer.base.storage import Inputs
from stylesteer.corpora.files import locate
from stylesteer.corpora.ratings import Half, RatedSet, read_rated
from stylesteer.pipeline.jobs.score import open_scorer, write_scored
from stylesteer.scores.per_sentence.faithful import Faithful
from stylesteer.scores.per_sentence.joint import Joint
from stylesteer.scores.per_sentence.meaning import Meaning
from stylesteer.scores.per_sentence.overlap import Bleu, Chrf
from stylesteer.scores.score import NamedScore


def write_rated(
    entry: RatedSet,
    half: Half,
    sentences: CountOrAll,
    content: list[NamedScore],
    scorers: dict[str, str],
    dtype: str,
    data_dir: Path,
    download_dir: Path,
    inputs: Inputs,
    out: str,
) -> None:
    find = partial(locate, data_dir=data_dir, download_dir=download_dir)
    records = read_rated(entry, find, half, sentences)
    records = records.assign(benchmark=entry.name, stop="eos", flagged=False)
    # These sets have no human rewrites, so BLEU and chrF are against the source.
    records["references"] = [[text] for text in records["input"]]

    scorer = open_scorer(scorers, inputs)
    judges = {name: each for name, each in scorer.judges.items() if name == entry.benchmark}
    judge = judges.get(entry.benchmark or "", {})
    own = entry.model_dump(include={"opposite"}, exclude_none=True)
    scorer.judges = {entry.name: judge | own | {"dtype": dtype}}
    scores = [Meaning(), *content, Bleu(), Chrf(), *([Joint(), Faithful()] if judge else [])]
    header = entry.model_dump(include={"name", "corpus", "credit", "benchmark"}) | {"half": half}
    write_scored(out, "rated scores", scorer.score(records, scores), header, scorer, judges)
