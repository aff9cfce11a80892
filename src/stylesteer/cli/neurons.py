"""`stylesteer neurons`."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from stylesteer.base.errors import UserError
from stylesteer.cli.options import Pack
from stylesteer.files.claiming import claimed
from stylesteer.rewriting.packs.pack import load_pack
from stylesteer.steering.neurons.masks import write_masks


def neurons(
    pack: Pack,
    *,
    top: Annotated[
        int | None,
        typer.Option(
            min=1,
            help="How many neurons to list for each style. The default is 10, or all of them "
            "with --json.",
        ),
    ] = None,
    masks: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Also save which neurons belong to each style, in this file."
        ),
    ] = None,
    model: Annotated[
        str | None, typer.Option(help="Where the pack's language model is now, if it has moved.")
    ] = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print one JSON object for each neuron.")
    ] = False,
) -> None:
    """List the neurons that are specific to each style.

    Each comes with the words that activate it most, and the tokens that it makes more likely.
    """
    styles = load_pack(pack, model)
    if masks:
        if masks.resolve() == pack.resolve():
            raise UserError(f"--masks {masks} is the pack. Name another file.")
        with claimed(masks):
            write_masks(masks, styles.masks(), {"model": styles._contents.models["model"]})
    found = styles.neurons()
    for style in styles.styles:
        own = [each for each in found if each["style"] == style]
        if not as_json:
            print(f"{style}: {len(own)} neurons")
        for each in own[: top or (None if as_json else 10)]:
            print(json.dumps(each, ensure_ascii=False) if as_json else _shown(each))


def _shown(neuron: dict[str, Any]) -> str:
    levels = (
        f"{style}: mean {mean:.2f}, fires on {neuron['firing_rate'][style]:.0%} of tokens"
        for style, mean in neuron["mean"].items()
    )
    contexts = (f"{e['before']}[{e['word']}]{e['after']}" for e in neuron["contexts"])
    lines = [
        f"  Layer {neuron['layer']}, neuron {neuron['index']}",
        *(f"    in {each}" for each in levels),
        f"    promotes {', '.join(map(repr, neuron['promotes']))}",
        *(f"    excited by {each!r}" for each in contexts),
    ]
    return "\n".join(lines)
