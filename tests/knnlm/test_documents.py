import json

import pytest

from stylesteer.base.errors import UserError
from stylesteer.base.settings import parse
from stylesteer.knnlm.corpus import Corpus
from stylesteer.knnlm.documents import read_documents, read_prompts
from stylesteer.knnlm.vocabulary import build_vocabulary
from stylesteer.knnlm.words import replace_markup, to_text, to_words, wikitext_words

SUBSETS = {
    "all": {},
    "low": {"quantiles": {"max": 0.25}},
    "high": {"values": {"min": 100}},
    "both": {"union": ["low", "high"]},
    "high-sample": {"values": {"min": 100}, "as_many_as": "low"},
    "web": {"domain": "web"},
}


@pytest.fixture
def find(tmp_path):
    for name, numbers in [("a", range(150)), ("b", range(150, 200))]:
        rows = [f"Here is sentence number {n},{n}" for n in numbers]
        (tmp_path / f"{name}.csv").write_text("\n".join(["text,score", *rows]))
    return lambda file: tmp_path / file.path


def corpus(**change):
    sources = [{"table": "a.csv"}, {"table": "b.csv", "domain": "web"}]
    entry = {"name": "c", "sources": [each | {"score": "score"} for each in sources]}
    return parse(Corpus, entry | {"subsets": SUBSETS, "styles": ["low", "high"]} | change, "c")


@pytest.mark.parametrize(
    ("raw", "replaced"),
    [
        ("Run `rm x` or <code>a\nb</code>, @Ann.Lee.", "Run <code> or <code>, <person>."),
        ("See [the page](http://a.org/b) or www.c.org/d.", "See the page or <url>."),
        ("Write to ann@site.org", "Write to ann@site.org"),
    ],
)
def test_the_papers_replacements(raw, replaced):
    assert replace_markup(raw) == replaced


def test_words_follow_wikitext_and_close_up_again():
    text = "I can't pay 1,200 for well-made <code>, <person>."
    words = "I ca n't pay 1 @,@ 200 for well @-@ made <code> , <person> ."
    assert (to_words(text), to_text(words)) == (words, text)
    assert wikitext_words(" I can 't \n") == to_words("I can't")


def test_the_vocabulary_has_words_seen_three_times_commonest_first():
    assert build_vocabulary(["a b c b", "a b c <unk>", "a b"]) == ["</s>", "<unk>", "b", "a"]


def test_splits_and_subsets_have_their_sizes(find):
    frame = read_documents(corpus(), find, seed=0)
    splits = {"train": 112, "judge": 48, "validation": 20, "test": 20}
    assert frame["split"].value_counts().to_dict() == splits
    sizes = frame["subsets"].explode().value_counts().to_dict()
    assert sizes == {"all": 200, "low": 50, "high": 100, "both": 150, "high-sample": 50, "web": 50}
    assert frame.equals(read_documents(corpus(), find, seed=0))
    assert frame["text"].tolist() != read_documents(corpus(), find, seed=1)["text"].tolist()


def test_placeholders_drop_documents_and_prompts_may_be_short(find):
    entry = corpus(placeholders=["number 19"], prompt_words=1)
    frame = read_documents(entry, find, seed=0)
    assert sorted(set(range(200)) - set(frame["value"])) == [19, *range(190, 200)]
    assert set(read_prompts(entry, frame, find, 0, 5)["text"]) == {"Here"}


@pytest.mark.parametrize("as_lines", [False, True])
def test_the_two_sides_of_a_pair_share_a_split(find, tmp_path, as_lines):
    (tmp_path / "p.tsv").write_text("\n".join(["a\tb", *(f"no {n}\tyes {n}" for n in range(50))]))
    sources = [{"table": "p.tsv", "text": side} for side in "ab"]
    if as_lines:
        for word in ("no", "yes"):
            (tmp_path / word).write_text("\n".join(f"{word} {n}" for n in range(50)))
        sources = [{"lines": word, "aligned": True} for word in ("no", "yes")]
    frame = read_documents(corpus(sources=sources, subsets={"all": {}}, styles=[]), find, 0)
    assert set(frame.groupby(frame["text"].str.split().str[1])["split"].nunique()) == {1}


@pytest.mark.parametrize(("cased", "kept"), [(True, 100), (False, 50)])
def test_a_pair_that_differs_only_in_case_stays_whole_where_case_is_style(
    find, tmp_path, cased, kept
):
    rows = [f"i like {n}\tI like {n}." for n in [*range(50), *range(50)]]
    (tmp_path / "p.tsv").write_text("\n".join(["a\tb", *rows]))
    sources = [{"table": "p.tsv", "text": side} for side in "ab"]
    entry = corpus(sources=sources, subsets={"all": {}}, styles=[], cased=cased)
    frame = read_documents(entry, find, 0)
    assert len(frame) == frame["id"].nunique() == frame["text"].nunique() == kept
    assert set(frame.groupby(frame["text"].str.lower().str.strip("."))["split"].nunique()) == {1}


def test_prompts_are_halves_of_test_documents_or_come_from_a_file(find, tmp_path):
    frame = read_documents(corpus(), find, 0)
    prompts = read_prompts(corpus(), frame, find, 0, count=2)
    assert prompts["text"].tolist() == ["Here is"] * 4
    assert set(prompts["id"]) <= set(frame.query("split == 'test'")["id"])

    rows = [{"p": {"text": text, "v": v}} for text, v in [("A", 0), ("B", 1), ("C", None)]]
    (tmp_path / "p.jsonl").write_text("\n".join(map(json.dumps, rows)))
    source = {"json_lines": "p.jsonl", "text": "p.text", "score": "p.v"}
    entry = corpus(prompts={"source": source, "styles": {"calm": {"max": 0.5}}})
    assert read_prompts(entry, frame, find, 0, count=2)["text"].tolist() == ["A"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"styles": ["low", "hihg"]}, "Did you mean 'high'"),
        ({"subsets": SUBSETS | {"high": {"values": {"min": 999}}}}, "'high' of c has no test"),
        ({"sources": [{"json_lines": "a.csv"}]}, "a.csv, line 1 is not JSON"),
    ],
)
def test_a_bad_entry_is_explained(find, change, message):
    with pytest.raises(UserError, match=message):
        read_documents(corpus(**change), find, 0)
