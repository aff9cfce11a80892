"""`stylesteer neurons`."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from stylesteer.base.errors import UserError
from stylesteer.base.plugins import load_plugins
from stylesteer.cli import options
from stylesteer.files.claiming import claimed, is_one_of
from stylesteer.packs.loading import load_pack
from stylesteer.packs.settings import HOW_TO_GET_EXAMPLES
from stylesteer.steering.neurons.masks import write_masks


def neurons(
    pack: options.Pack,
    *,
    top: Annotated[
        int | None,
        Option(
            min=1,
            help="How many neurons to list for each style. The default is 10, or all of them "
            "with --json.",
        ),
    ] = None,
    masks: Annotated[
        Path | None,
        Option(metavar="FILE", help="Also save which neurons belong to each style, in this file."),
    ] = None,
    ranking: Annotated[
        str,
        Option(
            metavar="NAME",
            help="How neurons are picked: sneuron by their activity, or attribution by their "
            "effect, in a pack that was learnt with --fit attribution.",
        ),
    ] = "sneuron",
    model: options.MovedModel = None,
    plugins: options.Plugins = None,
    as_json: Annotated[
        bool, Option("--json", help="Print one JSON object for each neuron.")
    ] = False,
) -> None:
    """List the neurons that are specific to each style.

    Each comes with the tokens that it makes more likely. If the pack was learnt with --examples,
    it also comes with the words that activate it most.
    """
    load_plugins(plugins or ())
    styles = load_pack(pack, model)
    if masks:
        if is_one_of(masks, [pack]):
            raise UserError(f"--masks {masks} is the pack. Name another file.")
        with claimed(masks):
            write_masks(masks, styles.masks(ranking), {"model": styles._contents.models["model"]})
    found = styles.neurons(ranking)
    for style in styles.styles:
        own = [each for each in found if each["style"] == style]
        if not as_json:
            print(f"{style}: {len(own)} neurons")
        for each in own[: top or (None if as_json else 10)]:
            print(json.dumps(each, ensure_ascii=False) if as_json else "\n".join(_lines(each)))
    if not styles.has_examples:
        lacking = "The words that excite each neuron are not listed, as this pack has no examples."
        print(lacking, HOW_TO_GET_EXAMPLES, file=sys.stderr)


def _lines(neuron: dict[str, Any]) -> Iterator[str]:
    yield f"  Layer {neuron['layer']}, neuron {neuron['index']}"
    for style, rate in neuron["firing_rate"].items():
        yield f"    in {style}: mean {neuron['mean'][style]:.2f}, fires on {rate:.0%} of tokens"
    yield f"    promotes {', '.join(map(repr, neuron['promotes']))}"
    for each in neuron["contexts"]:
        context = f"{each['before']}[{each['word']}]{each['after']}"
        yield f"    excited by {context!r}"
