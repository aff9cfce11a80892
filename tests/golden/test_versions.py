"""Each stage's results on tiny inputs, held beside its result version.

If a stage fails here, its results have changed. If that is meant, raise its number in
`base/versions.py` and run `make golden`. Otherwise users would mix old results with new ones.
"""

import json
import math
import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from runs import ROOT, snakemake
from safetensors.numpy import load_file

from stylesteer.base.storage import digest
from stylesteer.base.versions import VERSIONS
from stylesteer.corpora.benchmark import Cleaning
from stylesteer.knnlm.settings import Backbone, Continuations, Survey
from stylesteer.pipeline.plan import slug
from stylesteer.pipeline.publish import rebuild
from stylesteer.report.survey_pages import write_survey
from stylesteer.rewriting.settings import Generation
from stylesteer.steering.datastore.settings import Search

GOLDEN = Path(__file__).with_name("results.json")
FILES = {
    "splits": ["data/*/*"],
    "statistics": ["statistics/*/*"],
    "datastores": ["datastores/*/*/*/*/*.bin"],
    "adapters": ["adapters/*/*"],
    "neurons": ["neurons/*/*"],
    "tuning": ["tuning/*/*/*"],
    "outputs": ["outputs/*/*/*"],
    "traces": ["traces/*"],
    "judges": ["judges/*"],
    "scores": ["scores/*/*/*", "measures/*/*"],
    "packs": ["packs/*"],
    "tables": ["tables/table7.*", "tables/knn_table3.*", "stored/tables/*.md"],
    "knn_corpora": ["knn/data/*", "knn/vocabulary.json"],
    "knn_training": ["knn/pretrained/*/*.safetensors", "knn/finetuned/*/*.safetensors"],
    "knn_datastores": ["knn/datastores/*/*/*/*.bin"],
    "knn_evaluation": ["knn/losses/*", "knn/retrieval/*"],
    "knn_continuations": ["knn/continuations/*", "knn/curves/*"],
    "knn_scores": ["knn/scores.parquet", "knn/curve_scores.parquet"],
    "survey": ["stored/key.parquet"],
}
# Rules leave defaults out of their params, so a changed default needs a new version too.
DEFAULTS = {
    "splits": Cleaning(),
    "outputs": Generation(),
    "knn_training": Backbone(name="any"),
    "knn_datastores": Search(),
    "knn_continuations": Continuations(),
}
# CPUs differ in the last bits, which now and then changes a token. So these stages are compared by
# the row, and this many rows may differ: fewer than any one method has.
SPARE_ROWS = {"outputs": 3, "scores": 6, "knn_continuations": 3, "knn_scores": 3}
# Of a sum. With and without vector instructions, sums differed by at most 1e-5. The fitting of a
# judge may also take a step more or fewer.
TOLERANCE = dict.fromkeys(VERSIONS, 2e-5) | dict.fromkeys([*SPARE_ROWS, "judges", "packs"], 2e-4)
OF_THIS_MACHINE = {"model", "made_with", "name", "revision"}


@pytest.fixture(scope="module")
def results(copy_of_a_run, tiny_config, model_folder):
    folder = copy_of_a_run()
    # An index would find other neighbours on another CPU.
    knn = tiny_config["knn"] | {"search": {"neighbours": 64, "exact_below": 10**6}}
    config = tiny_config | {"knn": knn, "plugins": [str(ROOT / "tests/true_pairs.py")]}
    names = [f"adapters/{slug(model_folder)}/all.safetensors", "packs/formality.pack"]
    names += ["knn/curve_scores.parquet", "knn/retrieval/scratch.parquet"]
    snakemake(folder, config, *(f"results/tiny/{name}" for name in names))

    results = folder / "results/tiny"
    rebuild(ROOT / "tests/stored/version1/published", results / "stored")
    records = pd.read_parquet(results / "knn/continuations/scratch.parquet")
    records["output"] = [f"text {number}" for number in range(len(records))]
    words = {"politeness": {"polite": "polite", "impolite": "impolite"}}
    places = results / "stored/pages", results / "stored/key.parquet"
    write_survey(records, Survey(), words, False, 0, *places)
    return results


def leaves(value):
    if isinstance(value, dict):
        value = [each for key, each in value.items() if key not in OF_THIS_MACHINE]
    if isinstance(value, list | tuple | np.ndarray):
        return [leaf for each in value for leaf in leaves(each)]
    return [value]


def summary(value):
    """A hash of all but its floats, and a sum of those in which their order counts."""
    floats, others = [], []
    for leaf in leaves(value):
        (floats if isinstance(leaf, float | np.floating) else others).append(leaf)
    sizes = np.log1p(np.abs(np.nan_to_num(np.array(floats, float), nan=1)))
    return f"{digest([*map(str, others)])[:6]} {sizes @ (1 + np.arange(len(sizes)) % 3):.6g}"


def parts(path, by_row):
    if path.suffix == ".parquet":
        rows = pd.read_parquet(path).to_dict("records")
        return rows if by_row else [rows]
    if path.suffix in (".safetensors", ".pack"):
        return [[array for _, array in sorted(load_file(path).items())]]
    if path.suffix == ".bin":
        return [np.fromfile(path, {"keys": "<f2", "values": "<i4", "styles": "<f4"}[path.stem])]
    return [json.loads(path.read_bytes()) if path.suffix == ".json" else path.read_text()]


def alike(then, now, stage):
    (hash_then, sum_then), (hash_now, sum_now) = then.split(), now.split()
    return hash_then == hash_now and math.isclose(
        float(sum_then), float(sum_now), rel_tol=TOLERANCE[stage]
    )


def kept(then, now):
    """Whether every default of `then` is still the same. New keys do not matter."""
    if isinstance(then, dict):
        return all(kept(value, now.get(key)) for key, value in then.items())
    return then == now


@pytest.mark.parametrize("stage", VERSIONS)
def test_results_change_only_together_with_their_version(results, stage):
    paths = [path for pattern in FILES[stage] for path in sorted(results.glob(pattern))]
    found = [summary(part) for path in paths for part in parts(path, stage in SPARE_ROWS)]
    defaults = DEFAULTS[stage].model_dump(mode="json") if stage in DEFAULTS else {}
    assert found

    golden = json.loads(GOLDEN.read_bytes())
    if (
        os.environ.get("STYLESTEER_RECORD")
        and golden.get(stage, {}).get("version") != VERSIONS[stage]
    ):
        golden[stage] = {"version": VERSIONS[stage], "defaults": defaults, "results": found}
        lines = (f"{json.dumps(name)}: {json.dumps(each)}" for name, each in golden.items())
        GOLDEN.write_text("{\n" + ",\n".join(lines) + "\n}\n")
    then = golden[stage]
    assert then["version"] == VERSIONS[stage], "Record the new version's results: make golden"
    advice = f"The results of '{stage}' have changed. Raise its version, and run: make golden"
    assert len(then["results"]) == len(found) and kept(then["defaults"], defaults), advice
    moved = [pair for pair in zip(then["results"], found, strict=True) if not alike(*pair, stage)]
    assert len(moved) <= SPARE_ROWS.get(stage, 0), f"{advice}\n{moved}"
