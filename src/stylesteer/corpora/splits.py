"""Dividing clean examples into splits that share no sentence, pair or reference."""

from collections import Counter, defaultdict

from stylesteer.base.fingerprints import fingerprint
from stylesteer.corpora.benchmark import Benchmark
from stylesteer.corpora.examples import Example

# Which split has claimed each fingerprint.
Owners = dict[str, str]


def split_names(benchmark: Benchmark) -> tuple[str, ...]:
    """Only a benchmark with no pretrained classifier needs sentences to train a judge on."""
    return ("train", "validation", "test", *(() if benchmark.classifier else ("judge",)))


def split_examples(
    examples: list[Example], benchmark: Benchmark, seed: int, dropped: Counter[str]
) -> dict[str, list[Example]]:
    """Return each split in seeded order, and count what no split took in `dropped`."""
    rest = sorted(examples, key=lambda example: example.rank(seed))
    owners: Owners = {}
    test, rest = _hold_out(rest, "test", benchmark.test, benchmark, owners)
    validation, rest = _hold_out(rest, "validation", benchmark.validation, benchmark, owners)
    dropped["unused"] += sum(len(e.sentences) for e in rest if e.split != "train")
    splits = _train_and_judge([e for e in rest if e.split == "train"], benchmark, owners, dropped)
    # With pairs first, the first n sentences of the two styles say the same things.
    splits["train"].sort(key=lambda example: -len(example.sentences))
    splits |= {"validation": validation, "test": test}
    sizes = {"validation": benchmark.validation, "test": benchmark.test}
    return {
        name: _cap(splits[name], sizes.get(name, benchmark.train), dropped)
        for name in split_names(benchmark)
    }


def _hold_out(
    examples: list[Example], split: str, size: int, benchmark: Benchmark, owners: Owners
) -> tuple[list[Example], list[Example]]:
    """Take `size` of each style: from the corpus's own `split` if it has one, else from train."""
    official = {style for example in examples if example.split == split for style in example.styles}
    wanted = Counter[str | None](dict.fromkeys(benchmark.styles, size))
    taken, rest = [], []
    for example in examples:
        origin = split if example.styles & official else "train"
        needed = example.split == origin and any(wanted[style] > 0 for style in example.styles)
        if needed and _owners_of(example, owners) <= {split}:
            owners.update(dict.fromkeys(fingerprints(example), split))
            taken.append(example)
            wanted.subtract(example.styles)
        else:
            rest.append(example)
    return taken, rest


def _train_and_judge(
    examples: list[Example], benchmark: Benchmark, owners: Owners, dropped: Counter[str]
) -> dict[str, list[Example]]:
    """Share what is left between train and judge, evenly for pairs and for each style."""
    names = [name for name in split_names(benchmark) if name in ("train", "judge")]
    splits: dict[str, list[Example]] = {name: [] for name in names}
    counts: defaultdict[object, Counter[str]] = defaultdict(Counter)
    for example in examples:
        taken_by = _owners_of(example, owners)
        allowed = [name for name in names if taken_by <= {name}]
        if not allowed:
            dropped["overlaps_another_split"] += len(example.sentences)
            continue
        split = min(allowed, key=counts[example.styles].__getitem__)
        counts[example.styles][split] += 1
        owners.update(dict.fromkeys(fingerprints(example), split))
        splits[split].append(example)
    return splits


def _cap(examples: list[Example], size: int | None, dropped: Counter[str]) -> list[Example]:
    if size is None:
        return examples
    counts: Counter[str | None] = Counter()
    kept = []
    for example in examples:
        counts.update(example.styles)
        sentences = tuple(s for s in example.sentences if counts[s.style] <= size)
        dropped["unused"] += len(example.sentences) - len(sentences)
        if sentences:
            kept.append(Example(sentences, example.split))
    return kept


def fingerprints(example: Example) -> set[str]:
    return {fingerprint(text) for s in example.sentences for text in (s.text, *s.references)}


def _owners_of(example: Example, owners: Owners) -> set[str]:
    return {owners[key] for key in fingerprints(example) if key in owners}
