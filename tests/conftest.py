import os
import shutil
import sys
from pathlib import Path

import huggingface_hub.constants
import hypothesis
import interpreter  # noqa: F401
import pytest
import tiny
import torch
from filelock import FileLock
from runs import ROOT, snakemake

import stylesteer

# Tests run side by side, and tiny models gain nothing from threads.
torch.set_num_threads(1)
hypothesis.settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=[hypothesis.HealthCheck.too_slow],
)
hypothesis.settings.load_profile("seeded")
collect_ignore = [] if sys.platform == "linux" else ["gpu"]  # Triton is for Linux alone.


def pytest_configure(config):
    # The int8 weights of tiny models stay out of the real cache, in subprocesses too.
    cache = os.environ.setdefault("HF_ASSETS_CACHE", str(ROOT / ".pytest_cache/assets"))
    huggingface_hub.constants.HF_ASSETS_CACHE = cache
    config.addinivalue_line("markers", "slow: left to `make test-slow`, to keep `make test` quick")
    config.addinivalue_line("markers", "gpu: outside tests/gpu, but for `make test-gpu` too")


def pytest_collection_modifyitems(items):
    for item in items:
        if {"copy_of_a_run", "estimate"} & {*item.fixturenames}:
            item.add_marker("slow")


@pytest.fixture(scope="session")
def once(tmp_path_factory):
    """Fill a folder once for all of pytest's processes."""
    base = tmp_path_factory.getbasetemp()
    shared = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base

    def once(name, fill):
        with FileLock(shared / f"{name}.lock"):
            if not (shared / f"{name}.done").exists():
                (shared / name).mkdir(exist_ok=True)
                fill(shared / name)
                (shared / f"{name}.done").touch()
        return str(shared / name)

    return once


@pytest.fixture(scope="session")
def model_folder(once):
    return once("model", tiny.save_model)


@pytest.fixture(scope="session")
def encoder_folder(once):
    return once("encoder", tiny.save_encoder)


@pytest.fixture(scope="session")
def selector_folder(once):
    return once("selector", lambda folder: tiny.save_encoder(folder, seed=1))


@pytest.fixture(scope="session")
def checker_folder(once):
    return once("checker", lambda folder: tiny.save_encoder(folder, ["entailment", "other"], 1))


@pytest.fixture(scope="session")
def scorers(once, model_folder, encoder_folder):
    labels = ["contradiction", "entailment", "neutral"]
    return {
        "similarity": encoder_folder,
        "perplexity": model_folder,
        "nli": once("nli", lambda folder: tiny.save_encoder(folder, labels)),
        "sts": once("sts", lambda folder: tiny.save_encoder(folder, ["LABEL_0"])),
        "fluency": once("fluency", tiny.save_masked_model),
    }


@pytest.fixture(scope="session")
def copy_of_a_run(once, tiny_config, tmp_path_factory):
    """Makes a folder in which the default target has been built with `tiny_config`."""
    finished = once("finished", lambda folder: snakemake(folder, tiny_config))
    return lambda: shutil.copytree(finished, tmp_path_factory.mktemp("run"), dirs_exist_ok=True)


@pytest.fixture(scope="session")
def length_metric():
    return {
        "name": "length",
        "path": str(Path(__file__).with_name("length_ratio.py")),
        "key": "ratio",
    }


@pytest.fixture(scope="session")
def tiny_config(model_folder, scorers, selector_folder, checker_folder):
    """A whole run that takes little more than its processes' start-up."""
    training = {"optimizer": "adam", "learning_rate": 0.003, "epochs": 1, "batch_tokens": 512}
    schedule = {"pretraining": training, "finetuning": training}
    sizes = {"layers": 1, "width": 16, "style_width": 4, "heads": 2, "ffn_width": 16}
    return {
        "knn": {
            "pretraining": "sample/general",
            "corpora": ["sample/politeness"],
            "backbones": [{"name": "scratch", **sizes, "cutoffs": [50, 100], **schedule}],
            "documents": {"pretraining": 20, "train": 100, "validation": 4, "test": 4},
            "continuations": {"prompts": 2, "new_tokens": 5},
        },
        "run": "tiny",
        "models": [model_folder],
        "benchmarks": ["sample/formality", "sample/sentiment"],
        "sentences": {"statistics": 8, "datastore": 8, "validation": 2, "test": 3},
        "tuning": {"k": [20, 60]},
        "generation": {"instruction": "Be {target}.", "dtype": "float32"},
        "scorers": scorers | {"content": ["chrf"], "dtype": "float32"},
        "selector": selector_folder,
        "checker": checker_folder,
        "jobs": {"split_by": "run"},
    }


@pytest.fixture(scope="session")
def pack_settings(scorers, selector_folder, checker_folder):
    return {"selector": selector_folder, "checker": checker_folder, **scorers}


@pytest.fixture(scope="session")
def pack_file(tmp_path_factory, model_folder, pack_settings):
    styles = {"casual": tiny.sentences(side=0), "Très formel": tiny.sentences(side=1)}
    path = tmp_path_factory.mktemp("pack") / "office.pack"
    stylesteer.learn(styles, model_folder, statistics=20, **pack_settings).save(path, examples=True)
    return path
