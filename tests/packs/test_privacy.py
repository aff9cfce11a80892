"""Who can read the user's sentences, in packs, datastores, checkpoints and temporary files."""

import os
import re
import shutil
import stat
import subprocess
import sys
import tempfile
from dataclasses import asdict, replace

import pytest
import tiny
from cli.command import stylesteer as command

import stylesteer
from stylesteer import UserError, load_pack
from stylesteer.base.storage import read_arrays
from stylesteer.scores.judge import open_judge
from stylesteer.scores.ngrams import train_judge
from stylesteer.steering.datastore import build

FORMAL, SHORT = "Très formel", {"instruction": "Be {target}."}
STYLES = {"a": tiny.sentences(side=0)[:24], "b": tiny.sentences(side=1)[:24]}


@pytest.fixture(autouse=True)
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


@pytest.fixture
def learning(tmp_path, model_folder, pack_settings):
    """The arguments of `learn`, but for --out."""
    for name, texts in STYLES.items():
        (tmp_path / f"{name}.txt").write_text("\n".join(texts), "utf-8")
    styles = [f"--style={name}={tmp_path / name}.txt" for name in STYLES]
    settings = [f"--set={key}={value}" for key, value in pack_settings.items()]
    return ["learn", *styles, *settings, "--model", model_folder]


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def strings(value):
    """Those of some JSON, without its keys."""
    if isinstance(value, dict | list):
        parts = value.values() if isinstance(value, dict) else value
        return [string for part in parts for string in strings(part)]
    return [value] if isinstance(value, str) else []


def words_in(pack):
    """The long words of the examples that it spells out. Paths are left out."""
    held = " ".join(e for e in strings(read_arrays(pack, "style pack")[1]) if e[:1] != "/")
    words = re.findall("[a-z]{7,}", " ".join(STYLES["a"] + STYLES["b"]))
    return {word for word in words if word in held}


def test_a_pack_has_examples_only_if_asked_and_is_then_private(learning, tmp_path):
    pack = tmp_path / "my.pack"
    for options in ([], ["--no-examples"]):
        command(*learning, "--out", pack, *options)
        assert (words_in(pack), load_pack(pack).has_examples, mode(pack)) == (set(), False, 0o644)
    for out in (pack, tmp_path / "new.pack"):
        command(*learning, "--out", out, "--examples")
        assert words_in(out) and load_pack(out).has_examples and mode(out) == 0o600


def test_in_python_too(model_folder, pack_settings, tmp_path, caplog):
    pack = stylesteer.learn(STYLES, model_folder, **pack_settings)
    pack.save(path := tmp_path / "my.pack")
    assert pack.has_examples and not words_in(path) and "examples=True" not in caplog.text
    pack.save(path, examples=True)
    assert words_in(path) and mode(path) == 0o600


def test_a_loaded_pack_loses_no_examples_in_silence(pack_file, tmp_path, caplog):
    pack = load_pack(own := shutil.copy(pack_file, tmp_path / "own.pack"))
    pack.save(own)
    assert load_pack(own).has_examples and not caplog.text
    pack.save(tmp_path / "copy.pack")
    assert not load_pack(tmp_path / "copy.pack").has_examples and "examples=True" in caplog.text
    pack.save(own, examples=False)
    assert not load_pack(own).has_examples


def test_the_judge_of_a_run_loses_its_words_with_the_examples(pack_file, tmp_path):
    pack, judge = load_pack(pack_file), train_judge(STYLES, cased=True)
    pack._contents = replace(pack._contents, judge={"trained": asdict(judge)})
    pack.save(path := tmp_path / "shared.pack")
    found = open_judge(load_pack(path)._contents.judge, None).logits(STYLES["a"])
    assert (found.tolist(), words_in(path)) == (judge.logits(STYLES["a"]).tolist(), set())


def test_a_method_that_uses_examples_says_how_to_get_them(pack_file, tmp_path, caplog):
    load_pack(pack_file).save(tmp_path / "shared.pack", examples=False)
    pack = load_pack(tmp_path / "shared.pack")
    for method in ("few-shot", "knn", "sneuron+knn", "unrelated"):
        with pytest.raises(UserError, match=r"needs example sentences.*again with --examples"):
            pack.rewrite("gimme it", FORMAL, method)
    assert pack.rewrite("gimme it", FORMAL, **SHORT) and "--examples" not in caplog.text
    assert pack.rewrite("gimme it", FORMAL, "adaptive", **SHORT) and "--examples" in caplog.text
    assert "promotes" in command("neurons", tmp_path / "shared.pack")


@pytest.mark.parametrize("there", [False, True], ids=["a new folder", "an empty one"])
def test_a_datastore_is_private(model_folder, tmp_path, there):
    if there:
        (tmp_path / "store").mkdir()
    command("datastore", "--model", model_folder, "--out", tmp_path / "store", stdin="The ferry")
    assert mode(tmp_path / "store") == 0o700


def test_the_datastore_of_a_pack_never_has_a_name(pack_file, tmp_path, monkeypatch):
    """So no kill can leave it behind."""
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    seen, tune = [], build.tune

    def watched(*arguments, **options):
        seen.append([each for each in tmp_path.rglob("*") if each.is_file()])
        return tune(*arguments, **options)

    monkeypatch.setattr(build, "tune", watched)
    load_pack(pack_file).rewrite("gimme it", FORMAL, "knn", **SHORT)
    assert seen == [[]]


@pytest.mark.parametrize("there", [False, True], ids=["a new folder", "the user's own"])
def test_checkpoints_are_private(model_folder, pack_settings, tmp_path, there):
    folder = tmp_path if there else tmp_path / "work"
    tmp_path.chmod(0o755)
    options = {"checkpoints": folder, "adapter": 2, **pack_settings}
    with pytest.raises(UserError, match="no pairs to train toward"):
        stylesteer.learn(STYLES, model_folder, train=True, **options)
    pairs = [{"a": a, "b": b} for a, b in zip(*STYLES.values(), strict=True)]
    stylesteer.learn(STYLES, model_folder, pairs=pairs, **options)
    assert mode(folder) == (0o755 if there else 0o700)
    held = {(each.suffix or each.name, mode(each)) for each in folder.iterdir()}
    assert held == {("completions", 0o700), (".checkpoint", 0o600)}


@pytest.mark.parametrize("way", ["a hard link", "-", "/dev/stdin"])
def test_a_pack_is_not_written_over_its_examples(learning, tmp_path, way):
    out, before = tmp_path / "out.txt", (tmp_path / "a.txt").read_bytes()
    if way == "a hard link":
        out.hardlink_to(tmp_path / "a.txt")
    else:
        out.write_bytes(before)
        learning[1] = f"--style=a={way}"
    with out.open() as stdin:
        arguments = [sys.executable, "-m", "stylesteer", *learning, "--out", out]
        done = subprocess.run(arguments, stdin=stdin, capture_output=True, text=True)
    assert (done.returncode, out.read_bytes()) == (1, before) and "--out" in done.stderr
