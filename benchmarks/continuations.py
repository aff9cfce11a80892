"""How far apart two Yelp datastores put GPT-2's continuations: the figures of docs/results.md.

Settings are chosen on validation prompts, and only the chosen ones meet the test prompts.
"""

import argparse
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from torch import Tensor
from workload import read_benchmark, texts_of

from stylesteer.engine.loop import Engine
from stylesteer.engine.request import Request
from stylesteer.engine.rules.nucleus import Nucleus
from stylesteer.models.hub import fetch
from stylesteer.models.language_model import load
from stylesteer.models.perplexity import perplexities
from stylesteer.scores.form import continuation_flaw
from stylesteer.scores.judge import PretrainedJudge
from stylesteer.scores.significance import estimate
from stylesteer.steering.datastore.build import build
from stylesteer.steering.datastore.contrast import StoreContrast
from stylesteer.steering.datastore.interpolation import Retrieval
from stylesteer.steering.datastore.search import Neighbours
from stylesteer.steering.datastore.settings import ContrastSettings, RetrievalSettings, Search

STYLES = ("negative", "positive")
STORED, PROMPT_TOKENS, NEW_TOKENS, NUCLEUS = 2000, 3, 14, 0.9
MOST_PERPLEXITY = 2  # times the plain model's
# The distance at which a falling weight has dropped to 1/e: about twice the nearest key's median.
REACH = 10


@dataclass(frozen=True)
class Setting:
    rule: str  # plain, paper or contrast
    weight: float = 0
    strength: float = 0
    frequency: float = 0
    cutoff: float = 0
    falling: bool = False


PLAIN = Setting("plain")
CANDIDATES = [
    Setting("contrast", 0.15, 2, 0, 0.05),
    Setting("contrast", 0.15, 2, 1, 0.05),
    Setting("contrast", 0.15, 2, 2, 0.05),
    Setting("contrast", 0.1, 2, 2, 0.05),
    Setting("contrast", 0.15, 2, 2, 0.1),
    Setting("contrast", 0.25, 2, 2, 0.05, falling=True),
    Setting("contrast", 0.25, 2, 1, 0.05, falling=True),
    Setting("contrast", 0.25, 2, 1, 0.05),
    Setting("contrast", 0.15, 2, 1, 0.025),
]
COMPARED = [
    Setting("paper", 0.8),
    Setting("paper", 0.3),
    # The cutoff lowers perplexity by itself, with no steering.
    Setting("contrast", cutoff=ContrastSettings().cutoff),
]


class Falling(Retrieval):
    def weight_at(self, found: Neighbours) -> Tensor:
        return self.weight * (found.distances[:, :1] / -REACH).exp()


class Trial:
    def __init__(self, data_dir: Path, folder: Path) -> None:
        snapshot = fetch("openai-community/gpt2")
        self.model = load(snapshot, "fastest")
        benchmark, self.rows = read_benchmark("sentiment", data_dir)
        classifier = benchmark.classifier
        self.judge = PretrainedJudge(fetch(classifier.model), classifier.labels, "fastest")
        self.stores = {
            style: build(
                self.model,
                snapshot.identity,
                texts_of(self.rows, "train", style)[:STORED],
                texts_of(self.rows, "validation", style),
                Search(neighbours=256),
                folder / style,
            )[0]
            for style in STYLES
        }

    def steering(self, setting: Setting, style: str) -> Retrieval | StoreContrast | None:
        ours, other = (self.stores[each] for each in sorted(STYLES, key=style.__ne__))
        mixing = {"lambda": setting.weight}
        if setting.rule != "contrast":
            return Retrieval.of(ours, RetrievalSettings(**mixing)) if setting.weight else None
        keys = {key: getattr(setting, key) for key in ("strength", "frequency", "cutoff")}
        both = StoreContrast.of(ours, other, ContrastSettings(**mixing, **keys))
        if setting.falling:
            return replace(
                both, target=Falling(**vars(both.target)), other=Falling(**vars(both.other))
            )
        return both

    def run(self, setting: Setting, split: str) -> tuple[float, float]:
        """Prints a line, and returns the points apart and the geometric mean of perplexity."""
        model = self.model
        texts = [text for style in STYLES for text in texts_of(self.rows, split, style)]
        prompts = [model.tokenizer.encode(text)[:PROMPT_TOKENS] for text in texts]
        requests = [
            Request((model.start_id, *prompt), NEW_TOKENS, retrieval=steering, seed=number)
            for steering in (self.steering(setting, style) for style in STYLES)
            for number, prompt in enumerate(prompts)
        ]
        done = Engine(model).complete(requests, Nucleus(p=NUCLEUS))
        pairs = [
            (model.decode(request.prompt[1:]), model.new_text(request.prompt, each.tokens))
            for request, each in zip(requests, done, strict=True)
        ]
        positive = self.judge.probability([output for _, output in pairs], "positive") > 0.5
        flawed = np.array([bool(continuation_flaw(*pair)) for pair in pairs])
        hits = ((positive == np.repeat([False, True], len(texts))) & ~flawed).reshape(2, -1)
        apart = estimate({"prompts": 100.0 * hits.sum(0) - 100}, seed=0)
        perplexity = np.exp(np.nanmean(np.log(perplexities(model, [*map("".join, pairs)]))))
        print(
            f"{split}, {len(texts)} prompts, {setting}: {apart.value:.1f} [{apart.low:.1f}, "
            f"{apart.high:.1f}] points apart; hits {(100 * hits.mean(1)).round(1)}; "
            f"{flawed.mean():.1%} loop or are empty; perplexity {perplexity:.1f}",
            *(f"    {pair}" for pair in pairs[:: len(pairs) // 10]),
            sep="\n",
            flush=True,
        )
        return apart.value, perplexity


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-dir", type=Path, default=Path("data"))
    parser.add_argument("--only-validation", action="store_true")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        trial = Trial(arguments.data_dir, Path(folder))
        limit = MOST_PERPLEXITY * trial.run(PLAIN, "validation")[1]
        found = {setting: trial.run(setting, "validation") for setting in CANDIDATES}
        chosen = max(found, key=lambda setting: (found[setting][1] <= limit, found[setting][0]))
        print(f"Chosen: {chosen}")
        for setting in [] if arguments.only_validation else [PLAIN, *COMPARED, chosen]:
            trial.run(setting, "test")


if __name__ == "__main__":
    main()
