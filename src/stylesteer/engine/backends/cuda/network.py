"""One pass of a Llama-shaped model, in nine launches a layer."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

from stylesteer.engine.adapters import factors_of
from stylesteer.engine.backends.cuda.coverage import projections
from stylesteer.engine.backends.cuda.kernels.attention import Attention
from stylesteer.engine.backends.cuda.kernels.product import Product
from stylesteer.engine.backends.cuda.kernels.stream import add_norm, gate
from stylesteer.engine.backends.cuda.kernels.table import PLACE, TOKEN
from stylesteer.engine.interventions import Lora
from stylesteer.engine.sizing import key_width
from stylesteer.models.language_model import LanguageModel


class Network:
    """All that it holds is allocated here, so that a graph may keep the addresses."""

    def __init__(
        self,
        model: LanguageModel,
        places: int,
        positions: int,
        masks: int,
        vectors: int,
        taps: Sequence[nn.Module],
        adapter: Lora | None,
    ) -> None:
        self._model, self._taps, factors = model, taps, factors_of(model, adapter)
        self._embeddings = weight = model.network.get_input_embeddings().weight
        layers, width = model.shape.layers, model.shape.ffn_width
        self.gains = weight.new_ones(layers, masks, width)
        self.vectors = weight.new_zeros(layers, vectors, max(width, weight.shape[1]))
        self.texts = weight.new_zeros(places, dtype=torch.int64)  # the token at each place
        size = model.decoder.layers[0].self_attn.head_dim
        cache = weight.new_empty(layers, 2, places, key_width(model) // size, size)
        angles, growth = _by_position(model, min(positions, model.context_length))
        self._layers = [
            (
                block,
                _attention(block.self_attn, cache[n], angles, growth),
                [Product(each, factors) for each in projections(block)],
                self.gains[n],
                self.vectors[n],
            )
            for n, block in enumerate(model.decoder.layers)
        ]
        granite = model.config.model_type == "granite"
        self._embedding_scale = model.config.embedding_multiplier if granite else 1
        self._share = model.config.residual_multiplier if granite else 1

    def __call__(self, table: Tensor, count: int) -> Tensor:
        """The states of the table's first `count` tokens. The host reads nothing of the table."""
        tokens, share = table[:, TOKEN.value], self._share
        self.texts.index_copy_(0, table[:, PLACE.value], tokens)
        stream, delta = self._embeddings.index_select(0, tokens), None
        if self._embedding_scale != 1:
            stream *= self._embedding_scale
        states = stream.new_empty(count, 1 + len(self._taps), stream.shape[1])

        def tap(module: nn.Module, hidden: Tensor) -> None:
            for column, each in enumerate(self._taps, 1):
                if each is module:
                    states[:, column] = hidden[:count]

        for block, attend, (qkv, out, gate_up, down), gains, vectors in self._layers:
            stream, normed = add_norm(block.input_layernorm, stream, delta, share, table, vectors)
            tap(block, stream)
            delta = out(attend(qkv(normed), table))
            stream, normed = add_norm(block.post_attention_layernorm, stream, delta, share)
            tap(block.mlp, normed)
            delta = down(gate(gate_up(normed), table, gains, vectors))
        assert delta is not None
        states[:, 0] = add_norm(self._model.norm, stream[:count], delta[:count], share)[1]
        return states


def _by_position(model: LanguageModel, count: int) -> tuple[tuple[Tensor, Tensor], Tensor]:
    """The model's own rotations, with any scaling of them; and how Ministral 3's queries grow."""
    positions, rope = torch.arange(count, device=model.device), model.config.rope_parameters
    growth = torch.ones(count, device=model.device, dtype=torch.float32)
    cos, sin = (e[0].chunk(2, -1)[0] for e in model.decoder.rotary_emb(growth, positions[None]))
    if model.config.model_type == "ministral3":
        spans = positions // rope["original_max_position_embeddings"]
        growth += rope["llama_4_scaling_beta"] * spans.log1p()
    return (cos.contiguous(), sin.contiguous()), growth


def _attention(
    module: Any, cache: Tensor, angles: tuple[Tensor, Tensor], growth: Tensor
) -> Attention:
    # These families have one window for all their layers. Llama and Granite ignore the key.
    everywhere = module.config.model_type in ("mistral", "ministral3", "phi3")
    return Attention(
        cache[0],
        cache[1],
        growth * module.scaling,
        angles if getattr(module, "use_rope", True) else None,
        (module.q_norm, module.k_norm) if hasattr(module, "q_norm") else None,
        getattr(module.config if everywhere else module, "sliding_window", None),
    )
