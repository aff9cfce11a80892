"""The ready-made pack of tones. It is learnt on first use, from model-written examples."""

import logging
from dataclasses import replace
from pathlib import Path
from typing import Any

import yaml

from stylesteer.base.storage import digest
from stylesteer.base.versions import __version__
from stylesteer.models.caching import cached_file
from stylesteer.packs import models
from stylesteer.packs.contents import Contents
from stylesteer.packs.learn import learn

log = logging.getLogger(__name__)

_DATA = Path(__file__).parents[1] / "data" / "tones"


def tones(model: Any, tokenizer: Any) -> Contents:
    """Cached for each model, unless the caller has loaded it and so may have changed it."""
    prompt = yaml.safe_load((_DATA / "prompt.yaml").read_bytes())
    names, *rows = (e.split("\t") for e in (_DATA / "examples.tsv").read_text("utf-8").splitlines())
    examples = {name: [row[place] for row in rows] for place, name in enumerate(names)}
    descriptions = prompt.pop("descriptions")

    def learnt() -> Contents:
        log.info("Learning the tones. This is done once for each model.")
        pack = learn(examples, model, tokenizer, descriptions=descriptions, opposite=False)
        return pack._contents

    if model is None or isinstance(model, str | Path):
        name = digest(models.named(str(model or models.default_model())))
        version = digest([__version__, examples, descriptions])
        with cached_file("tones", name, version, lambda out: learnt().write(out)) as path:
            contents = Contents.read(path)
    else:
        contents = learnt()
    return replace(contents, settings=contents.settings | prompt)
