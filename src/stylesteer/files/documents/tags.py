"""What HTML tags are to the prose around them, in a page or within Markdown."""

from collections.abc import Mapping

from stylesteer.files.documents.pieces import Kind

_INLINE = "a abbr b bdi bdo big cite data del dfn em font i ins mark q s small span strike strong"
INLINE = {*_INLINE.split(), "sub", "sup", "time", "u"}
_UNSEEN = {"img", "o:p", "wbr"}
_CODE = {"button", "code", "kbd", "samp", "tt", "var"}
_NO_PROSE = {"address", "math", "pre", "script", "style", "template", "textarea", "xmp"}
# As mail programs mark a quoted reply or a signature, and pages what no tool may touch.
_CLASSES = {"gmail_quote", "gmail_signature", "moz-signature", "moz-cite-prefix", "yahoo_quoted"}
_CLASSES |= {"notranslate"}
_EARLIER_MESSAGE = {"divRplyFwdMsg", "appendonsend"}  # Outlook's ids; the message follows them.
VOID = {*_UNSEEN, "area", "base", "br", "col", "embed", "hr", "input", "link", "meta", "source"}


def whole_element(tag: str, attributes: Mapping[str, str | None]) -> Kind | None:
    """The kind of an element that is one piece, with all that it holds."""
    classes = {*(attributes.get("class") or "").split()}
    marked = attributes.get("translate") == "no" or attributes.get("type") == "cite"
    # On a whole page, the mark is meant for browsers.
    marked = bool(marked or classes & _CLASSES) and tag not in {*VOID, "html", "body"}
    if tag == "svg":
        return "unseen"
    if tag in _CODE or (marked and tag in INLINE):
        return "kept"
    return "fixed" if marked or tag in _NO_PROSE else None


def starts_an_earlier_message(attributes: Mapping[str, str | None]) -> bool:
    return attributes.get("id") in _EARLIER_MESSAGE


def kind_of(tag: str, closing: bool) -> Kind:
    if tag in INLINE:
        return "close" if closing else "open"
    return "unseen" if tag in _UNSEEN else "fixed"
