"""Read documents with a model: the key and the model's own prediction at every token."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from stylesteer.engine.batch import Batch
from stylesteer.engine.neighbours import key_module, keys_of
from stylesteer.engine.request import Request
from stylesteer.engine.sizing import pass_tokens
from stylesteer.models.language_model import LanguageModel

CONTEXT = 512


@dataclass(frozen=True)
class Window:
    """A document, or a piece of a long one. Every token but the first is predicted."""

    tokens: NDArray[np.int32]
    style: float
    document: int
    skipped: int = 0  # predictions at its start that are left out of its states


@dataclass(frozen=True)
class TokenStates:
    """Of one forward pass, with an entry for each predicted token."""

    keys: Tensor  # [tokens, hidden size]
    final: Tensor  # [tokens, hidden size]
    targets: Tensor
    styles: Tensor
    documents: Tensor
    # At a window's first position. A pretrained model's keys there are alike and close to most
    # others, so they would crowd out true neighbours. They are not stored, and get no mixture.
    first: Tensor


def windows(
    model: LanguageModel,
    documents: Iterable[tuple[str, float]],
    context: int = CONTEXT,
    frame: tuple[str, str] = ("", ""),
) -> Iterator[Window]:
    """`documents` are texts with their styles. Each gets a start token and the frame's opening;
    and the frame's closing, or else an end token."""
    opening = [model.start_id, *model.tokenizer.encode(frame[0], add_special_tokens=False)]
    end = [] if frame[1] else [model.tokenizer.eos_token_id]
    length, numbered = min(context, model.context_length), enumerate(documents)
    while part := list(islice(numbered, 1000)):
        texts = [text + frame[1] for _, (text, _) in part]
        encoded = model.tokenizer(
            texts, add_special_tokens=False, split_special_tokens=True, verbose=False
        )
        for (number, (_, style)), ids in zip(part, encoded["input_ids"], strict=True):
            tokens = np.array([*opening, *ids, *end], np.int32)
            for start in range(0, len(tokens) - 1, length):
                skipped = 0 if start else len(opening) - 1
                yield Window(tokens[start : start + length + 1], style, number, skipped)


def read(model: LanguageModel, pieces: Iterable[Window]) -> Iterator[TokenStates]:
    """In order, a forward pass at a time."""
    budget = pass_tokens(model)
    chunk: list[Window] = []
    tokens = longest = 0
    for piece in pieces:
        # Attention pads every row to the longest, so that is bounded too.
        padded = (len(chunk) + 1) * max(longest, len(piece.tokens))
        if chunk and (tokens >= budget or padded > 4 * budget):
            yield _read_pass(model, chunk)
            chunk, tokens, longest = [], 0, 0
        chunk.append(piece)
        tokens, longest = tokens + len(piece.tokens), max(longest, len(piece.tokens))
    if chunk:
        yield _read_pass(model, chunk)


@torch.inference_mode()
def target_log_probabilities(model: LanguageModel, states: TokenStates) -> Tensor:
    parts = []
    for final, targets in zip(states.final.split(128), states.targets.split(128), strict=True):
        log_p = model.cap(model.head(final).float()).log_softmax(-1)
        parts.append(log_p.gather(1, targets[:, None].to(final.device))[:, 0])
    return torch.cat(parts).cpu()


@torch.inference_mode()
def _read_pass(model: LanguageModel, chunk: list[Window]) -> TokenStates:
    longest = max(len(piece.tokens) - 1 for piece in chunk)
    requests = [Request(tuple(piece.tokens[:-1].tolist()), style=piece.style) for piece in chunk]
    batch = Batch(model, len(chunk), longest, taps=[key_module(model)])
    places = [torch.arange(len(piece.tokens) - 1) for piece in chunk]
    kept = torch.cat([each >= piece.skipped for each, piece in zip(places, chunk, strict=True)])
    states = batch.add(requests, every_token=True)[kept]
    targets = [piece.tokens[1 + piece.skipped :] for piece in chunk]
    counts = torch.tensor([*map(len, targets)])
    return TokenStates(
        keys=keys_of(model, states[:, 1]).float(),
        final=states[:, 0],
        targets=torch.from_numpy(np.concatenate(targets)).long(),
        styles=torch.tensor([float(piece.style) for piece in chunk]).repeat_interleave(counts),
        documents=torch.tensor([piece.document for piece in chunk]).repeat_interleave(counts),
        first=torch.cat(places)[kept] == 0,
    )
