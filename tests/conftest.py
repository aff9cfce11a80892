from pathlib import Path

import pytest
import tiny

import stylesteer


@pytest.fixture(scope="session")
def model_folder(tmp_path_factory):
    return tiny.save_model(tmp_path_factory.mktemp("model"))


@pytest.fixture(scope="session")
def encoder_folder(tmp_path_factory):
    return tiny.save_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="session")
def selector_folder(tmp_path_factory):
    return tiny.save_encoder(tmp_path_factory.mktemp("selector"), seed=1)


@pytest.fixture(scope="session")
def length_metric():
    return {
        "name": "length",
        "path": str(Path(__file__).with_name("length_ratio.py")),
        "key": "ratio",
    }


@pytest.fixture(scope="session")
def tiny_config(model_folder, encoder_folder, selector_folder):
    """A whole run that takes little more than its processes' start-up."""
    training = {"optimizer": "adam", "learning_rate": 0.003, "epochs": 1}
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
        "generation": {"instruction": "Be {target}."},
        "scorers": {"similarity": encoder_folder, "perplexity": model_folder, "content": ["chrf"]},
        "selector": selector_folder,
        "jobs": {"split_by": "run"},
    }


@pytest.fixture(scope="session")
def pack_settings(model_folder, encoder_folder, selector_folder):
    return {"selector": selector_folder, "similarity": encoder_folder, "perplexity": model_folder}


@pytest.fixture(scope="session")
def pack_file(tmp_path_factory, model_folder, pack_settings):
    styles = {"casual": tiny.sentences(side=0), "Très formel": tiny.sentences(side=1)}
    path = tmp_path_factory.mktemp("pack") / "office.pack"
    stylesteer.learn(styles, model_folder, statistics=20, **pack_settings).save(path)
    return path
