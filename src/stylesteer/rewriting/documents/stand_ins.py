"""Words that a model reads in place of protected spans, which it would fill in or tidy up."""

import re
from collections.abc import Sequence

_READS_WELL = re.compile(r"[\w .&'’-]+")


def stand_ins(spans: Sequence[str], sentence: str) -> list[str]:
    """A different one for each span. A span of ordinary words stands for itself."""
    return [
        span if _READS_WELL.fullmatch(span) else f"X{number}"
        for number, span in enumerate(spans, 1)
    ]
