"""Normalising sentences, and the filters of Lai et al.'s Appendix A.

Every function that drops a sentence counts it in `dropped`, under the reason.
"""

import functools
import heapq
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable

from stylesteer.base.fingerprints import fingerprint, is_word_character
from stylesteer.corpora.benchmark import Benchmark, Cleaning
from stylesteer.corpora.examples import Example, Sentence
from stylesteer.corpora.normalize import normalized

# A short line such as "No, sir!" is mostly punctuation without being junk.
_SYMBOLS_ALWAYS_ALLOWED = 4
# How many raw examples are cleaned for each that a capped benchmark can use.
_OVERSAMPLING = 5
_PRIORITY = {"test": 0, "validation": 1, "train": 2}


def clean(
    examples: Iterable[Example], benchmark: Benchmark, seed: int, dropped: Counter[str]
) -> list[Example]:
    """Return normalised examples in which no style has the same sentence twice."""
    kept = _drop(examples, lambda _, sentence: None if sentence.style else "no_style", dropped)
    kept = _normalize(_presample(kept, benchmark, seed, dropped), benchmark.cleaning)
    # Where case and punctuation are the style, sides that differ only in those are a true pair.
    identity = str if benchmark.cased else functools.cache(fingerprint)

    def reason(example: Example, sentence: Sentence) -> str | None:
        if len({identity(side.text) for side in example.sentences}) < len(example.sentences):
            return "equal_sides"
        return _filtered_as(sentence.text, benchmark.cleaning)

    kept = _drop(kept, reason, dropped)
    kept = _drop_shared(kept, identity, dropped)
    kept = _drop_duplicates(kept, dropped)
    return _rewrite(kept, lambda each: _prune_references(each, identity, benchmark.cleaning))


def _rewrite(examples: list[Example], change: Callable[[Sentence], Sentence]) -> list[Example]:
    return [Example(tuple(map(change, each.sentences)), each.split) for each in examples]


def _drop(
    examples: Iterable[Example],
    reason: Callable[[Example, Sentence], str | None],
    dropped: Counter[str],
) -> list[Example]:
    """Remove each sentence that has a reason. The other side of its pair stays, unpaired."""
    kept = []
    for example in examples:
        sentences = []
        for sentence in example.sentences:
            if why := reason(example, sentence):
                dropped[why] += 1
            else:
                sentences.append(sentence)
        if sentences:
            kept.append(Example(tuple(sentences), example.split))
    return kept


def _presample(
    examples: list[Example], benchmark: Benchmark, seed: int, dropped: Counter[str]
) -> list[Example]:
    """Sample a corpus of millions before the slow steps, where `train` says most is not needed."""
    if benchmark.train is None:
        return examples
    splits_of_train_size = 1 if benchmark.classifier else 2
    needed = benchmark.train * splits_of_train_size + benchmark.validation + benchmark.test
    groups = defaultdict(list)
    for example in examples:
        groups[example.split, example.styles].append(example)
    kept = []
    for (_, styles), group in groups.items():
        # Repeats go first, so that a common sentence cannot crowd out the rest.
        distinct = dict.fromkeys(group)
        sample = heapq.nsmallest(needed * _OVERSAMPLING, distinct, lambda e: e.rank(f"thin {seed}"))
        dropped["duplicate"] += (len(group) - len(distinct)) * len(styles)
        dropped["unused"] += (len(distinct) - len(sample)) * len(styles)
        kept += sample
    return kept


def _normalize(examples: list[Example], cleaning: Cleaning) -> list[Example]:
    raw = {t for e in examples for s in e.sentences for t in (s.text, *s.references)}
    normal = normalized(raw, cleaning)

    def rewrite(sentence: Sentence) -> Sentence:
        references = tuple(normal[reference] for reference in sentence.references)
        return Sentence(sentence.style, normal[sentence.text], references)

    return _rewrite(examples, rewrite)


def _filtered_as(text: str, cleaning: Cleaning) -> str | None:
    if len(text) > cleaning.max_length:
        return "too_long"
    if _has_placeholder(text, cleaning):
        return "placeholder"
    symbols = sum(not (c.isalnum() or c == " " or is_word_character(c)) for c in text)
    allowed = max(_SYMBOLS_ALWAYS_ALLOWED, cleaning.max_symbols * len(text))
    return "symbol_heavy" if symbols > allowed or not fingerprint(text) else None


def _has_placeholder(text: str, cleaning: Cleaning) -> bool:
    return any(placeholder.lower() in text.lower() for placeholder in cleaning.placeholders)


def _drop_shared(
    examples: list[Example], identity: Callable[[str], str], dropped: Counter[str]
) -> list[Example]:
    """A sentence that occurs in both styles shows neither."""
    labelled = {(identity(s.text), s.style) for example in examples for s in example.sentences}
    styles = Counter(text for text, _ in labelled)
    return _drop(
        examples, lambda _, s: "in_both_styles" if styles[identity(s.text)] > 1 else None, dropped
    )


def _drop_duplicates(examples: list[Example], dropped: Counter[str]) -> list[Example]:
    """Keep one copy: that of test over validation over train, then a pair's over a lone one."""
    seen = set()

    def repeated(_: Example, sentence: Sentence) -> str | None:
        key = sentence.style, fingerprint(sentence.text)
        if key in seen:
            return "duplicate"
        seen.add(key)
        return None

    ordered = sorted(examples, key=lambda e: (_PRIORITY[e.split], -len(e.sentences)))
    return _drop(ordered, repeated, dropped)


def _prune_references(
    sentence: Sentence, identity: Callable[[str], str], cleaning: Cleaning
) -> Sentence:
    """Remove references that are blank, repeated, incomplete or just the sentence again."""
    given = (each for each in dict.fromkeys(sentence.references) if fingerprint(each))
    others = (each for each in given if identity(each) != identity(sentence.text))
    whole = tuple(each for each in others if not _has_placeholder(each, cleaning))
    return Sentence(sentence.style, sentence.text, whole)
