"""Write a checkpoint's folder."""

import shutil
from copy import deepcopy
from pathlib import Path
from typing import Any

import torch
import transformers
from safetensors import SafetensorError

from stylesteer.base.errors import UserError
from stylesteer.base.storage import replacing
from stylesteer.models.language_model import LanguageModel
from stylesteer.packs.checkpoints.card import card
from stylesteer.packs.checkpoints.chat import save_tokenizer
from stylesteer.packs.checkpoints.weights import folded
from stylesteer.packs.contents import Contents
from stylesteer.packs.models import open_model
from stylesteer.rewriting.rewriter import Task

_MOST_TOKENS = 256


def opened_to_change(contents: Contents, model: Any, tokenizer: Any) -> LanguageModel:
    """The pack's model in float32. One that the caller loaded is copied."""
    opened = open_model(contents, model, tokenizer, "float32")
    if getattr(opened.network.config, "quantization_config", None):
        raise UserError(
            f"{opened.name} is quantised, so nothing can be folded into its weights. Learn the "
            "pack with the model that it was made from."
        )
    if model is None or isinstance(model, str | Path):
        return opened
    return LanguageModel(deepcopy(opened.network).float(), tokenizer, opened.name)


def write(
    contents: Contents, model: LanguageModel, task: Task, instruction: str, dtype: str, folder: Path
) -> None:
    """`model` is changed."""
    merged = bool(getattr(model.network, "peft_config", None))
    model = folded(model, task.mask, task.adapter)
    network = model.network.to(getattr(torch, dtype))
    if not all(each.isfinite().all() for each in network.parameters()):
        raise UserError(f"Some of the folded weights are too large for {dtype}.")
    prompt = task.prompt_for(model.tokenizer, instruction)
    shown = model.tokenizer.decode(prompt.encode("YOUR SENTENCE")[0])
    text = card(model, contents.models["model"], merged, task, shown)
    network.generation_config = _greedy(model)
    transformers.logging.disable_progress_bar()
    with replacing(folder) as made:
        try:
            network.save_pretrained(made)
        except SafetensorError as error:
            raise UserError(f"Could not write {folder}: {error}.") from None
        save_tokenizer(model, prompt, made)
        (made / "README.md").write_text(text, encoding="utf-8")
        # safetensors would hide them from a server that runs as another user.
        for weights in made.glob("*.safetensors"):
            shutil.copymode(made / "README.md", weights)


def _greedy(model: LanguageModel) -> transformers.GenerationConfig:
    """Without the base model's sampling and penalty. An answer has one line."""
    stops, pad = sorted(model.stop_ids), model.tokenizer.pad_token_id
    return transformers.GenerationConfig(
        do_sample=False,
        max_new_tokens=min(_MOST_TOKENS, model.context_length // 2),
        bos_token_id=model.tokenizer.bos_token_id,
        eos_token_id=[*stops, *sorted(model.tokens_with("\n") - model.stop_ids)],
        pad_token_id=model.tokenizer.eos_token_id if pad is None else pad,
    )
