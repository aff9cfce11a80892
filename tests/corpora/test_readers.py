import datasets
import huggingface_hub
import numpy as np
import pytest

from stylesteer.base.errors import UserError
from stylesteer.corpora.benchmark import Benchmark
from stylesteer.corpora.download import download_dataset
from stylesteer.corpora.files import locate
from stylesteer.corpora.readers import read_examples

LABELLED = {"table": "t", "text": "body text", "label": "tone"}
SCORED = {"table": "t", "text": "text", "score": "score"}
THRESHOLDS = {"thresholds": {"calm": {"max": -0.5}, "loud": {"min": 0.5}}}


@pytest.fixture
def read(tmp_path):
    def read(source, **files):
        for name, text in files.items():
            (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        benchmark = Benchmark(name="tone", styles=("calm", "loud"), sources=[source])
        examples = read_examples(benchmark, tmp_path, tmp_path)
        return [(s.style, s.text, *s.references) for e in examples for s in e.sentences]

    return read


def test_blank_line_does_not_shift_aligned_files(read):
    source = {"files": {"calm": "a", "loud": "b"}, "aligned": True}

    assert read(source, a="\nhush\n", b="HEY\nQUIET\n\n")[1:] == [
        ("calm", "hush", "QUIET"),
        ("loud", "QUIET", "hush"),
    ]
    with pytest.raises(UserError, match="line for line"):
        read(source, b="HEY\n")


def test_label_prefix_is_removed_and_encoding_is_honoured(read):
    source = {"files": {"calm": {"path": "a", "encoding": "koi8-r"}}, "label_prefix": True}

    assert read(source, a="calm тише едешь".encode("koi8-r")) == [("calm", "тише едешь")]


@pytest.mark.parametrize(
    "table",
    [
        'body text,tone\n"Well, hush",calm\nHey,loud\n',
        "body text;tone\r\nWell, hush;calm\r\nHey;loud",
        "Tones, 2024\n\n TONE \tBody_Text\t\nCalm\tWell, hush\t\n\t\t\n\nLOUD\tHey\t\n",
        'sep=,\nbody text, tone\n"Well, hush", calm\nbody text, tone\nHey, loud\n',
    ],
)
def test_tables_as_people_save_them_read_alike(read, table):
    assert read(LABELLED, t=table) == [("calm", "Well, hush"), ("loud", "Hey")]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("", "is empty"),
        ("body test,tone\nHey,loud\n", "Did you mean 'body test'"),
        ("body text,tone,Tone\nHey,loud,calm\n", "several columns"),
        ("body text,tone\nHey,loud\nWell, hush,calm\n", "line 3: 3 cells"),
        ('body text,tone\n"Hey,loud\nHush,calm\n', "line 2: broken CSV quoting"),
        ("body text,tone\nHey,1\nHush,0\n", "holds '0', '1'. Set labels.calm"),
    ],
)
def test_broken_table_names_the_cause(read, table, message):
    with pytest.raises(UserError, match=message):
        read(LABELLED, t=table)


def test_scores_between_the_thresholds_have_no_style(read):
    rows = read(SCORED | THRESHOLDS, t="text;score\na;-0,5\nb;0\nc;\nd;0.5\n")

    assert [style for style, _ in rows] == ["calm", None, None, "loud"]
    with pytest.raises(UserError, match="line 2: the score 'high'"):
        read(SCORED | THRESHOLDS, t="text,score\na,high\n")


# In float32, 0.1 is a little more and 0.9 a little less.
EDGES = {"thresholds": {"calm": {"max": 0.1}, "loud": {"min": 0.9}}}


def test_a_score_that_was_written_from_float32_meets_its_threshold(read):
    scores = [float(np.float32(each)) for each in (0.1, 0.1000001, 0.8999999, 0.9)]
    rows = read(SCORED | EDGES, t="text,score\n" + "".join(f"x,{each}\n" for each in scores))

    assert [style for style, _ in rows] == ["calm", None, None, "loud"]


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64"])
@pytest.mark.parametrize(
    "rule", [EDGES | {"score": "n"}, {"label": "n", "labels": {"calm": "0.1", "loud": "0.9"}}]
)
def test_a_hub_datasets_numbers_keep_their_value(read, tmp_path, monkeypatch, dtype, rule):
    rows = datasets.Dataset.from_dict({"text": [*"abc"], "n": np.array([0.1, 0.5, 0.9], dtype)})
    monkeypatch.setattr(datasets, "load_dataset", lambda *_, **__: rows)
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    source = {"hub": {"path": "someone/tones"}, "text": "text"} | rule
    [dataset] = Benchmark(name="tone", styles=("calm", "loud"), sources=[source]).datasets()
    download_dataset(dataset, locate(dataset, tmp_path, tmp_path))

    assert [style for style, _ in read(source)] == ["calm", None, "loud"]


def test_quantiles_take_the_ends_of_the_scale(read):
    source = SCORED | {"quantiles": {"calm": {"max": 0.25}, "loud": {"min": 0.75}}}
    rows = read(source, t="text,score\n" + "".join(f"x,{i**3}\n" for i in range(8)))

    assert [style for style, _ in rows] == ["calm"] * 2 + [None] * 4 + ["loud"] * 2


def test_unknown_split_is_refused(read):
    with pytest.raises(UserError, match="unknown split 'tset'"):
        read(LABELLED | {"split_column": "part"}, t="body text,tone,part\nHey,loud,tset\n")
