"""What a table of the kNN-LM is a query over, and its signature."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path

import pandas as pd

from stylesteer.base.storage import Header, StrPath, digest, read_frame, read_header, read_json
from stylesteer.corpora.stored import Splits
from stylesteer.knnlm.survey import read_answers
from stylesteer.models.snapshots import read_snapshots
from stylesteer.pipeline.specs import TableSpec
from stylesteer.report.signature import caveats

FORMATS = {
    "corpora": "splits",
    "losses": "document losses",
    "retrieval": "retrieval scores",
    "continuations": "continuations",
    "judged": "continuation scores",
    "key": "survey key",
}


class KnnEvidence:
    def __init__(self, spec: TableSpec, files: Mapping[str, Sequence[StrPath]]) -> None:
        assert spec.knn
        self.spec, self.settings, self._files = spec, spec.knn, files
        self.pretraining, *corpora = spec.corpora
        self.corpora = {each.name: each for each in corpora}

    def frame(self, kind: str) -> pd.DataFrame:
        frames = (read_frame(path, FORMATS[kind])[0] for path in self._files[kind])
        return pd.concat(frames, ignore_index=True)

    def headers(self, kind: str) -> list[Header]:
        return [read_header(path, FORMATS[kind]) for path in self._files[kind]]

    @cached_property
    def splits(self) -> Splits:
        return Splits(self._files["corpora"])

    @cached_property
    def ratings(self) -> pd.DataFrame:
        """`earlier` marks those of continuations that the run has since replaced."""
        archive = Path(self._files["key"][0]).with_name("survey_keys")
        keys = [self.frame("key").assign(earlier=False)]
        keys += [
            read_frame(p, "survey key")[0].assign(earlier=True) for p in archive.glob("*.parquet")
        ]
        return read_answers(self._files["answers"], pd.concat(keys).drop_duplicates("item"))

    def signature(self) -> list[str]:
        snapshots = read_snapshots(self._files.get("bases", ()))
        fields = [
            f"{each.name} {each.model}@{snapshots[each.model].revision[:8]}"
            if each.model
            else f"{each.name} {each.layers} x ({each.width} + {each.style_width})"
            for each in self.settings.backbones
            if self.spec.target.needs
        ]
        counts = ", ".join(f"{split} {n}" for split, n in self.settings.documents)
        data = {each["benchmark"]: each["data"] for each in self.headers("corpora")}
        fields += [
            f"data {digest(data)[:12]}",
            f"n {counts}",
            f"seed {self.spec.seed}",
        ]
        notes = [f"Signature: {' | '.join(fields)}"]
        for path in self._files.get("judges", ()):
            stored = read_json(path, "judges")
            judges = (
                f"{name} {judge['accuracy']:.1f} "
                f"({judge['classifier']['name'] if 'classifier' in judge else 'trained'})"
                for name, judge in stored["judges"].items()
            )
            notes.append(
                f"The judges' accuracy on held-out text: {', '.join(judges)}. Perplexity is by "
                f"{stored['perplexity']['name']}."
            )
        return notes + caveats(self.spec.corpora, self.spec.left_out)
