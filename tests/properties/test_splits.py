"""On corpora full of repeats, no text spans two splits and every sentence is accounted for."""

from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from stylesteer.base.fingerprints import fingerprint
from stylesteer.corpora.benchmark import Benchmark
from stylesteer.corpora.cleaning import clean
from stylesteer.corpora.examples import Example, Sentence
from stylesteer.corpora.splits import split_examples

TEXTS = st.builds("{} {}{}".format, st.sampled_from(["so", "So"]), st.integers(0, 60), st.just("."))
SPLITS = st.sampled_from(["train", "train", "train", "validation", "test"])
LONE = st.builds(Sentence, st.sampled_from("ab"), TEXTS, st.tuples() | st.tuples(TEXTS))
PAIRS = st.builds(lambda a, b: (Sentence("a", a, (b,)), Sentence("b", b, (a,))), TEXTS, TEXTS)
CORPORA = st.lists(st.builds(Example, st.tuples(LONE) | PAIRS, SPLITS), min_size=20, max_size=60)


@given(CORPORA, st.integers(0, 99), st.booleans(), st.none() | st.integers(1, 5))
def test_splits_share_nothing_and_lose_nothing(examples, seed, cased, train):
    sizes = {"train": train, "validation": 2, "test": 3}
    sources = [{"files": {"a": "a"}}]
    benchmark = Benchmark(name="n", styles=("a", "b"), sources=sources, cased=cased, **sizes)
    dropped = Counter()
    splits = split_examples(clean(examples, benchmark, seed, dropped), benchmark, seed, dropped)

    kept = [(name, s) for name, split in splits.items() for e in split for s in e.sentences]
    places = {(fingerprint(text), name) for name, s in kept for text in (s.text, *s.references)}
    assert len(places) == len({text for text, _ in places})
    assert len(kept) == len({(s.style, fingerprint(s.text)) for _, s in kept})
    assert len(kept) + dropped.total() == sum(len(e.sentences) for e in examples)
    for (name, _), count in Counter((name, s.style) for name, s in kept).items():
        assert count <= (sizes.get(name, train) or count)
