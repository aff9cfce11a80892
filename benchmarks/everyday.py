"""Rewrite everyday texts with a new pack's defaults: casual to formal, or complaints to praise.

The texts in everyday/ are model-written. Change the checks and methods on the development texts,
and keep the held-out ones for reporting. Only a reader can say if a rewrite keeps its meaning.
"""

import argparse
from functools import partial
from pathlib import Path

import pandas as pd
from measure import timed

import stylesteer
from stylesteer.corpora.files import SAMPLE_DIR

_TEXTS = Path(__file__).with_name("everyday")
_SMALLER = "HuggingFaceTB/SmolLM2-360M-Instruct"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", choices=sorted(each.stem for each in _TEXTS.iterdir()))
    parser.add_argument("--model", help="instead of the default one")
    parser.add_argument("--strength", type=float, nargs="+", default=[0.5])
    parser.add_argument("--speed", action="store_true", help="also time the 360M model in float32")
    arguments = parser.parse_args()

    texts = (_TEXTS / f"{arguments.texts}.txt").read_text("utf-8").splitlines()
    is_opinion = arguments.texts.startswith("complaints")
    name, to = ("sentiment", "positive") if is_opinion else ("formality", "formal")
    styles = pd.read_csv(SAMPLE_DIR / f"{name}.tsv", sep="\t", quoting=3).to_dict("list")
    pack, seconds = timed(lambda: stylesteer.learn(styles, arguments.model))
    print(f"{pack} Learnt in {seconds:.0f} s.")
    runs = {"The plain prompt": {"method": "prompt"}}
    runs |= {f"Strength {each}": {"strength": each} for each in arguments.strength}
    for title, settings in runs.items():
        results, seconds = timed(partial(pack.rewrite, texts, to, **settings))
        for each in results if "strength" in settings else ():
            print(each.input, each.output, each.flag, sep="\t")
        rewritten = sum(each.output != each.input and not each.flag for each in results)
        scores = pack.score(texts, results, to)
        shown = (f"{key} {scores[key]:.0f}" for key in ("accuracy", "meaning", "faithful"))
        print(
            f"{title}: {rewritten} of {len(texts)} rewritten with no flag, in {seconds:.0f} s; "
            f"{', '.join(shown)}.",
            flush=True,
        )
    if arguments.speed:
        smaller = stylesteer.learn(styles, _SMALLER, dtype="float32")
        _, theirs = timed(lambda: smaller.rewrite(texts, to, "adaptive", entailment=False))
        print(f"`adaptive` with the 360M model in float32 took {theirs / seconds:.2f}x as long.")


if __name__ == "__main__":
    main()
