"""The spans that come back as they were, in every format."""

import re

from stylesteer.files.documents.pieces import OBJECT


def _braces(depth: int) -> str:
    """Braces with others in them, as in ICU's messages."""
    inner = f"|{_braces(depth - 1)}" if depth else ""
    return rf"\{{(?:[^{{}}]++{inner})*+\}}"


_PRINTF = r"[-+#0']?(?:\d{1,3}|\*)?(?:\.(?:\d{1,3}|\*))?(?:hh|ll|[hlLqzjt])?"
# These are filled in their order, so a rewrite may not change it.
POSITIONAL = re.compile(
    rf"(?<!\d)%{_PRINTF}(?:[dxX]|[A-Za-z@](?![a-z]))|\{{(?:[:!][^{{}}]{{1,20}})?\}}"
)
_TWO_PRICES = r"(?=[^$\\]{1,300}+(?<=[\dk])\$)\d[^$]{0,300}? [A-Za-z]{2,20} "  # $5 and 20$
# As for Pandoc, a price has a space before its sign or a digit after it, and so ends no formula.
FORMULA = (
    rf"\$\$[^$]{{1,2000}}\$\$|(?<![\w$\\])\$(?![\s$]|{_TWO_PRICES})[^$]{{1,300}}(?<![\s(])\$(?!\w)"
    r"|\$ (?=[^$]{0,300}[\\^_=])[^$]{1,300} \$(?!\w)|\\\(.{1,300}?\\\)|\\\[.{1,300}?\\\]"
)
# Placeholders that Markdown would take for emphasis or a tag.
LIKE_MARKUP = r"(?<!\w)__[^\W_]\w{0,80}__(?!\w)|\*\|[\w:]{1,80}\|\*|<<[^<>]{1,80}>>"
LIKE_MARKUP += rf"|%<\w{{1,80}}>{_PRINTF}[A-Za-z]"
# Words between signs of "less than" and "more than" are no tag.
_TAG = (
    r"</?[A-Za-z_](?:[^<>\s]{0,200}>|(?=[^<>]{0,200}(?:\w=\S|/>))[^<>]{0,200}>"
    r"|(?:\w{0,40} |[^<>]{0,200}(?<!\s))>(?![$£€]?\d))"
)
_PLACEHOLDER = "|".join(
    [
        rf"[$#%@]?{_braces(8)}",
        r"(?<!\w)(?P<sign>[@#%$~^|])(?P=sign)?[^\W\d][\w.-]{0,80}\w(?P=sign){1,2}(?!\w)",  # @name@
        r"\$\w{0,9}\([\w.:-]{1,80}\)|\$[A-Za-z_]\w*|\$\d(?!\w|[.,]\d)",
        rf"%(?:\([\w.]{{1,80}}\)|\d{{1,3}}\$){_PRINTF}(?:#@\w+@|[A-Za-z@])|%#@\w+@",
        rf"{POSITIONAL.pattern}|(?<!\d)%L?\d{{1,2}}\b|%%",
        r"(?<![\w:]):[A-Za-z_]\w+(?::(?!\s\w))?",
        r"<%.{0,200}?%>|<\?.{0,200}?\?>|</?\d{1,2}/?>",
        _TAG,
        r"\[\[[^\[\]]{1,200}\]\]|\[(?![ xX]\])[^\[\]]{1,60}\](?:\([^\s()]{1,300}\))?",
        r"\(\([\w .-]{1,80}\)\)|&#?\w{2,31};",
    ]
)
# Names in programs: snake_case, camelCase, a blank to fill in, a path, an escape, an option.
_IDENTIFIER = (
    r"(?<![\w.])(?:\w{1,40}\.){0,4}(?:_*+[^\W_]++_++\w+|_\w++(?<=_)|[a-z]{2,}+[A-Z][a-z]\w*)"
    r"(?:\.[a-z]\w*)*(?:\(\))?"
    r"|(?<![\w/])(?:~|\.{1,2})?(?:/[\w.-]{1,80}){2,20}(?<!\.)"
    r"|(?:\b[A-Z]:(?=\\))(?:\\[\w.$-]{1,80}){1,20}(?<!\.)|\\[nt]|\\[A-Za-z]+"
    r"|(?<![\w-])--[a-z][\w-]+"
)
_CODE = r"(?<!`)(?:``[^`]{1,300}``|`[^`]{1,300}`)"
# Brackets count as part of a URL only in pairs, as in Wikipedia's.
_PATH = rf"""(?:[^\s<>()"“”{OBJECT}]|\([^\s()]{{0,100}}\))"""
_HOST = r"(?:[a-z\d-]{1,63}\.){1,8}"
_DOMAIN = rf"{_HOST}(?:com|org|net|edu|gov|io|ai|app|dev|example|co\.uk)\b"
_ADDRESS = (
    rf"(?<![\w.+-])(?:(?:[a-z]{{2,8}}://|www\.|mailto:|{_HOST}[a-z]{{2,7}}/){_PATH}*(?<![.,;:!?'’\]*_])"
    rf"|[\w.+-]{{0,64}}@\w+(?:[.-]\w+)*|{_DOMAIN})"
)
# A template's conditions and loops. They have no words of their own.
LOGIC = re.compile(r"\{%|\{\{ ?(?:[#/^]|else\b)|<%[^=]")
PROTECTED = re.compile("|".join([_CODE, FORMULA, LIKE_MARKUP, _PLACEHOLDER, _ADDRESS, _IDENTIFIER]))

# The patterns below may reach over lines that were not wrapped, which they see as "\n".
# An ICU message with choices, a block of code or JSON, and a displayed formula.
BLOCK = re.compile(
    rf"(?=\{{(?:\s*+\w++\s*+,\s*+(?:plural|select)|\n)){_braces(8)}|\$\$\n[^$]{{1,2000}}\$\$"
)
_ELIDED = r"(?:em|til|till|tis|twas|cause|cos|cuz|bout|round|n|sup|kay|\d\ds?)\b"
QUOTATION = re.compile(
    "|".join(
        [
            r"“[^“”]{1,3000}”|„[^„“”]{1,3000}[“”]|«[^«»]{1,3000}»|‹[^‹›]{1,3000}›|「[^「」]{1,3000}」",
            r"(?<!\w)»(?=\w)[^«»\n]{1,3000}«",
            r'(?<!\w)["“][^"“”\n]+["”](?!\w)',
            # After a digit on a later line, the mark is more likely to mean inches.
            r'(?<!\w)["“](?=\S)[^"“”]{1,3000}(?<![\s\d])["”](?!\w)',
            r'(?<![^\s(])["“](?=\w)[^\n]+',  # never closed, or only in a later paragraph
            rf"(?<![\w'’])(?:‘|'(?!{_ELIDED}))(?=[\w{OBJECT}])"
            r"(?:[^'‘’\n]|(?<=\w)['’](?=\w)|(?<=in)['’](?= [^'‘’\n]{1,80}\S['’](?!\w)))++"
            r"(?<=\S)['’](?!\w)",
        ]
    )
)


def whole_words(text: str) -> str:
    """A pattern for the text, but not as part of a longer word. Chinese has no spaces to go by."""
    start, end = (bool(re.match(r"\w", e)) and e < "\u2e80" for e in (text[:1], text[-1:]))
    return r"(?<!\w)" * start + re.escape(text) + r"(?!\w)" * end
