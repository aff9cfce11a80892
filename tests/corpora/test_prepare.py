import json
import tempfile
from collections import defaultdict
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stylesteer.base.errors import UserError
from stylesteer.base.fingerprints import fingerprint
from stylesteer.corpora.benchmark import Benchmark
from stylesteer.corpora.prepare import prepare

SOURCE = {
    "table": "t.tsv",
    "quoted": False,
    "columns": {"calm": "calm", "loud": "loud"},
    "references": {"calm": "rewrite"},
    "split_column": "split",
}


def pairs(count, split="train"):
    return [(f"hush {split} {i}", f"hey {split} {i}", "", split) for i in range(count)]


def run(rows, seed=0, **entry):
    entry = {"validation": 3, "test": 4, "sources": [SOURCE]} | entry
    benchmark = Benchmark(name="tone", styles=("calm", "loud"), **entry)
    with tempfile.TemporaryDirectory() as name:
        lines = map("\t".join, [("calm", "loud", "rewrite", "split"), *rows])
        Path(name, "t.tsv").write_text("\n".join(lines), encoding="utf-8")
        return prepare(benchmark, Path(name), Path(name), seed)


def texts(word):
    """Few enough distinct sentences, in several spellings, that they often collide."""
    spelling = st.sampled_from([word + " {}", word.upper() + "{}!", "both {}", ""])
    return st.builds(str.format, spelling, st.integers(0, 12))


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    rows=st.lists(
        st.tuples(
            texts("calm"), texts("loud"), texts("loud"), st.sampled_from(["train", "dev", "test"])
        ),
        min_size=10,
        max_size=50,
    ),
    seed=st.integers(0, 99),
    cased=st.booleans(),
    train=st.sampled_from([None, 1, 8]),
)
def test_splits_share_nothing_and_every_sentence_is_accounted_for(rows, seed, cased, train):
    rows = rows + pairs(20) + pairs(4, "dev") + pairs(4, "test")

    table, report = run(rows, seed, cased=cased, train=train)

    splits = defaultdict(set)
    for row in table.itertuples():
        for text in (row.text, *row.references):
            splits[fingerprint(text)].add(row.split)
    assert all(len(each) == 1 for each in splits.values())
    for _, sides in table.groupby("pair"):
        assert sorted(sides["style"]) == ["calm", "loud"]
        assert sides["split"].nunique() == 1
    assert table["id"].is_unique
    assert report["read"] == sum(bool(text) for row in rows for text in row[:2])
    assert report["read"] == len(table) + sum(report["dropped"].values())
    assert report["splits"]["test"] == {"calm": 4, "loud": 4}
    assert json.loads(json.dumps(report)) == report


def test_each_filter_counts_what_it_drops():
    rows = [
        ("x" * 121, "y" * 120, "", "train"),
        ("<<>> @@ ## a", "No, sir!", "", "train"),
        ("Same here.", "same here", "", "train"),
        ("HUSH train 0", "wait _num_ days", "", "train"),
        ("either way", "", "", "train"),
        ("", "Either way!", "", "train"),
    ]

    _, report = run(pairs(30) + rows, cleaning={"placeholders": ["_num_"]})

    del report["dropped"]["unused"]
    assert {why: count for why, count in report["dropped"].items() if count} == {
        "too_long": 1,
        "symbol_heavy": 1,
        "equal_sides": 2,
        "duplicate": 1,
        "placeholder": 1,
        "in_both_styles": 2,
    }


def test_cased_benchmark_keeps_a_pair_that_differs_only_in_case():
    table, _ = run([*pairs(30), ("go now", "GO NOW!", "", "train")], cased=True)

    assert {"go now", "GO NOW!"} <= set(table["text"])


def test_official_test_wins_over_train_and_its_surplus_is_not_trained_on():
    leaked = [(*row[:3], "train") for row in pairs(9, "test")]

    table, _ = run(leaked + pairs(30) + pairs(9, "test"))

    assert list(table["text"].str.contains("test")) == list(table["split"] == "test")


def test_train_starts_with_pairs_and_judge_gets_half():
    lone = [(f"lone {i}", "", "", "train") for i in range(20)]

    table, report = run(lone + pairs(47))

    train = table[table["split"] == "train"]
    calm, loud = (list(train[train["style"] == style]["pair"]) for style in ("calm", "loud"))
    assert calm[: len(loud)] == loud
    assert abs(report["splits"]["judge"]["calm"] - len(calm)) <= 2


def test_seed_decides_the_splits_and_file_order_does_not():
    table, _ = run(pairs(40))
    reseeded, _ = run(pairs(40), seed=1)

    assert table.equals(run(pairs(40)[::-1])[0])
    assert list(table["id"]) != list(reseeded["id"])
    assert set(table["id"]) == set(reseeded["id"])


def test_large_corpus_is_sampled_down_to_the_cap():
    classifier = {"model": "m", "labels": {"calm": "0", "loud": "1"}}

    table, report = run(pairs(300), train=6, classifier=classifier)

    assert report["splits"]["train"] == {"calm": 6, "loud": 6}
    assert report["dropped"]["unused"] == 600 - len(table)


def test_too_few_sentences_names_the_style_and_the_fix():
    with pytest.raises(UserError, match=r"too few 'calm'.*validation needs 3 and gets 1.*lower"):
        run(pairs(5))


def test_only_the_judge_gets_longer_sentences_and_never_one_of_a_pair():
    long = "very " * 30
    rows = [*pairs(30), (f"{long}calm", "", "", "train"), (f"{long}paired", "hey you", "", "train")]
    rows += [("", f"{long * 2}loud", "", "train")]
    (usual, _), (frame, report) = run(rows), run(rows, cleaning={"judge_length": 240})
    added = frame[~frame["text"].isin(usual["text"])]
    assert added[["split", "text"]].values.tolist() == [["judge", f"{long}calm"]]
    assert frame.drop(added.index).values.tolist() == usual.values.tolist()
    assert report["dropped"]["too_long"] == 2
