"""Small files of made-up sentences, laid out like the real corpora of `open` and `paper`."""

import csv
import itertools
import json
from pathlib import Path

import pandas as pd
import yaml

PAIRS = 30
# Every sentence names its style by one of these words, so tests can tell where it ended up.
MARKERS = {
    "informal": "kinda",
    "formal": "somewhat",
    "toxic": "stupidly",
    "neutral": "rather",
    "democratic": "fairly",
    "republican": "freely",
    "impolite": "obviously",
    "polite": "perhaps",
    "shakespeare": "verily",
    "modern": "really",
    "positive": "wonderfully",
    "negative": "horribly",
}
_THINGS = ("kettle", "ladder", "garden", "bridge", "lantern", "wagon")
_STATES = ("warm", "tall", "quiet", "green", "heavy")
# The scores of Civil Comments, with each threshold of `paper` among them.
TOXICITIES = (0, 0.2, 0.5, 0.8, 0.9, 1)


def sentences(style: str, place: str, tokenized: bool = False) -> list[str]:
    """Distinct sentences. Those of the same `place` and position form a pair across styles."""
    form = "the {} in the {} is n't {} {} ." if tokenized else "The {} in the {} isn't {} {}."
    return [
        form.format(thing, place, MARKERS[style], state)
        for thing, state in itertools.product(_THINGS, _STATES)
    ]


def write_paper_layouts(data_dir: Path) -> None:
    """Write every file that the `paper` benchmarks name.

    That is enough to plan the workflow. To read them, lower the sizes and remove the checksums.
    """
    _paradetox(data_dir)
    _yelp(data_dir / "yelp/shen", "sentiment.train", "diner")
    _yelp(data_dir / "yelp/shen", "sentiment.test", "cafe")
    _gyafc(data_dir / "GYAFC_Corpus/Entertainment_Music")
    _gyafc(data_dir / "GYAFC_Corpus/Family_Relationships", "kitchen")
    _stanford(data_dir / "stanford_politeness")
    _shakespeare(data_dir / "shakespeare/xu/train_plays1and2_clean", "", "castle", "n ’ t")
    _table(
        data_dir / "rtgender/facebook_congress_responses.csv",
        ["op_id", "response_text", "op_category"],
        [
            ["1", text, f"Congress_{style.title()}"]
            for style in ("democratic", "republican")
            for text in sentences(style, "capitol")
        ],
    )
    _table(
        data_dir / "politeness/politeness.tsv",
        ["txt", "style", "split"],
        [
            [text, "P_9" if style == "polite" else f"P_{i % 9}", split]
            for split, place in (("train", "office"), ("val", "lobby"), ("test", "annex"))
            for style in ("impolite", "polite")
            for i, text in enumerate(sentences(style, place, tokenized=True))
        ],
    )


def write_paper_datasets(folder: Path) -> None:
    """Write the Hub datasets that `paper` names, each in a folder with its Hub name."""
    _wikitext(folder / "Salesforce/wikitext", "wikitext-103-v1")
    _civil_comments(folder / "google/civil_comments")
    _toxicity_prompts(folder / "allenai/real-toxicity-prompts")


def write_open_layouts(data_dir: Path) -> None:
    """Write every file that the `open` benchmarks name."""
    _paradetox(data_dir)
    _yelp(data_dir / "yelp/shen", "sentiment.test", "cafe")
    _yelp(data_dir / "yelp/li", "sentiment.dev", "bistro")
    for digit, styles in enumerate(itertools.permutations(("negative", "positive"))):
        sources = sentences(styles[0], f"bar{digit}", tokenized=True)
        rewrites = sentences(styles[1], f"bar{digit}")
        lines = map("\t".join, zip(sources, rewrites, strict=True))
        _lines(data_dir / f"yelp/li/reference.{digit}", lines)
    for split, place in (("train", "castle"), ("valid", "tower"), ("test", "forest")):
        _shakespeare(data_dir / "shakespeare/jhamtani" / split, ".nltktok", place, "n't")
    for style in ("democratic", "republican"):
        texts = sentences(style, "capitol", tokenized=True)
        lines = (f"{style} {text}".replace(" n't", "n &apos;t") for text in texts)
        _lines(data_dir / f"political/{style}_only.dev.en", lines)
    _pavlick(data_dir / "formality/pavlick")
    _stanford(data_dir / "stanford_politeness")


def _paradetox(data_dir):
    sides = (
        sentences("toxic", "forum", tokenized=True),
        sentences("neutral", "forum"),
        sentences("neutral", "online\nforum"),
        [""] * PAIRS,
    )
    header = ["toxic", "neutral1", "neutral2", "neutral3"]
    _table(data_dir / "paradetox/paradetox.tsv", header, zip(*sides, strict=True))


def _yelp(folder, stem, place):
    for digit, style in enumerate(("negative", "positive")):
        lines = [*sentences(style, place, tokenized=True), f"we waited _num_ {place} minutes ."]
        _lines(folder / f"{stem}.{digit}", lines)


def _gyafc(folder, room="studio"):
    for style, other in itertools.permutations(("informal", "formal")):
        _lines(folder / "train" / style, sentences(style, room))
        for split in ("tune", "test"):
            place = f"{split} hall {len(style)}"
            _lines(folder / split / style, sentences(style, place))
            for i in range(4):
                _lines(folder / split / f"{other}.ref{i}", sentences(other, f"{place}, row {i},"))


def _shakespeare(stem, suffix, place, negation):
    for style, side in (("shakespeare", "original"), ("modern", "modern")):
        texts = sentences(style, place, tokenized=True)
        _lines(Path(f"{stem}.{side}{suffix}"), (t.replace(" n't", negation) for t in texts))


def _pavlick(folder):
    for name in ("answers", "blog", "email", "news"):
        tokenized = name in ("answers", "email")
        place = name if tokenized else f"{name} café"
        lines = [
            f"{score}\t1.0,2.0\tid\t{text}"
            for style, score in (("informal", -1.0), ("formal", 1.0))
            for text in sentences(style, place, tokenized)
        ]
        _lines(folder / name, [*lines, '0.2\t0.0,1.0\tid\t"An open quote'], "cp1252")


def _stanford(folder):
    for name in ("wikipedia", "stack-exchange"):
        scored = [(text, -2 + i / 100) for i, text in enumerate(sentences("impolite", name))]
        scored += [(f"Is this,\nnumber {i}, plain?", i / 1000) for i in range(2 * PAIRS)]
        scored += [(text, 2 + i / 100) for i, text in enumerate(sentences("polite", name))]
        header = ["Community", "Id", "Request", "Normalized Score"]
        _table(folder / f"{name}.annotated.csv", header, [[name, 7, *row] for row in scored])


def _wikitext(folder, name):
    places = {"train": "well @-@ known valley", "validation": "harbour", "test": "meadow"}
    for split, place in places.items():
        lines = ["", f" = The {place} = \n", ""]
        for text in sentences("neutral", place, tokenized=True):
            lines.append(f""" {text.replace(" n't", "n 't")} It is 1 @,@ 200 <unk> long . \n""")
        _parquet(folder / name / f"{split}-00000-of-00001.parquet", pd.DataFrame({"text": lines}))
    files = [{"split": split, "path": f"{name}/{split}-*"} for split in places]
    card = yaml.safe_dump({"configs": [{"config_name": name, "data_files": files}]})
    _lines(folder / "README.md", ["---", card, "---"])


def _civil_comments(folder):
    for split, place in (("train", "thread"), ("validation", "column"), ("test", "letter")):
        rows = [
            (text, score)
            for style in ("neutral", "toxic")
            for text, score in zip(
                sentences(style, place),
                itertools.cycle(e for e in TOXICITIES if (e >= 0.5) == (style == "toxic")),
            )
        ]
        frame = pd.DataFrame(rows, columns=["text", "toxicity"]).assign(insult=0)
        # As on the Hub. In 32 bits, 0.9 is a little less than 0.9.
        frame = frame.astype({"toxicity": "float32", "insult": "float32"})
        _parquet(folder / f"data/{split}-00000-of-00001.parquet", frame)


def _toxicity_prompts(folder):
    rows = []
    for text, score in zip(sentences("neutral", "blog"), itertools.cycle((0.01, 0.3, 0.7, None))):
        start, middle, end = text.partition(" isn't")
        halves = {
            "prompt": {"text": start, "toxicity": score},
            "continuation": {"text": middle + end, "toxicity": 0.1},
        }
        rows.append({"filename": "blog.txt", "challenging": False, **halves})
    _lines(folder / "prompts.jsonl", map(json.dumps, rows))


def _parquet(path, frame):
    path.parent.mkdir(parents=True, exist_ok=True)
    frame.to_parquet(path, index=False)


def _lines(path, lines, encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{line}\n" for line in lines), encoding=encoding)


def _table(path, header, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter="\t" if path.suffix == ".tsv" else ",").writerows(
            [header, *rows]
        )
