"""Score anyone's outputs with the judges and scorers of a finished run, offline."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd
import yaml

from stylesteer.base.errors import UserError
from stylesteer.base.settings import unknown
from stylesteer.base.storage import StrPath, read_json
from stylesteer.models.snapshots import read_snapshots
from stylesteer.pipeline.judges import open_standard
from stylesteer.scores.metrics import means
from stylesteer.scores.scorer import Scorer


def score_texts(
    run: StrPath, benchmark: str, target: str, sources: Sequence[str], outputs: Sequence[str]
) -> dict[str, float]:
    folder = Path(run)
    paths = sorted(folder.glob("judges/*.json"), key=lambda path: path.stat().st_mtime)
    judges = {k: v for path in paths for k, v in read_json(path, "judges")["judges"].items()}
    snapshots = read_snapshots(folder.glob("models/*.json"))
    if not judges or not (folder / "config.yaml").is_file():
        raise UserError(f"{folder} has no judges. Build table2 there first.")
    scorers = yaml.safe_load((folder / "config.yaml").read_bytes())["scorers"]
    if scorers["similarity"] not in snapshots:
        raise UserError(f"{folder} has no similarity model. Build table2 there first.")
    if benchmark not in judges:
        raise UserError(unknown("benchmark", benchmark, judges))
    standard = open_standard(judges[benchmark], snapshots)
    if target not in standard.ceilings:
        raise UserError(unknown("style", target, standard.ceilings))
    scorer = Scorer(snapshots[scorers["similarity"]], snapshots[scorers["perplexity"]])
    records = pd.DataFrame({"input": sources, "output": outputs, "stop": "eos", "target": target})
    return means(scorer.score(records, standard))
