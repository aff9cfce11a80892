"""Words that a model reads in place of protected spans, which it would fill in or tidy up."""

import re
from collections.abc import Sequence

_READS_WELL = re.compile(r"[\w .&'’-]+")


def stand_ins(spans: Sequence[str], sentence: str) -> list[str]:
    """X1, X2 and so on: small models keep those more often than the spans, or [A] and [B]. A span
    of ordinary words stands for itself."""
    taken = {each.upper() for each in re.findall(r"[A-Za-z](?=\d)", sentence)}
    letter = next((each for each in "XZYQWV" if each not in taken), "XQZ")
    return [
        span if _READS_WELL.fullmatch(span) else f"{letter}{number}"
        for number, span in enumerate(spans, 1)
    ]
