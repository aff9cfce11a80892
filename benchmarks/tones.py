"""Rewrite everyday texts in each ready-made tone, and print a table for a reader to label.

The texts in tones/ are model-written. Change the pack on the development texts, and keep the
held-out ones for reporting.
"""

import argparse
from pathlib import Path

import stylesteer

_TEXTS = Path(__file__).with_name("tones")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", choices=["development", "held-out"])
    parser.add_argument("--model", help="instead of the default one")
    arguments = parser.parse_args()

    texts = (_TEXTS / f"{arguments.texts}.txt").read_text("utf-8").splitlines()
    pack = stylesteer.load_pack("tones", arguments.model)
    print("tone", "input", "output", "flag", sep="\t")
    for tone in pack.styles:
        for each in pack.rewrite(texts, tone):
            print(tone, each.input, each.output, each.flag, sep="\t", flush=True)


if __name__ == "__main__":
    main()
