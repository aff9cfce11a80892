"""Tell ordinary text from files with a structure that we do not parse, and so would damage."""

import re

from stylesteer.base.errors import UserError
from stylesteer.files.documents.parsing import BY_SUFFIX, FORMATS
from stylesteer.files.source import Source

_PLAIN = (".txt", ".text", ".eml")
# The end of a name such as "notes.2026" or "To Dr. Lee" is no suffix.
_SUFFIX = re.compile(r"\.[a-z][\w+-]*")

_KEY = r"[a-z][\w.-]*"
# The first line that is not blank or a comment.
_FIRST = r'\A(?:[ \t]*\n|(?:# |#$|//|;).*\n|/\*(?s:.*?)\*/|"""(?s:.*?)""")*+'
# A message too may start with "package arrived" or "using gmail", so more code must follow.
_IMPORT = (
    r"(?:import|package|using) \w+(?:\.\w+)*+(?:;$|\n(?:.*\n)*? *(?:import (?:[\"(]|\w+\.\w)"
    r"|from [\w.]+ import |(?:def|func?|class|object) \w+ ?[(:{]|[\w.]+\(.*\)$|\w+ = .*[\"'\])]$))"
)
# One match is enough, since no ordinary text has it. Pygments' guess is no use here: it takes
# prose for code, and knows no subtitles.
_SIGNATURES = {
    "subtitles": r"\AWEBVTT\b|\A\[Script Info\]|^(?:\d+:){1,2}\d\d[.,]\d{3}(?: --> |,)\d+:\d\d",
    "a gettext catalogue": r'^msgid ".*\n(?:".*\n)*+msg(?:str|id_plural)\b',
    "HTML": r"\A\s*(?i:<!doctype html|<html\b)",
    "XML or HTML": r"\A\s*(?:<\?xml\b|<!--|<([\w:-]+)[^<>]*>\s*<\w(?s:.*)</\1>)",
    "JSON": r'\A\s*(?:(?:\[\s*)?\{\s*"[^"\n]*"\s*:|\[\s*"[^"\n]*"\s*,)',
    "YAML or front matter": rf"\A(?:%YAML|---\n{_KEY}:\s)",
    "YAML": rf"{_FIRST}(?:{_KEY}: .*\n)*+(?:{_KEY}:(?: [|>]-?\n|\n +(?:- )?{_KEY}:\s)"
    rf"|- {_KEY}: .*\n  {_KEY}:\s)",
    "a file of settings": rf'{_FIRST}\[[\w. "-]+\]\n+[\w.-]+ ?=|^"[^"\n]+" ?= ?".*";$',
    "reStructuredText": r"^\.\. (?:[\w:-]+::|_[^:\n]+:)|(?<!\S):[a-z:]+:`[^`\n]+`|>`_",
    "AsciiDoc": r"\A= \w.*[^=\n]\n(?::[\w-]+:|(?s:.*)^== \w)|^\[source,.*\]$",
    "Org": r"^#\+(?i:title:|author:|options:|begin_)|^ *:PROPERTIES:$",
    "LaTeX": r"^\\(?:documentclass|usepackage|begin|chapter|(?:sub)*section)\*?[\[{]",
    "RTF": r"\A\{\\rtf",
    "a calendar or a contact": r"\ABEGIN:V[A-Z]+$",
    "an encoded email": r"\A(?:From .*\n)?(?:[\w-]+:.*\n|[ \t].*\n)*?(?i:content-type: *"
    r"(?:multipart/|text/html)|content-transfer-encoding: *(?:base64|quoted-printable))",
    "source code": rf"\A(?:#!/|<\?php)|{_FIRST}(?:#include ?[<\"]|#ifndef |#pragma |.use strict.;"
    rf"|from [\w.]+ import [\w(*]|{_IMPORT}|import .* from ['\"]"
    r"|(?:def|fn|func|function) \w+\(|(?:const|var) \w+ = )",
    "a table with no --column": r'\A(?=.*\b(?i:id|text|sentence|input)\b)"?\w*"?([,;\t])"?\w+"?'
    r'(?:\1"?\w[\w ]*"?)*\n.*\1',
}
# Prose has such a line now and then, so they count only if they are half of all lines. The same
# start counts once, as a name in a chat is no key.
_USUAL_LINES = {
    "YAML": rf"""^ *(?:[a-z]+[_.][\w.]+: |{_KEY}: (?=(?:".*"|'.*')$))""",
    # In "price = too high", neither the key nor the value is a program's.
    "a file of settings": r"^[A-Za-z][\w.-]+=(?=\S)"
    r"|^(?=[\w-]*(?:[_.]|[a-z][A-Z]))[A-Za-z][\w.-]+ ?= ?(?=\S)"
    r"""|^[A-Za-z][\w-]+ ?= ?(?=["'/\[]|(?:[\d.]+|true|false)$)""",
    "source code": r"^.*(?:[)\]\"'];|[)=] ?\{)$|^ *\}[);,]*$|^ *[\w.]+\(.*\)$",
}
_FENCED = re.compile(r"^(```|~~~(?!~))(?s:.*?)(?:^\1|\Z)", re.MULTILINE)
_FILLED = re.compile(r"^ *[^\s#;]", re.MULTILINE)


def check_rewritable(source: Source) -> None:
    """For a file that is given with no format."""
    suffix = source.file.suffix
    if _SUFFIX.fullmatch(suffix) and suffix not in _PLAIN:
        cause = f"{source.name}: {suffix} files are not supported"
    elif kind := _structure(source):
        cause = f"{source.name} looks like {kind}, which is not plain text"
    else:
        return
    raise UserError(
        f"{cause}. A rewrite could damage its structure. To go on anyway, give --format with one "
        f"of: {', '.join(FORMATS)}."
    )


def check_sentences(source: Source) -> None:
    """For a file with a text on each line. Corpora have suffixes of all sorts, such as `.src`."""
    if source.file.suffix not in (".txt", *BY_SUFFIX) and (kind := _structure(source)):
        raise UserError(
            f"{source.name} looks like {kind}, which is not plain text. Put its sentences in a "
            ".txt file, one on each line."
        )


def _structure(source: Source) -> str | None:
    lines = re.split(r"\r\n|\r|\n", source.head.removeprefix("\ufeff"))
    text = _FENCED.sub("code", "".join(f"{line[:1000].rstrip()}\n" for line in lines))
    for kind, pattern in _SIGNATURES.items():
        if re.search(pattern, text, re.MULTILINE):
            return kind
    least = max(2, len(_FILLED.findall(text)) / 2)
    for kind, pattern in _USUAL_LINES.items():
        if len({*re.findall(pattern, text, re.MULTILINE)}) >= least:
            return kind
    return None
