"""Find the starts that prompts have in common, so that each is computed once."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from stylesteer.engine.request import Request

Prompt = tuple[int, ...]
# A prefix takes a slot and a pass of its own, which must be worth this many tokens.
_COST = 24


def with_shared_starts(requests: Sequence[Request]) -> list[Request]:
    """A request that names its shared tokens keeps them. So does one whose steering vector has a
    budget, since that counts the tokens after them as its source."""

    def is_open(request: Request) -> bool:
        return not request.shared and not (request.vector and request.vector.budget)

    groups: dict[object, set[Prompt]] = defaultdict(set)
    for request in filter(is_open, requests):
        groups[request.mask, request.style].add(request.prompt)
    lengths = {key: shared_lengths(sorted(prompts)) for key, prompts in groups.items()}
    return [
        replace(each, shared=lengths[each.mask, each.style][each.prompt]) if is_open(each) else each
        for each in requests
    ]


def common_length(first: Sequence[int], second: Sequence[int]) -> int:
    differing = (n for n, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differing, min(len(first), len(second)))


@dataclass
class _Branch:
    """Of the tree of prompts: those from `first` on that agree in `depth` tokens."""

    depth: int
    first: int
    saved: int = 0  # tokens, by the best choice within it
    cuts: list[tuple[int, int, int]] = field(default_factory=list)  # first, end and depth


def shared_lengths(prompts: Sequence[Prompt]) -> dict[Prompt, int]:
    """The choice that saves the most tokens, with one prefix for each of the sorted `prompts`."""
    # Each keeps its last token, from which the next one is predicted.
    common = [common_length(a[:-1], b[:-1]) for a, b in pairwise(prompts)]
    branches = [_Branch(0, 0)]
    for end, depth in enumerate([*common, 0], 1):
        first = end - 1
        if depth > branches[-1].depth:
            branches.append(_Branch(depth, first))
        while depth < branches[-1].depth:
            done = branches.pop()
            if (whole := (end - done.first - 1) * done.depth - _COST) > done.saved:
                done.saved, done.cuts = whole, [(done.first, end, done.depth)]
            if depth > branches[-1].depth:
                branches.append(_Branch(depth, done.first))
            branches[-1].saved += done.saved
            branches[-1].cuts += done.cuts
    found = {each: depth for first, end, depth in branches[0].cuts for each in prompts[first:end]}
    return dict.fromkeys(prompts, 0) | found
