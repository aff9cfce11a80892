"""How much text a run has, before any of it is read."""

from stylesteer.base.settings import CountOrAll
from stylesteer.corpora.entry import Entry
from stylesteer.corpora.sources import Dataset
from stylesteer.knnlm.corpus import Corpus, Size
from stylesteer.pipeline.plan import Plan
from stylesteer.steering.datastore.settings import Search

SENTENCE_TOKENS = 16  # the mean of `open`
TOKEN_BYTES = 5
# For what is not downloaded yet. Hub datasets tend to be far larger than files with an address.
_DATASET_MB, _FILE_MB = 300, 5


def at_most(count: CountOrAll, available: float) -> float:
    return available if count == "all" else min(count, available)


def source_mb(plan: Plan, entry: Entry) -> float:
    return sum(
        path.stat().st_size / 1e6 * (2 if isinstance(source, Dataset) else 1)  # compressed
        if path.is_file()
        else (_DATASET_MB if isinstance(source, Dataset) else _FILE_MB)
        for path, source in plan.sources_of(entry).items()
    )


def sentences(plan: Plan, benchmark: str, split: str, count: CountOrAll = "all") -> float:
    """Of one style."""
    entry = plan.benchmarks[benchmark]
    if split != "train":
        return at_most(count, getattr(entry, split))
    return at_most(count, at_most(entry.train or "all", _sentences_in(plan, entry) / 2))


def style_keys(plan: Plan, benchmark: str) -> float:
    """In the datastore of one style."""
    return SENTENCE_TOKENS * sentences(plan, benchmark, "train", plan.config.sentences.datastore)


def search_of(plan: Plan) -> Search:
    return plan.config.knn.search if plan.config.knn else Search()


def size_of(plan: Plan, corpus: Corpus) -> Size:
    return corpus.size or Size(documents=round(_sentences_in(plan, corpus)), tokens=SENTENCE_TOKENS)


def text_mb(plan: Plan, corpus: Corpus) -> float:
    size = size_of(plan, corpus)
    return size.documents * size.tokens * TOKEN_BYTES / 1e6


def tokens(
    plan: Plan, corpus: Corpus, split: str, subset: str | None, count: CountOrAll = "all"
) -> float:
    size = size_of(plan, corpus)
    documents = size.documents * size.shares.get(subset or "", 1)
    if split == "train":
        # Official splits hold out little.
        drawn = not any(source.split for source in corpus.sources)
        documents *= 1 - (corpus.validation + corpus.test) / 100 * drawn
    else:
        documents *= getattr(corpus, split) / 100
    return size.tokens * at_most(count, documents)


def _sentences_in(plan: Plan, entry: Entry) -> float:
    return source_mb(plan, entry) * 1e6 / (SENTENCE_TOKENS * TOKEN_BYTES)
