import itertools
from pathlib import Path

import pytest
from corpora.layouts import MARKERS, write_open_layouts, write_paper_layouts

from stylesteer.corpora.benchmark import Benchmark, load_benchmark
from stylesteer.corpora.files import missing_message
from stylesteer.corpora.prepare import prepare

LIBRARY = Path(__file__).parents[2] / "config" / "benchmarks"
NAMES = ("formality", "toxicity", "politics", "politeness", "authorship", "sentiment")
WRITERS = {"open": write_open_layouts, "paper": write_paper_layouts}
WITH_REFERENCES = {
    *("open/toxicity", "open/authorship", "open/sentiment"),
    *("paper/toxicity", "paper/authorship", "paper/formality"),
}


def without_checksums(value):
    if isinstance(value, dict):
        return {k: without_checksums(v) for k, v in value.items() if k not in ("url", "sha256")}
    return [without_checksums(v) for v in value] if isinstance(value, list) else value


@pytest.mark.parametrize(("preset", "name"), list(itertools.product(WRITERS, NAMES)))
def test_entry_reads_its_corpus_into_natural_text_of_the_right_style(preset, name, tmp_path):
    WRITERS[preset](tmp_path)
    entry = load_benchmark(f"{preset}/{name}", LIBRARY).model_dump(mode="json")
    benchmark = Benchmark.model_validate(without_checksums(entry) | {"validation": 3, "test": 4})

    table, report = prepare(benchmark, tmp_path, tmp_path, seed=0)

    assert report["splits"]["test"] == dict.fromkeys(benchmark.styles, 4)
    assert ("judge" in report["splits"]) == (preset == "open" and name != "sentiment")
    other = dict(itertools.permutations(benchmark.styles))
    for row in table.itertuples():
        assert row.text.lower().startswith("the ")
        assert f" isn't {MARKERS[row.style]} " in row.text
        assert " ." not in row.text
        assert all(f" isn't {MARKERS[other[row.style]]} " in text for text in row.references)
        if row.split == "test":
            assert bool(row.references) == (f"{preset}/{name}" in WITH_REFERENCES)


@pytest.mark.parametrize("name", NAMES)
def test_sample_entry_needs_no_files_of_the_user(name, tmp_path):
    table, report = prepare(load_benchmark(f"sample/{name}", LIBRARY), tmp_path, tmp_path, seed=0)

    assert min(report["splits"]["train"].values()) >= 35
    assert table["pair"].notna().mean() > 0.9


@pytest.mark.parametrize("name", NAMES)
def test_presets_agree_on_the_styles(name):
    entries = [load_benchmark(f"{preset}/{name}", LIBRARY) for preset in ("sample", *WRITERS)]

    assert len({(entry.name, entry.styles, entry.cased, entry.offensive) for entry in entries}) == 1


@pytest.mark.parametrize("name", NAMES)
def test_open_entry_can_be_downloaded_whole(name, tmp_path):
    assert missing_message(load_benchmark(f"open/{name}", LIBRARY), tmp_path) is None


def test_missing_gyafc_says_where_to_ask_and_where_to_put_it(tmp_path):
    message = missing_message(load_benchmark("paper/formality", LIBRARY), tmp_path)

    assert "github.com/raosudha89/GYAFC-corpus" in message
    assert str(tmp_path / "GYAFC_Corpus/Entertainment_Music/train/formal") in message
