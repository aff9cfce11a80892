"""How far apart two Yelp datastores put GPT-2's continuations: the figures of docs/results.md.

Settings are compared on validation prompts, and only the defaults meet the test prompts.
"""

import argparse
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from workload import ROOT, read_benchmark, texts_of

from stylesteer.base.storage import digest, read_frame, replacing, seed_for, write_frame
from stylesteer.base.versions import versioned
from stylesteer.engine.interventions import Mixture
from stylesteer.engine.loop import Engine
from stylesteer.engine.request import Request
from stylesteer.engine.rules.nucleus import Nucleus
from stylesteer.knnlm.judging import fluencies
from stylesteer.knnlm.pairs import NO_STORE
from stylesteer.knnlm.settings import PAPERS_WEIGHT
from stylesteer.models.hub import fetch
from stylesteer.models.language_model import load
from stylesteer.models.perplexity import perplexities
from stylesteer.report.knn.steering import measure
from stylesteer.scores.form import continuation_flaw
from stylesteer.scores.judge import PretrainedJudge
from stylesteer.scores.score import DEFAULT_MODELS
from stylesteer.scores.scorer import Scorer
from stylesteer.steering.datastore.build import build
from stylesteer.steering.datastore.contrast import StoreContrast
from stylesteer.steering.datastore.interpolation import Retrieval
from stylesteer.steering.datastore.settings import ContrastSettings, RetrievalSettings, Search
from stylesteer.steering.datastore.store import Datastore

MODEL = "openai-community/gpt2"
STYLES = ("negative", "positive")
STORED, PROMPT_WORDS, NEW_TOKENS = 2000, (2, 3), 14
PROMPTS = {"validation": 50, "test": 75}  # of each style and length
PUBLISHED, KIND = ROOT / "docs/results/continuations.parquet", "continuation scores"


class Trial:
    def __init__(self, data_dir: Path, folder: Path) -> None:
        self.folder, self.snapshot = folder, fetch(MODEL)
        self.model = load(self.snapshot, "fastest")
        benchmark, self.rows = read_benchmark("sentiment", data_dir)
        classifier = benchmark.classifier
        self.judge = PretrainedJudge(fetch(classifier.model), classifier.labels, "fastest")

    @cached_property
    def stores(self) -> dict[str, Datastore]:
        """As `stylesteer datastore` builds them."""
        identity = self.snapshot.identity
        for style in STYLES:
            if not (self.folder / style).exists():
                texts = texts_of(self.rows, "train", style)[:STORED]
                with replacing(self.folder / style) as out:
                    build(self.model, identity, texts, [], Search(), out)
        return {style: Datastore(self.folder / style, identity) for style in STYLES}

    @cached_property
    def prompts(self) -> pd.DataFrame:
        """No two are equal, so no test prompt was seen in validation."""
        rows = self.rows[self.rows["split"].isin(PROMPTS)]
        words = rows["text"].str.split()
        prompts = pd.concat(
            rows.assign(corpus=f"{count} words", input=words.str[:count].str.join(" "))[
                words.str.len() > count
            ]
            for count in PROMPT_WORDS
        ).rename(columns={"style": "source"})
        chosen = prompts[:0]
        for split, count in PROMPTS.items():
            new = prompts[(prompts["split"] == split) & ~prompts["input"].isin(chosen["input"])]
            new = new.drop_duplicates("input").groupby(["corpus", "source"]).head(count)
            chosen = pd.concat([chosen, new])
        return chosen[["split", "corpus", "source", "id", "input"]]

    def mixture(
        self, store: str, against: str, weight: float, contrast: ContrastSettings
    ) -> Mixture | None:
        if against == NO_STORE:  # A store does not differ from itself.
            same = self.stores[STYLES[0]]
            return StoreContrast.of(same, same, contrast.model_copy(update={"weight": 0}))
        if against:
            return StoreContrast.of(self.stores[store], self.stores[against], contrast)
        mixing = RetrievalSettings.model_validate({"lambda": weight})
        return Retrieval.of(self.stores[store], mixing) if weight else None

    def run(
        self, split: str, store: str, against: str, weight: float, contrast: ContrastSettings
    ) -> pd.DataFrame:
        """The scored continuations. They are kept in the folder, with their text."""
        model, rows = self.model, self.prompts[self.prompts["split"] == split]
        mixture = self.mixture(store, against, weight, contrast)
        name = digest([rows["input"].tolist(), NEW_TOKENS, mixture and mixture.digest])
        path = self.folder / f"{versioned(name, 'knn_continuations')}.parquet"
        if path.exists():
            return read_frame(path, KIND)[0]
        requests = [
            Request(
                (model.start_id, *model.tokenizer.encode(prompt)),
                NEW_TOKENS,
                retrieval=mixture,
                seed=seed_for(0, prompt),
            )
            for prompt in rows["input"]
        ]
        done = zip(requests, Engine(model).complete(requests, Nucleus()), strict=True)
        outputs = [model.new_text(request.prompt, each.tokens) for request, each in done]
        way = {"store": store, "against": against, "weight": weight}
        rows = rows.assign(backbone=MODEL, target="", **way, output=outputs)
        rows["flaw"] = [*map(continuation_flaw, rows["input"], outputs)]
        rows["judged"] = np.where(self.judge.probability(outputs, STYLES[0]) > 0.5, *STYLES)
        rows["perplexity"] = perplexities(model, (rows["input"] + rows["output"]).tolist())
        write_frame(path, KIND, rows, {})
        return rows


def ways(split: str, contrast: ContrastSettings) -> list[tuple[str, str, float]]:
    """The store, the store that it is set against, and lambda."""
    found = [(NO_STORE, "", 0.0), (*STYLES, contrast.weight), (*STYLES[::-1], contrast.weight)]
    if split == "test":
        found += [(NO_STORE, NO_STORE, 0.0), *((style, "", PAPERS_WEIGHT) for style in STYLES)]
    return found


def show(scores: pd.DataFrame) -> None:
    table = measure(scores, seed=0).drop(columns="backbone")
    print(table.round(2).to_string(index=False))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-dir", type=Path, default=Path("data"))
    parser.add_argument("--work-dir", type=Path, default=ROOT / "results/benchmark/continuations")
    parser.add_argument("--published", action="store_true", help="only show the committed scores")
    parser.add_argument(
        "--validate", nargs="*", metavar="KEY=VALUE", help="try settings of store contrast"
    )
    arguments = parser.parse_args()
    if arguments.published:
        show(read_frame(PUBLISHED, KIND)[0])
        return
    split = "test" if arguments.validate is None else "validation"
    pairs = (each.partition("=") for each in arguments.validate or ())
    values: dict[str, Any] = {key: float(value) for key, _, value in pairs}
    contrast = ContrastSettings.model_validate(values)
    trial = Trial(arguments.data_dir, arguments.work_dir)
    runs = (trial.run(split, *way, contrast) for way in ways(split, contrast))
    records = pd.concat(runs, ignore_index=True)
    records["fluency"] = fluencies(Scorer(fetch, fluency=DEFAULT_MODELS["fluency"]), records)
    for row in records[records["against"].isin(STYLES)].sample(50, random_state=0).itertuples():
        print(f"{row.store}: {row.input}|{row.output!r}")
    show(records)
    if split == "test":
        header = {"model": trial.snapshot.identity, "contrast": contrast.model_dump()}
        header["fluency"] = fetch(DEFAULT_MODELS["fluency"]).identity
        write_frame(PUBLISHED, KIND, records.drop(columns=["input", "output"]), header)


if __name__ == "__main__":
    main()
