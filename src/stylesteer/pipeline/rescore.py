"""Score anyone's outputs with the judges and scorers of a finished run, offline."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import pandas as pd
import yaml

from stylesteer.base.errors import UserError
from stylesteer.base.language_names import ENGLISH
from stylesteer.base.plugins import load_plugins
from stylesteer.base.settings import check_known
from stylesteer.base.storage import StrPath, read_json
from stylesteer.models.hub import Snapshot, fetch
from stylesteer.models.snapshots import read_snapshots
from stylesteer.scores.scorer import MULTILINGUAL, Scorer, available_models
from stylesteer.scores.standard import further_scores
from stylesteer.scores.summary import means


def score_texts(
    run: StrPath, benchmark: str, target: str, sources: Sequence[str], outputs: Sequence[str]
) -> dict[str, float]:
    folder = Path(run)
    paths = sorted(folder.glob("judges/*.json"), key=lambda path: path.stat().st_mtime)
    judges = {k: v for path in paths for k, v in read_json(path, "judges")["judges"].items()}
    snapshots = read_snapshots(folder.glob("models/*.json"))
    if not judges or not (folder / "config.yaml").is_file():
        raise UserError(f"{folder} has no judges. Build table2 there first.")
    check_known("benchmark", [benchmark], judges)
    config = yaml.safe_load((folder / "config.yaml").read_bytes())
    scorers = config["scorers"]
    if (language := judges[benchmark].get("language", ENGLISH)) != ENGLISH:
        scorers = MULTILINGUAL | config.get("languages", {}).get(language, {})
    if scorers["similarity"] not in snapshots:
        raise UserError(f"{folder} has no similarity model. Build table2 there first.")
    check_known("style", [target], judges[benchmark]["ceilings"])
    records = pd.DataFrame({"input": sources, "output": outputs, "target": target})
    load_plugins()

    @cache
    def snapshot(name: str) -> Snapshot:
        return snapshots.get(name) or fetch(name)

    others = available_models(scorers, snapshot)
    scorer = Scorer(snapshot, scorers["similarity"], scorers["perplexity"], judges, **others)
    scored = scorer.score_texts(records.assign(stop="eos", flagged=False), benchmark)
    return means(scored, further_scores())
