import json

import pandas as pd
import pytest
from runs import contents

from stylesteer.base.errors import UserError
from stylesteer.base.storage import read_frame
from stylesteer.pipeline.publish import export, rebuild


@pytest.fixture(scope="module")
def run(copy_of_a_run):
    run = copy_of_a_run() / "results/tiny"
    export(run, run.parent / "copy")
    return run


def test_tables_from_the_copy_alone_equal_the_runs(run, tmp_path):
    kept = ("controls", "claims", "table8", "knn_claims", "knn_curve", "knn_table3")
    for name in set(contents(run.parent / "copy/tables")):
        if name.stem not in kept:
            (run.parent / "copy/tables" / name).unlink()
    rebuild(run.parent / "copy", tmp_path)
    rebuilt = contents(tmp_path / "tables")
    assert len(rebuilt) == len(kept) * 3
    assert rebuilt.items() <= contents(run / "tables").items()


def test_the_copy_holds_no_sentence_and_no_table_that_needs_one(run, tmp_path):
    export(run, tmp_path)
    assert not {"table5", "table9", "knn_generations"} & {p.stem for p in tmp_path.glob("tables/*")}
    held = [path.read_text() for path in tmp_path.rglob("*.json")]
    held += [pd.read_parquet(path).to_json() for path in tmp_path.rglob("*.parquet")]
    texts = [read_frame(path, "splits")[0]["text"] for path in run.glob("**/data/**/*.parquet")]
    everything = "".join(held)
    assert not [text for text in pd.concat(texts) if json.dumps(text)[1:-1] in everything]
    assert '"joint"' in everything and '"vocabulary"' not in everything


def test_runs_with_other_settings_are_not_mixed(run, tmp_path):
    table = json.loads((run.parent / "copy/tables/claims.json").read_text())
    table["spec"]["settings"] = "other"
    (tmp_path / "tables").mkdir()
    (tmp_path / "tables/claims.json").write_text(json.dumps(table))
    with pytest.raises(UserError, match="other settings"):
        export(run, tmp_path)
