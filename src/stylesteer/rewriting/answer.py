"""Find where an answer ends. The prompt opened it with a double quote."""

from collections.abc import Iterator

ENDINGS = '"”\n'
_BEFORE_AN_OPENING_QUOTE = " ([{:=“"


def answer_end(raw: str, source: str) -> int | None:
    """The index of the quote or line break that ends the answer, if it has come.

    Quotations inside the answer are skipped, and so are as many stray closing quotes as the
    source has (the inch mark of `a 5" nail`).
    """
    line = raw.split("\n", 1)[0]
    closers = list(_stray_closers(line, opens_at_start=source.startswith('"')))
    allowed = len(list(_stray_closers(source, opens_at_start=True)))
    if len(closers) > allowed:
        return closers[allowed]
    return len(line) if "\n" in raw else None


def clean(raw: str, source: str, finished: bool) -> str:
    end = answer_end(raw, source)
    text = raw[:end].strip()
    closed = end is not None and raw[end] != "\n"
    # The answer's own closing quote, where the count above took it for part of the text.
    if finished and not closed and text.endswith(('"', "”")):
        text = text[:-1]
    return text.strip()


def _stray_closers(text: str, opens_at_start: bool) -> Iterator[int]:
    depth = 0
    for place, character in enumerate(text):
        opens = text[place - 1] in _BEFORE_AN_OPENING_QUOTE if place else opens_at_start
        if character == "“" or (character == '"' and opens):
            depth += 1
        elif character in '"”' and depth:
            depth -= 1
        elif character in '"”':
            yield place
