"""Guess a row's next tokens from its prompt, since a rewrite mostly copies its source.

One pass then checks the whole guess. A token is kept only if the rule would have chosen it anyway.
"""

from collections.abc import Sequence

from stylesteer.engine.step import Row

_LONGEST = 7
_CONTEXT = 3  # tokens that are compared to choose among matches


def drafts(rows: Sequence[Row], room: int) -> list[tuple[int, ...]]:
    """`room` is how many tokens a pass can take for about the price of one."""
    most = min(_LONGEST, room // len(rows) - 1)
    return [
        _draft(row)[: min(most, row.request.max_new_tokens - len(row.tokens) - 1)]
        if most > 0
        else ()
        for row in rows
    ]


def _draft(row: Row) -> tuple[int, ...]:
    """What follows the best match of the output's end in the prompt: the longest, then the last."""
    prompt = row.request.prompt
    ending = (*prompt[-_CONTEXT:], *row.tokens[-_CONTEXT:])[-_CONTEXT:]
    for size in range(len(ending), 0, -1):
        for end in range(len(prompt) - 1, size - 1, -1):
            if prompt[end - size : end] == ending[-size:]:
                return prompt[end : end + _LONGEST]
    return ()
