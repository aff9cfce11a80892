"""`stylesteer.learn`. Bad arguments are refused before a model loads."""

import logging
import stat
from collections.abc import Iterable, Mapping
from functools import cache, partial
from pathlib import Path
from typing import Any

from stylesteer.base.errors import UserError
from stylesteer.base.languages import language_of
from stylesteer.base.plugins import load_plugins
from stylesteer.base.settings import check_known, parse
from stylesteer.base.storage import StrPath
from stylesteer.models.families import family_of
from stylesteer.models.hub import fetch, read_config
from stylesteer.models.loaded import Models
from stylesteer.models.sizes import parameters
from stylesteer.packs import models
from stylesteer.packs.examples import divide, read_pairs
from stylesteer.packs.pack import StylePack
from stylesteer.packs.settings import LearnSettings
from stylesteer.rewriting.selector import check_chooser
from stylesteer.rewriting.style_model import artefact_kinds

log = logging.getLogger(__name__)

_SMALL = 0.1  # billions of parameters, below which int8 saves next to no time


def learn(
    styles: Mapping[str, Iterable[str]],
    model: Any = None,
    tokenizer: Any = None,
    *,
    descriptions: Mapping[str, str] | None = None,
    train: bool = False,
    pairs: Iterable[Mapping[str, str]] | None = None,
    checkpoints: StrPath | None = None,
    **settings: Any,
) -> StylePack:
    """Learn styles from examples of each, which need not be parallel. For one style alone, the
    model writes a second, `neutral`.

    `model` is a Hub id, a folder, or a loaded transformers model with its `tokenizer`, which is
    left as it was found. `descriptions` word a style for the prompt. `settings` are as for `--set`.

    `train` also fits an adapter toward each style. So does `pairs`, on your own pairs: each is a
    dict with one text in two or more styles. With a folder for `checkpoints`, the same call goes on
    from where training was interrupted. `fit=["attribution"]` also learns what that method needs.
    """
    load_plugins()
    chosen, examples = parse(LearnSettings, settings, "Settings"), divide(styles)
    optional = [name for name, kind in artefact_kinds().items() if kind.gradients]
    check_known("artefact", chosen.fit, optional, "fit")
    language = language_of(each.steering for each in examples.values())
    chosen = models.in_language(chosen, language)
    for key in ("selector", "checker"):
        scorers = [chosen.similarity, chosen.nli, chosen.sts, chosen.fluency]
        check_chooser(key, getattr(chosen, key), scorers, "Settings")
    check_known("style", descriptions or (), examples, "Descriptions")
    if pairs is not None and len(examples) == 1:
        raise UserError("Pairs need two styles. Give examples of both.")
    rows = None if pairs is None else read_pairs(pairs, [*examples])
    if train and not rows:
        rows = []  # The model writes its own.

    named = model is None or isinstance(model, str | Path)
    name = str(model or models.default_model()) if named else None
    given = None if name else models.wrap(model, tokenizer)
    config = given.network.config.to_dict() if given else read_config(str(name))
    family_of(config, str(name))  # before its weights are downloaded
    size = parameters(config, str(name)) / 1e9
    dtype = chosen.dtype or ("fastest" if named and size >= _SMALL else "auto")
    chosen = chosen.model_copy(update={"dtype": dtype})

    from stylesteer.models.language_model import load
    from stylesteer.packs.fitting import learn_contents
    from stylesteer.packs.forecast import forecast

    log.info("%s", forecast(name, size, [*examples.values()], chosen, rows is not None))
    snapshot = fetch(name) if name else None
    opened = load(snapshot, dtype) if snapshot else given
    assert opened
    loaded = Models(
        models.identity(snapshot) if snapshot else models.loaded_identity(opened),
        lambda: opened,
        cache(partial(fetch, chosen.selector)),
        cache(lambda: fetch(chosen.checker) if chosen.checker else None),
        snapshot,
    )
    folder = Path(checkpoints) if checkpoints else None
    if folder and rows is not None:
        folder.mkdir(stat.S_IRWXU, parents=True, exist_ok=True)
    contents = learn_contents(examples, descriptions or {}, loaded, chosen, language, rows, folder)
    pack = StylePack(contents, model, tokenizer)
    pack._models = {dtype: loaded}
    return pack
