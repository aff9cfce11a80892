"""What HTML tags are to the prose around them, in a page or within Markdown."""

from collections import Counter
from collections.abc import Mapping

from stylesteer.files.documents.pieces import Kind, Left

_INLINE = "a abbr b bdi bdo big cite data del dfn em font i ins mark q s small span strike strong"
INLINE = {*_INLINE.split(), "sub", "sup", "time", "u"}
_UNSEEN = {"img", "o:p", "wbr"}
_CODE = {"code", "kbd", "samp", "tt", "var"}
_NO_PROSE = {"math", "pre", "script", "style", "template", "textarea", "xmp"}
_LEFT: dict[str, tuple[Kind, Left | None]] = {
    **dict.fromkeys(_CODE, ("kept", None)),
    **dict.fromkeys(_NO_PROSE, ("fixed", "code")),
    "address": ("fixed", "name"),
    "blockquote": ("fixed", "quote"),
    "button": ("kept", "label"),
    "q": ("kept", "quotation"),
    "svg": ("unseen", None),
}
# Mail programs mark quoted replies and signatures with these, and pages text to leave alone.
_CLASSES: dict[str, Left] = {
    **dict.fromkeys(("gmail_quote", "moz-cite-prefix", "yahoo_quoted"), "quote"),
    **dict.fromkeys(("gmail_signature", "moz-signature"), "name"),
    "notranslate": "marked",
}
EARLIER_MESSAGE = {"divRplyFwdMsg", "appendonsend"}  # Outlook's ids; the message follows them.
VOID = {*_UNSEEN, "area", "base", "br", "col", "embed", "hr", "input", "link", "meta", "source"}
VOID |= {"param", "track"}

_SECTIONS = {"tbody", "tfoot", "thead"}
_CELLS = {"td", "th", "tr", *_SECTIONS}
_BLOCKS = """address article aside blockquote center dd details dialog div dl dt fieldset figcaption
figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr li main menu nav ol p pre search section
summary table ul"""
# The elements that need no end tag, and the start tags that end each.
_ENDED_BY = {
    "p": {*_BLOCKS.split(), *_CELLS},
    "li": {"li"},
    "dt": {"dt", "dd"},
    "dd": {"dt", "dd"},
    **dict.fromkeys(("td", "th", "caption", "colgroup"), _CELLS),
    "tr": {"tr", *_SECTIONS},
    **dict.fromkeys(_SECTIONS, _SECTIONS),
    "option": {"option", "optgroup"},
    "optgroup": {"optgroup"},
    "rt": {"rt", "rp"},
    "rp": {"rt", "rp"},
    "head": {"body"},
}
_MOST_UNCLOSED = 20  # inline elements within one that a start tag ends


class OpenElements:
    """The elements around a place in a page, of which some may have no end tag."""

    def __init__(self) -> None:
        self._tags: list[str] = []
        self._counts: Counter[str] = Counter()

    def start(self, tag: str) -> int:
        """How many elements are around this one."""
        for inner in reversed(self._tags[-_MOST_UNCLOSED:]):
            if tag in _ENDED_BY.get(inner, ()):
                self.end(inner)
            elif inner not in INLINE and inner not in _CODE:
                break
        depth = len(self._tags)
        if tag not in VOID:
            self._tags.append(tag)
            self._counts[tag] += 1
        return depth

    def end(self, tag: str) -> int:
        """How many elements are still open."""
        count = self._counts[tag]
        while count and self._counts[tag] == count:
            self._counts[self._tags.pop()] -= 1
        return len(self._tags)


def whole_element(
    tag: str, attributes: Mapping[str, str | None]
) -> tuple[Kind, Left | None] | None:
    """The kind of an element that is one piece with all that it holds, and why it is left."""
    classes = (attributes.get("class") or "").split()
    why = next((_CLASSES[each] for each in classes if each in _CLASSES), None)
    if (attributes.get("translate") or "").strip().lower() == "no":
        why = "marked"
    elif attributes.get("type") == "cite":
        why = "quote"
    # On a whole page, the mark is meant for browsers.
    if tag in _LEFT or not why or tag in {*VOID, "html", "body"}:
        return _LEFT.get(tag)
    return "kept" if tag in INLINE else "fixed", why


def kind_of(tag: str, closing: bool) -> Kind:
    if tag in INLINE:
        return "close" if closing else "open"
    return "unseen" if tag in _UNSEEN else "fixed"
