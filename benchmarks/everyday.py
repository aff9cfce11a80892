"""Rewrite everyday casual texts with a new pack's defaults, and time that against `adaptive`.

The texts in everyday/ are model-written. Change the checks and methods on development.txt, and
keep held-out.txt for reporting. Whether a rewrite keeps its meaning is for a reader to say.
"""

import argparse
from pathlib import Path

import pandas as pd
from measure import timed

import stylesteer
from stylesteer.corpora.files import SAMPLE_DIR

_TEXTS = Path(__file__).with_name("everyday")
_SMALLER = "HuggingFaceTB/SmolLM2-360M-Instruct"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", choices=["development", "held-out"])
    parser.add_argument("--strength", type=float, nargs="+", default=[0.5])
    parser.add_argument("--speed", action="store_true", help="also time the 360M model in float32")
    arguments = parser.parse_args()

    texts = (_TEXTS / f"{arguments.texts}.txt").read_text("utf-8").splitlines()
    sample = pd.read_csv(SAMPLE_DIR / "formality.tsv", sep="\t", quoting=3)
    styles = {name: sample[name].tolist() for name in ("informal", "formal")}
    pack, seconds = timed(lambda: stylesteer.learn(styles))
    print(f"{pack} Learnt in {seconds:.0f} s.")
    for strength in arguments.strength:
        results, seconds = timed(lambda s=strength: pack.rewrite(texts, "formal", strength=s))
        for each in results:
            print(each.input, each.output, each.flag, sep="\t")
        rewritten = sum(each.output != each.input and not each.flag for each in results)
        scores = pack.score(texts, results, "formal")
        print(
            f"Strength {strength}: {rewritten} of {len(texts)} rewritten with no flag, in "
            f"{seconds:.0f} s. Accuracy {scores['accuracy']:.0f}, meaning {scores['meaning']:.0f}.",
            flush=True,
        )
    if arguments.speed:
        smaller = stylesteer.learn(styles, _SMALLER, dtype="float32")
        _, theirs = timed(lambda: smaller.rewrite(texts, "formal", "adaptive", entailment=False))
        print(f"`adaptive` with the 360M model in float32 took {theirs / seconds:.2f}x as long.")


if __name__ == "__main__":
    main()
