"""PEFT adapters. They are never merged into the weights, since rounding would lose part of them."""

from pathlib import Path
from typing import Any

import torch

from stylesteer.base.errors import UserError

# These need PEFT's own forward pass, which the engine skips, or import code that they name.
_OUTSIDE_THE_LAYERS = ("ADAPTION_PROMPT", "POLY", "XLORA")
_OPTIONS = ("alora_invocation_tokens", "megatron_config")


def attached(network: Any, folder: str, name: str, tokens: int) -> Any:
    """`network`, with the adapter in `folder` inside its layers. `tokens` is the size of the
    adapter's tokenizer if that gained tokens, and else 0."""
    from peft import PeftConfig, PeftModel, load_peft_weights

    # Checked first, since PEFT would look for missing weights on the Hub.
    if not any(Path(folder).glob("adapter_model.*")):
        raise UserError(f"The adapter {name} lacks its weights, adapter_model.safetensors.")
    try:
        config = PeftConfig.from_pretrained(folder)
    except (KeyError, TypeError) as error:
        raise UserError(f"PEFT does not know the adapter_config.json of {name}: {error}") from None
    _check(config, name)
    _resize_embeddings(network, load_peft_weights(folder, device="cpu"), tokens)
    options: dict[str, Any] = {"torch_device": "cpu", "strict_adapter_check": "ignore"}
    wrapper = PeftModel.from_pretrained(network, folder, config=config, **options)
    # Only this call tells which keys were amiss. PEFT's own check would refuse the spare copies
    # that it saves of resized embeddings.
    found = wrapper.load_adapter(folder, "default", **options)
    unexpected = [key for key in found.unexpected_keys if ".modules_to_save." not in key]
    for kind, keys in (("missing", found.missing_keys), ("unexpected", unexpected)):
        if keys:
            raise ValueError(f"{kind} adapter keys: {', '.join(keys[:3])}")
    return wrapper.get_base_model()


def unwrapped(network: Any, name: str) -> Any:
    """The transformers model within a `PeftModel`, which holds the adapter's layers."""
    if not hasattr(network, "get_base_model"):
        return network
    for config in network.peft_config.values():
        _check(config, name)
    return network.get_base_model()


def strengths(network: Any) -> list[float]:
    """The scale of each active adapter in each layer. It is not part of the weights."""
    return [
        float(module.scaling[adapter])
        for module in network.modules()
        if isinstance(getattr(module, "scaling", None), dict) and not module.disable_adapters
        for adapter in module.active_adapters
        if adapter in module.scaling
    ]


@torch.no_grad()
def _resize_embeddings(network: Any, saved: dict[str, torch.Tensor], tokens: int) -> None:
    """To the size that the adapter saved them in, which may be padded, or else to hold `tokens`."""
    layers = network.get_input_embeddings(), network.get_output_embeddings()
    places = tuple(
        f"base_model.model.{n}." for n, each in network.named_modules() if each in layers
    )
    whole = (key for key in saved if key.endswith(".weight") and ".lora_" not in key)
    before = len(layers[0].weight)
    rows = next((len(saved[key]) for key in whole if key.startswith(places)), max(before, tokens))
    if rows != before:
        network.resize_token_embeddings(rows, mean_resizing=False)
        # New rows are random. Those that the adapter does not fill must be the same at each load.
        for layer in filter(
            None, (network.get_input_embeddings(), network.get_output_embeddings())
        ):
            layer.weight[before:] = layer.weight[:before].mean(0, dtype=torch.float32)


def _check(config: Any, name: str) -> None:
    kind = getattr(config.peft_type, "value", config.peft_type)
    options = [option for option in _OPTIONS if getattr(config, option, None)]
    if config.is_prompt_learning or kind in _OUTSIDE_THE_LAYERS or options:
        raise UserError(
            f"{name} has an adapter of an unsupported kind ({', '.join([kind, *options])}). Use "
            "one that only changes the model's layers, as plain LoRA does."
        )
