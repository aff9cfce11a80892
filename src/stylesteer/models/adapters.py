"""PEFT adapters. They stay beside the weights that they change, so no rounding loses any of one."""

from pathlib import Path
from typing import Any

from stylesteer.base.errors import UserError

# These need PEFT's own forward pass, which the engine does not run, or code of their choosing.
_OUTSIDE_THE_LAYERS = ("ADAPTION_PROMPT", "POLY", "XLORA")
_OPTIONS = ("alora_invocation_tokens", "megatron_config")


def attached(network: Any, folder: str, name: str) -> Any:
    """`network`, with the adapter in `folder` inside its layers."""
    from peft import PeftConfig, PeftModel

    # PEFT would look for them on the Hub.
    if not any(Path(folder).glob("adapter_model.*")):
        raise UserError(f"The adapter {name} lacks its weights, adapter_model.safetensors.")
    try:
        config = PeftConfig.from_pretrained(folder)
    except (KeyError, TypeError) as error:
        raise UserError(f"PEFT does not know the adapter_config.json of {name}: {error}") from None
    _check(config, name)
    wrapper = PeftModel.from_pretrained(
        network, folder, config=config, torch_device="cpu", strict_adapter_check="error"
    )
    return wrapper.get_base_model()


def unwrapped(network: Any, name: str) -> Any:
    """The transformers model within a `PeftModel`, which holds the adapter's layers."""
    if not hasattr(network, "get_base_model"):
        return network
    for config in network.peft_config.values():
        _check(config, name)
    return network.get_base_model()


def strengths(network: Any) -> list[float]:
    """How much each adapter in use adds to each layer, which its weights do not say."""
    return [
        float(module.scaling[adapter])
        for module in network.modules()
        if isinstance(getattr(module, "scaling", None), dict) and not module.disable_adapters
        for adapter in module.active_adapters
        if adapter in module.scaling
    ]


def _check(config: Any, name: str) -> None:
    kind = getattr(config.peft_type, "value", config.peft_type)
    options = [option for option in _OPTIONS if getattr(config, option, None)]
    if config.is_prompt_learning or kind in _OUTSIDE_THE_LAYERS or options:
        raise UserError(
            f"{name} has an adapter of an unsupported kind ({', '.join([kind, *options])}). Use "
            "one that only changes the model's layers, as plain LoRA does."
        )
