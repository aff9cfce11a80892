"""Language models that take a document's scalar style, on either backbone."""

import math
from functools import partial
from typing import Any

import torch
import transformers
from tokenizers import Tokenizer, models, pre_tokenizers
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, embedding, linear, pad

from stylesteer.base.errors import UserError
from stylesteer.knnlm.settings import Backbone
from stylesteer.knnlm.vocabulary import END, UNKNOWN
from stylesteer.models.language_model import LanguageModel


class StyleNetwork(nn.Module):
    """`style` is None in the baseline architecture."""

    def __init__(self, causal: Any, tokenizer: Any, name: str, style: nn.Linear | None) -> None:
        super().__init__()
        self.causal, self.style = causal, style
        self.model = LanguageModel(causal, tokenizer, name, embed=self.embed)

    def embed(self, tokens: Tensor, styles: Tensor) -> Tensor:
        """[rows, tokens] each -> [rows, tokens, hidden size]."""
        raise NotImplementedError

    def loss(self, hidden: Tensor, targets: Tensor) -> Tensor:
        raise NotImplementedError

    def forward(self, tokens: Tensor, styles: Tensor) -> Tensor:
        """The summed loss of [rows, tokens], padded on the right with -1, with a style a row."""
        inputs, targets = tokens[:, :-1].clamp_min(0), tokens[:, 1:]
        embedded = self.embed(inputs, styles[:, None].expand_as(inputs))
        hidden = self.model.decoder(inputs_embeds=embedded, use_cache=False).last_hidden_state
        return self.loss(hidden[targets >= 0], targets[targets >= 0])

    def trained(self) -> dict[str, Tensor]:
        """The weights that training changes, and so all that has to be stored."""
        return {name: each for name, each in self.named_parameters() if each.requires_grad}


class AdaptedNetwork(StyleNetwork):
    """Our adaptation. A pretrained model's width is fixed, so the style is added instead of being
    concatenated, by a map that starts at zero.

    Little of what is added to the embeddings gets through the frozen blocks. With `style_blocks`,
    each of the top blocks has a vector of its own added to its input instead.
    """

    def __init__(self, base: LanguageModel, backbone: Backbone, styled: bool) -> None:
        entries = base.blocks[-backbone.style_blocks :] if backbone.style_blocks and styled else []
        width = base.config.hidden_size * max(1, len(entries))
        style = nn.Linear(1, width, bias=False) if styled else None
        super().__init__(base.network, base.tokenizer, base.name, style)
        if self.style:
            nn.init.zeros_(self.style.weight)
        self.causal.requires_grad_(False)
        blocks = base.blocks if backbone.blocks == "all" else base.blocks[-backbone.blocks :]
        for module in [*blocks, base.norm]:
            module.requires_grad_(True)
        self._entries, self._styles = len(entries), torch.zeros(0)
        for place, block in enumerate(entries):
            block.register_forward_pre_hook(partial(self._add_style, place))

    def embed(self, tokens: Tensor, styles: Tensor) -> Tensor:
        embedded = self.causal.get_input_embeddings()(tokens)
        if not self.style or self._entries:
            self._styles = styles[..., None]  # for the blocks of the pass that this begins
            return embedded
        return embedded + self.style(styles[..., None])

    def _add_style(self, place: int, block: nn.Module, inputs: tuple[Any, ...]) -> tuple[Any, ...]:
        assert self.style
        hidden, vector = inputs[0], self.style.weight.view(self._entries, -1)[place]
        # The stream grows from block to block, and one learning rate has to serve them all.
        size = hidden.detach().square().mean(-1, keepdim=True).sqrt()
        return hidden + self._styles * size * vector, *inputs[1:]

    def loss(self, hidden: Tensor, targets: Tensor) -> Tensor:
        logits = self.model.cap(self.model.head(hidden).float())
        return cross_entropy(logits, targets, reduction="sum")


class WordTable(nn.Module):
    """A layer whose logits are float32 even when its product is in 16 bits. torch's adaptive
    softmax cannot mix precisions, and a sum over many words needs the 32 bits."""

    def __init__(self, weight: Tensor) -> None:
        super().__init__()
        self.weight = weight

    def forward(self, hidden: Tensor) -> Tensor:
        if not torch.is_autocast_enabled(hidden.device.type):
            return linear(hidden, self.weight)
        # Tensor cores reach their rate only with sizes that are multiples of 8.
        words = len(self.weight)
        return linear(hidden, pad(self.weight, (0, 0, 0, -words % 8)))[:, :words].float()


class AdaptiveWords(nn.Module):
    """Adaptive input and softmax (Baevski and Auli 2019), with their weights tied."""

    def __init__(self, words: int, hidden: int, backbone: Backbone) -> None:
        super().__init__()
        width, cutoffs = backbone.width, backbone.cutoffs
        self.in_features = hidden
        self.project = nn.Linear(hidden, width, bias=False) if hidden != width else nn.Identity()
        inside = [cutoff for cutoff in cutoffs if cutoff < words] or [words - 1]
        self.softmax = nn.AdaptiveLogSoftmaxWithLoss(width, words, inside, div_value=4)
        self._bands: list[Any] = list(self.softmax.tail)
        for table in [self.softmax.head, *(band[1] for band in self._bands)]:
            nn.init.normal_(table.weight, std=table.in_features**-0.5)
        self.softmax.add_module("head", WordTable(self.softmax.head.weight))
        for band in self._bands:
            band[1] = WordTable(band[1].weight)
        # Hooks, since further layers would rename the stored weights.
        self.dropout = nn.Dropout(backbone.dropout.softmax)
        for layer in [self.softmax, *(band[1] for band in self._bands)]:
            layer.register_forward_pre_hook(lambda _, given: (self.dropout(given[0]), *given[1:]))

    @property
    def weight(self) -> Tensor:
        return self.softmax.head.weight

    def embed(self, tokens: Tensor) -> Tensor:
        starts = self.softmax.cutoffs
        embedded = embedding(tokens.clamp_max(starts[0] - 1), self.weight)
        for (projection, table), start, end in zip(self._bands, starts, starts[1:], strict=False):
            # Even with no word of this band: devices wait for a gradient of every weight.
            inside = (tokens >= start) & (tokens < end)
            rare = embedding(tokens[inside] - start, table.weight) @ projection.weight
            embedded[inside] = rare.to(embedded.dtype)
        return embedded * math.sqrt(embedded.shape[-1])

    def forward(self, hidden: Tensor) -> Tensor:
        """Log probabilities, which serve the engine as logits."""
        flat = self.softmax.log_prob(self.project(hidden).flatten(0, -2))
        return flat.unflatten(0, hidden.shape[:-1])

    def loss(self, hidden: Tensor, targets: Tensor) -> Tensor:
        # The softmax adds up the loss in its input's type.
        return -self.softmax(self.project(hidden).float(), targets).output.sum()


class PaperNetwork(StyleNetwork):
    """Pre-norm ReLU blocks over word embeddings, with the style concatenated once, at the input.

    transformers' GPT-2 supplies the blocks, so that the engine runs this like any other model.
    """

    def __init__(self, backbone: Backbone, vocabulary: list[str], styled: bool) -> None:
        if len(vocabulary) < 3:
            raise UserError("No word of the kNN corpora occurs three times. Add documents.")
        hidden = backbone.width + styled * backbone.style_width
        config = transformers.GPT2Config(
            vocab_size=1,
            n_positions=backbone.context,
            n_embd=hidden,
            n_layer=backbone.layers,
            n_head=backbone.heads,
            n_inner=backbone.ffn_width,
            activation_function="relu",
            embd_pdrop=backbone.dropout.residual,
            resid_pdrop=backbone.dropout.residual,
            attn_pdrop=backbone.dropout.attention,
            bos_token_id=0,
            eos_token_id=0,
            tie_word_embeddings=False,
        )
        causal: Any = transformers.GPT2LMHeadModel(config)
        for block in causal.transformer.h:
            block.mlp.act = nn.Sequential(block.mlp.act, nn.Dropout(backbone.dropout.relu))
        causal.lm_head = AdaptiveWords(len(vocabulary), hidden, backbone)
        causal.transformer.wte.requires_grad_(False)
        positions = causal.transformer.wpe.requires_grad_(False).weight.zero_()
        positions[:, : backbone.width] = _sinusoids(backbone.context, backbone.width)
        style = nn.Linear(1, backbone.style_width, bias=False) if styled else None
        super().__init__(causal, _word_tokenizer(vocabulary), backbone.name, style)

    def embed(self, tokens: Tensor, styles: Tensor) -> Tensor:
        words = self.causal.lm_head.embed(tokens)
        return torch.cat([words, self.style(styles[..., None])], -1) if self.style else words

    def loss(self, hidden: Tensor, targets: Tensor) -> Tensor:
        # Only a GPU multiplies in 16 bits here, where float32 would be 16 times as slow.
        with torch.autocast("cpu", enabled=False):
            return self.causal.lm_head.loss(hidden.float(), targets)


def _sinusoids(length: int, width: int) -> Tensor:
    half = width // 2
    angles = torch.arange(length)[:, None] * 10_000 ** -(torch.arange(half) / max(half - 1, 1))
    return torch.cat([angles.sin(), angles.cos()], 1)


def _word_tokenizer(vocabulary: list[str]) -> Any:
    core = Tokenizer(models.WordLevel({word: i for i, word in enumerate(vocabulary)}, UNKNOWN))
    core.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    return transformers.PreTrainedTokenizerFast(tokenizer_object=core, eos_token=END)
