"""The model of a pack: which one by default, and whether a given one is it."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from stylesteer.base.errors import UserError
from stylesteer.base.language_names import ENGLISH
from stylesteer.base.storage import Header
from stylesteer.models.families import shape_of
from stylesteer.models.hub import Snapshot, fetch, read_config
from stylesteer.packs.contents import Contents
from stylesteer.packs.settings import LearnSettings
from stylesteer.rewriting.checks.reasons import DEFAULT_CHECKER
from stylesteer.rewriting.selector import MULTILINGUAL_ENCODER

if TYPE_CHECKING:
    from stylesteer.models.language_model import LanguageModel

log = logging.getLogger(__name__)


def default_model() -> str:
    from stylesteer.models.precision import resolve_dtype

    # In float32 the larger one takes 7 GB, and several seconds a sentence.
    size = "360M" if resolve_dtype("fastest") == "float32" else "1.7B"
    return f"HuggingFaceTB/SmolLM2-{size}-Instruct"


def in_language(settings: LearnSettings, language: str) -> LearnSettings:
    """Outside English, multilingual models or none take the places that the user left open."""
    if language == ENGLISH:
        return settings
    from stylesteer.scores.scorer import MULTILINGUAL  # It imports pandas, which is slow.

    usual = MULTILINGUAL | {"selector": MULTILINGUAL_ENCODER, "checker": ""}
    open_places = usual.keys() - settings.model_fields_set
    return settings.model_copy(update={key: usual[key] for key in open_places})


def find_checker(given: Header) -> Snapshot | None:
    """None if it cannot be fetched for a pack that was made without it, which so works offline."""
    if not given["name"]:  # Its language has none.
        return None
    try:
        return pinned(given)
    except UserError as error:
        if given["name"] != DEFAULT_CHECKER or given["revision"]:
            raise
        problem = "the model that checks meaning is not available"
        log.warning("Warning: %s, so only simple rules check the rewrites. %s", problem, error)
        return None


def identity(snapshot: Snapshot) -> Header:
    """A folder is named in full, since the pack will be used from elsewhere."""
    return snapshot.identity | ({"name": snapshot.folder()} if Path(snapshot.name).is_dir() else {})


def named(model: str) -> Header:
    """The identity of a model that is not needed yet, so one from the Hub is not downloaded."""
    is_folder = model and Path(model).is_dir()
    return identity(fetch(model)) if is_folder else {"name": model, "revision": None}


def pinned(made_with: Header) -> Snapshot:
    name = made_with["name"]
    if Path(name).is_absolute() and not Path(name).is_dir():
        raise UserError(f"The pack was made with the model in {name}, which is not there.")
    return fetch(name, made_with["revision"])


def wrap(network: Any, tokenizer: Any) -> "LanguageModel":
    from stylesteer.models.language_model import LanguageModel

    if tokenizer is None:
        raise UserError("A loaded model needs its tokenizer: pass tokenizer= as well.")
    name = network.name_or_path or "the given model"
    if any(parameter.is_meta for parameter in network.parameters()):
        raise UserError(f"Some weights of {name} are offloaded. Load it where all of them fit.")
    return LanguageModel(network, tokenizer, name)


def loaded_identity(model: "LanguageModel") -> Header:
    """For a model that the caller loaded. One with an adapter reports its base model's name."""
    name = str(Path(model.name).resolve()) if Path(model.name).is_dir() else model.name
    found = {"name": name, "revision": getattr(model.network.config, "_commit_hash", None)}
    return found | ({"adapted": True} if getattr(model.network, "peft_config", None) else {})


def open_model(contents: Contents, model: Any, tokenizer: Any, dtype: str) -> "LanguageModel":
    """`model` is None for the pack's own, a name or folder, or a loaded network."""
    if model is None and contents.models["model"].get("adapted"):
        raise UserError(
            f"The pack was learnt with an adapter on {contents.models['model']['name']}. Give "
            "that adapter's folder as the model, or in Python the loaded model."
        )
    if model is None or isinstance(model, str | Path):
        if model is not None and shape_of(read_config(str(model)), str(model)) != contents.shape:
            raise _wrong_model(contents, str(model))
        own = model is None or str(model) == contents.models["model"]["name"]
        snapshot = pinned(contents.models["model"]) if own else fetch(str(model))

        from stylesteer.models.language_model import load

        opened = load(snapshot, dtype)
    else:
        opened = wrap(model, tokenizer)

    from stylesteer.models.sketch import same_weights, sample_weights, sketch

    found, expected = sample_weights(opened), contents.weights
    # The tolerance lets through the same weights in another precision.
    alike = found.shape == expected.shape and np.allclose(found, expected, rtol=0.01, atol=1e-5)
    if not (alike and (contents.sketch is None or same_weights(contents.sketch, sketch(opened)))):
        raise _wrong_model(contents, opened.name)
    return opened


@contextmanager
def evaluating(model: "LanguageModel") -> Iterator[None]:
    """Switch dropout off, and leave each module as it was found."""
    training = [module for module in model.network.modules() if module.training]
    model.network.eval()
    try:
        yield
    finally:
        for module in training:
            module.training = True


def _wrong_model(contents: Contents, name: str) -> UserError:
    made_with = contents.models["model"]
    adapter = " with an adapter" if made_with.get("adapted") else ""
    return UserError(
        f"The pack was learnt with another model, {made_with['name']}{adapter}, than "
        f"{name} now is. Use that model, or learn the pack again."
    )
