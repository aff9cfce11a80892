"""A causal language model with its tokenizer, and uniform access to its parts."""

import logging
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

import torch
import transformers
from safetensors import SafetensorError
from torch import Tensor, nn

from stylesteer.base.errors import UserError
from stylesteer.models import adapters, quantised
from stylesteer.models.converting import to_int8
from stylesteer.models.families import family_of, shape_of
from stylesteer.models.hub import Snapshot, read_config
from stylesteer.models.int8 import Int8Linear
from stylesteer.models.precision import default_device, resolve_dtype

log = logging.getLogger(__name__)

# Tokens and their style values, [rows, tokens] each, to [rows, tokens, hidden size].
Embed = Callable[[Tensor, Tensor], Tensor]

_COMPUTING_TYPES = (torch.float64, torch.float32, torch.bfloat16, torch.float16)


class LanguageModel:
    def __init__(self, network: Any, tokenizer: Any, name: str, embed: Embed | None = None) -> None:
        """`embed` replaces the embedding layer of a model that takes a style value."""
        self.embed, network = embed, adapters.unwrapped(network, name)
        config = network.config.to_dict()
        self.family = family = family_of(config, name)
        self.network, self.tokenizer, self.name = network, tokenizer, name
        self._tokens_with: dict[str, frozenset[int]] = {}
        self.shape = shape_of(config, name)
        self.config = network.config.get_text_config()
        self.decoder = getattr(network.base_model, "language_model", network.base_model)
        self.blocks: list[nn.Module] = list(self.decoder.get_submodule(family.blocks))
        self.activations = [block.get_submodule(family.activation) for block in self.blocks]
        self.ffn_outputs = [block.get_submodule(family.ffn_output) for block in self.blocks]
        self.norm: nn.Module = self.decoder.get_submodule(family.norm)
        self.head: nn.Linear = network.get_output_embeddings()
        if not isinstance(getattr(self.head, "weight", None), Tensor):
            raise UserError(
                f"{name} has no plain output layer: it is missing, or quantised too. Use a causal "
                "language model whose output layer is not quantised."
            )

    @property
    def device(self) -> torch.device:
        """Where token ids go in."""
        return self.network.get_input_embeddings().weight.device

    @property
    def devices(self) -> list[torch.device]:
        """Of each block. A hook on the first block of a device gets its input before it moves."""
        return [next(block.parameters()).device for block in self.blocks]

    @property
    def dtype(self) -> torch.dtype:
        """What it computes in. Quantised weights are stored in a narrower type."""
        stored = self.head.weight.dtype
        return stored if stored in _COMPUTING_TYPES else next(self.norm.parameters()).dtype

    @property
    def is_int8(self) -> bool:
        """Whether its linear layers are in int8. The rest then computes in float32."""
        return isinstance(getattr(self.head, "base_layer", self.head), Int8Linear)

    @property
    def precision(self) -> str:
        return "int8" if self.is_int8 else str(self.dtype).removeprefix("torch.")

    @property
    def tied(self) -> bool:
        if self.is_int8:
            return bool(getattr(self.network.config, "tie_word_embeddings", False))
        return self.head.weight is self.network.get_input_embeddings().weight

    @property
    def context_length(self) -> int:
        rope = getattr(self.config, "rope_parameters", None) or {}
        # Past this, LongRoPE rescales by the batch's longest row, so rows would affect each other.
        if rope.get("rope_type") == "longrope":
            return rope["original_max_position_embeddings"]
        return self.config.max_position_embeddings

    @property
    def start_id(self) -> int:
        """What to put before a text, so that its first token is predicted too."""
        start = self.tokenizer.bos_token_id
        return self.tokenizer.eos_token_id if start is None else start

    @cached_property
    def stop_ids(self) -> frozenset[int]:
        """Every id that ends a text. Llama 3 has two, and only one is its tokenizer's."""
        ids: set[int] = set()
        for source in (self.network.generation_config, self.config, self.tokenizer):
            value = getattr(source, "eos_token_id", None)
            ids.update([value] if isinstance(value, int) else value or [])
        return frozenset(ids)

    @cached_property
    def token_texts(self) -> list[str]:
        return [self.tokenizer.decode(token) for token in range(len(self.tokenizer))]

    def tokens_with(self, characters: str) -> frozenset[int]:
        """The tokens whose text has any of these characters."""
        if characters not in self._tokens_with:
            wanted, texts = set(characters), enumerate(self.token_texts)
            self._tokens_with[characters] = frozenset(n for n, text in texts if wanted & set(text))
        return self._tokens_with[characters]

    def has_word(self, word: str) -> bool:
        """Whether a word is common enough to have a token of its own."""
        return f" {word}" in self._ids or f" {word.capitalize()}" in self._ids

    def first_tokens(self, word: str) -> list[int]:
        """The longest tokens that start a word: with or without a space, and a capital."""
        forms = (space + form for space in ("", " ") for form in (word, word.capitalize()))
        starts = ((form[:end] for end in range(len(form), 0, -1)) for form in forms)
        found = (next(filter(self._ids.__contains__, each), " ") for each in starts)
        return [self._ids[each] for each in found if each != " "]

    @cached_property
    def _ids(self) -> dict[str, int]:
        return {text: token for token, text in enumerate(self.token_texts)}

    def normed(self, hidden: Tensor) -> Tensor:
        """Apply the final norm, keeping the device: a tied head may be on another than the norm."""
        return self.norm(hidden).to(hidden.device)

    @property
    def logit_divisor(self) -> float:
        """Granite divides the head's output by a constant."""
        return self.config.logits_scaling if self.config.model_type == "granite" else 1

    def scaled(self, logits: Tensor) -> Tensor:
        return logits if self.logit_divisor == 1 else logits / self.logit_divisor

    def cap(self, logits: Tensor) -> Tensor:
        """All that the model does to the head's output: Gemma 2 squashes it."""
        logits = self.scaled(logits)
        limit = getattr(self.config, "final_logit_softcapping", None)
        return torch.tanh(logits / limit) * limit if limit else logits

    def decode(self, ids: list[int]) -> str:
        kept = [token for token in ids if token not in self.stop_ids]
        return self.tokenizer.decode(
            kept, skip_special_tokens=True, clean_up_tokenization_spaces=False
        )

    def new_text(self, prompt: Sequence[int], tokens: list[int]) -> str:
        """SentencePiece drops the space that starts a text, so decode after the prompt."""
        before, whole = self.decode([*prompt]), self.decode([*prompt, *tokens])
        return whole[len(before) :] if whole.startswith(before) else self.decode(tokens)


@contextmanager
def loading(snapshot: Snapshot) -> Iterator[str]:
    """Yield a model's folder, and name it if its files do not load."""
    transformers.logging.disable_progress_bar()
    folder, start = snapshot.folder(), time.monotonic()
    try:
        yield folder
        log.info("Loaded %s in %.2f s.", snapshot.name, time.monotonic() - start)
    except UnpicklingError:
        raise UserError(
            f"The .bin weights of {snapshot.name} in {folder} are damaged, or hold more than "
            "tensors and were not run. Use a copy in safetensors."
        ) from None
    except (OSError, EOFError, RuntimeError, ValueError, SafetensorError) as error:
        raise UserError(
            f"Could not load {snapshot.name} from {folder} ({' '.join(str(error).split())}). "
            "If a file is damaged, get a new copy of it."
        ) from None


def load_pretrained(kind: Any, snapshot: Snapshot, **options: Any) -> tuple[Any, Any]:
    """The network, of one of transformers' Auto classes, and its tokenizer."""
    if base := snapshot.base():
        network, tokenizer = load_pretrained(kind, base, **options)
        with loading(snapshot) as folder:
            own = (
                _tokenizer(folder) if Path(folder, "tokenizer_config.json").exists() else tokenizer
            )
            tokens = len(own) if len(own) > len(tokenizer) else 0
            return adapters.attached(network, folder, snapshot.name, tokens).eval(), own
    options |= {"trust_remote_code": False, "weights_only": True, "output_loading_info": True}
    with loading(snapshot) as folder:
        with quantised.explained(read_config(folder), snapshot.name):
            network, report = kind.from_pretrained(folder, **options)
        # transformers would fill missing weights with random numbers.
        if missing := sorted(report["missing_keys"]):
            raise ValueError(f"its weights lack {', '.join(missing[:3])}")
        return network.eval(), _tokenizer(folder)


def _tokenizer(folder: str) -> Any:
    return transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)


def load(snapshot: Snapshot, dtype: str = "auto") -> LanguageModel:
    """Load on the CPU or MPS, or spread over as many of the visible GPUs as there are. int8 is
    always on the CPU."""
    config = read_config((snapshot.base() or snapshot).folder())
    kind = getattr(transformers, family_of(config, snapshot.name).loader)
    if config.get("quantization_config"):
        if dtype == "int8":
            raise UserError(f"{snapshot.name} is already quantised. Give another dtype than int8.")
        dtype = "auto" if dtype == "fastest" else dtype
    if (dtype := resolve_dtype(dtype)) == "int8":
        network, tokenizer = load_pretrained(kind, snapshot, dtype="auto")
        with loading(snapshot):
            to_int8(network, snapshot.revision)
        return LanguageModel(network, tokenizer, snapshot.name)
    device_map = {"cuda": "auto", "mps": "mps", "cpu": None}[default_device()]
    network, tokenizer = load_pretrained(
        kind, snapshot, dtype=getattr(torch, dtype), device_map=device_map
    )
    if any(parameter.is_meta for parameter in network.parameters()):
        raise UserError(f"{snapshot.name} does not fit the visible GPUs. Give the job more GPUs.")
    return LanguageModel(network, tokenizer, snapshot.name)
