"""Decoding the slow and obvious way, on transformers' own attention: the engine's yardstick."""

import copy

import numpy as np
import tiny
import torch

from stylesteer.engine.backend import Runs
from stylesteer.engine.request import Request
from stylesteer.models.language_model import LanguageModel


def requests(count=9, masks=(None,), seed=0, max_new_tokens=8):
    """Prompts of uneven length, with two long prefixes and an empty one."""
    random = np.random.default_rng(seed)

    def tokens(length):
        return tuple(random.integers(4, tiny.VOCABULARY, length).tolist())

    prefixes = [tokens(7), tokens(3), ()]
    return [
        Request(
            prefixes[index % 3] + tokens(random.integers(1, 9)),
            int(random.integers(1, max_new_tokens + 1)),
            shared=len(prefixes[index % 3]),
            mask=masks[index % len(masks)],
            seed=index,
        )
        for index in range(count)
    ]


def run(tokens):
    """For one row to read."""
    return Runs(np.array(tokens), np.array([len(tokens)]), np.ones(len(tokens), bool))


def with_columns_scaled(model, mask):
    edited = LanguageModel(copy.deepcopy(model.network), model.tokenizer, model.name)
    for layer, output in enumerate(edited.ffn_outputs if mask else []):
        # GPT-2 stores its matrices transposed.
        weight = output.weight if isinstance(output, torch.nn.Linear) else output.weight.T
        chosen = mask.neurons[layer]
        scale = np.broadcast_to(mask.scale, mask.neurons.shape)[layer, chosen]
        weight.data[:, chosen] *= torch.tensor(scale).to(weight)
    return edited


@torch.no_grad()
def forward(model, ids):
    return model.network(torch.tensor([ids]), output_hidden_states=True, use_cache=False)


def greedy(model, ids):
    return forward(model, ids).logits[0, -1]


def decode(model, request, score=greedy, penalty=1.0):
    """`score(masked model, ids)` gives the scores of the next token."""
    model, ids = with_columns_scaled(model, request.mask), list(request.prompt)
    for _ in range(request.max_new_tokens):
        with torch.no_grad():
            scores = score(model, ids).clone()
        for token in set(ids):
            scores[token] *= penalty if scores[token] < 0 else 1 / penalty
        ids.append(int(scores.argmax()))
        if ids[-1] in model.stop_ids:
            break
    return ids[len(request.prompt) :]


def tokens(completions):
    return [completion.tokens for completion in completions]
