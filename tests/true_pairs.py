"""A plug-in for workflows on a random model, whose own pairs would all fail their checks."""

import tiny

from stylesteer.rewriting.teaching import Teacher, given_pairs

_ROWS = [*zip(tiny.sentences(side=0)[:16], tiny.sentences(side=1), strict=False)]


def _written_pairs(self):
    styles = self.style_model.styles
    return given_pairs([dict(zip(styles, row, strict=True)) for row in _ROWS], styles)


Teacher.written_pairs = _written_pairs
