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
    closers = list(_stray_closers(line))
    # The prompt's own quote may stand in for one that opens the source.
    allowed = len(list(_stray_closers(source))) + _dropped_opener(line, source)
    if len(closers) > allowed:
        return closers[allowed]
    return len(line) if "\n" in raw else None


def clean(raw: str, source: str, finished: bool) -> str:
    end = answer_end(raw, source)
    text = raw[:end].strip()
    if finished and (end is None or raw[end] == "\n"):
        # Its closing quote was taken for part of the text.
        ends_on_an_opener = text.endswith('"') and text[-2:-1] in _BEFORE_AN_OPENING_QUOTE
        if ends_on_an_opener or len(text) - 1 in _stray_closers(text):
            text = text[:-1]
        elif text[:1] == text[-1:] == '"' and text.count('"') == 2 and source[:1] != '"':
            text = text[1:-1]
    restored = _dropped_opener(text, source) and any(True for _ in _stray_closers(text))
    return '"' * restored + text.strip()


def _dropped_opener(answer: str, source: str) -> bool:
    return source.startswith('"') and not answer.startswith('"')


def _stray_closers(text: str) -> Iterator[int]:
    depth = 0
    for place, character in enumerate(text):
        # At the very end, what follows is not known yet, and it may still open a quotation.
        before, after = text[place - 1 : place], text[place + 1 : place + 2]
        opens = before in _BEFORE_AN_OPENING_QUOTE and not after.isspace()
        if character == "“" or (character == '"' and opens):
            depth += 1
        elif character in '"”' and depth:
            depth -= 1
        elif character in '"”':
            yield place
