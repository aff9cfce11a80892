"""Markdown: CommonMark, with GitHub's tables, task lists and footnotes, and front matter."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import accumulate, groupby, pairwise
from typing import TYPE_CHECKING

from stylesteer.files.documents import html, tags
from stylesteer.files.documents.pieces import LINE, Kind, Piece, as_label

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_inline import StateInline
    from markdown_it.token import Token

_FRONT_MATTER = re.compile(
    r"\ufeff?(?:(---|\+\+\+)[ \t]*\r?\n(?=\s*(?:#|\[|[\w\"'.-]+ ?[:=]))"
    r".*?\n(?:\1|\.\.\.)[ \t]*(?:\r?\n|\Z))?",
    re.DOTALL,
)
# Displayed formulas, and the JavaScript of MDX.
_NO_PROSE = re.compile(r"\$\$|import (?:.* from )?['\"]|export (?:const|default|function|let) ")
# Within a paragraph: a task box, the kind of an alert, a footnote's label, a directive's line.
_NOT_READ = re.compile(
    r"\A(?:\[[ xX]\][ \t]+|\[![A-Za-z]+\][ \t]*\n?)"
    r"|(?:\A|\n)[ \t]*(?:\[\^[^\]\s]+\]:[ \t]*|(?::::|!!! ).*(?:\n[ \t]*(?!:::))?)"
)
_FOOTNOTE = re.compile(r"(\[\^[^\]\s]+\]|[ \t]*\{#[\w-]+\}$)")
_BREAK = re.compile(r"\\?[ \t]*\n[ \t]*")
_MARKUP = re.compile(r"[\\`*\[\]<|~]|&(?=[#\w]+;)|(?<![^\W_])_|_(?![^\W_])|^[-+#=](?= )|^>")
_NUMBERED = re.compile(r"^(\d+)([.)])(?= |$)")
# A piece's kind, its start and end in a block's content, and what a reader sees of it.
_Span = tuple[Kind, int, int, str]


def parse(lines: Iterable[str]) -> Iterator[Piece]:
    text = "".join(lines)
    done = _FRONT_MATTER.match(text).end()  # type: ignore[union-attr]
    yield Piece("fixed", text[:done])
    starts = [*accumulate(map(len, LINE.findall(text, done)), initial=done)]
    for before, token in pairwise(_parser().parse(text[done:])):
        if token.type != "inline" or not token.content or _NO_PROSE.match(token.content):
            continue
        assert token.map
        own = starts[token.map[0] : token.map[1] + 1]
        if not (places := _places(text, token, before.type, own, done)):
            continue
        # A wrap takes in the marks of the next line's list or quote.
        found = [
            Piece(kind, text[places[start] : places[end]], shown)
            for kind, start, end, shown in _without_unread(_inline(token), token.content)
        ]
        yield Piece("fixed", text[done : places[0]])
        yield from found if before.type == "paragraph_open" else as_label(found)
        done = places[-1]
    yield Piece("fixed", text[done:])


def escape(text: str, source: str) -> str:
    """Brackets and tildes stay as they are if the source's needed no backslash."""

    def escaped(match: re.Match[str]) -> str:
        is_safe = match[0] in "[]~" and match[0] in source and f"\\{match[0]}" not in source
        return match[0] if is_safe and "](" not in source + text else f"\\{match[0]}"

    return _NUMBERED.sub(r"\1\\\2", _MARKUP.sub(escaped, text))


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt, rules_inline

    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable("text_join")
    parser.validateLink = lambda url: True  # type: ignore[method-assign]
    rules = {"backticks": rules_inline.backtick, "link": rules_inline.link}
    rules |= {"image": rules_inline.image, "autolink": rules_inline.autolink}
    for name, rule in rules.items():
        parser.inline.ruler.at(name, _noting_its_end(rule))
    return parser


def _noting_its_end(
    rule: Callable[["StateInline", bool], bool],
) -> Callable[["StateInline", bool], bool]:
    """The parser gives the lines of a block, but no places within them."""

    def noting(state: "StateInline", silent: bool) -> bool:
        count, matched = len(state.tokens), rule(state, silent)
        if matched and len(state.tokens) > count:
            state.tokens[-1].meta = {"end": state.pos}
        return matched

    return noting


def _places(text: str, token: "Token", block: str, starts: Sequence[int], done: int) -> list[int]:
    """Where each character of the token's content, and its end, lie in the document."""
    places: list[int] = []
    for line, (start, end) in zip(token.content.split("\n"), pairwise(starts), strict=False):
        words, source = line.lstrip(" \t"), text[start:end].replace("\0", "\ufffd")
        if is_cell := block in ("th_open", "td_open"):
            place = source.find(words.replace("|", "\\|"), max(done - start, 0))
        else:
            place = source.rfind(words)
        if place < 0:
            return []
        sizes = (1 + (is_cell and character == "|") for character in words)
        places += [start + place] * (len(line) - len(words))
        places += accumulate(sizes, initial=start + place)
    return places


def _without_unread(spans: Iterable[_Span], source: str) -> Iterator[_Span]:
    unread = {place for match in _NOT_READ.finditer(source) for place in range(*match.span())}
    for kind, start, end, shown in spans:
        if unread.isdisjoint(range(start, end)):
            yield kind, start, end, shown
        elif kind == "text" and shown == source[start:end]:
            for is_unread, run in groupby(range(start, end), unread.__contains__):
                first, last = (places := [*run])[0], places[-1] + 1
                yield (
                    ("fixed", first, last, "")
                    if is_unread
                    else (kind, first, last, source[first:last])
                )
        else:
            yield "fixed", start, end, ""


def _inline(token: "Token") -> Iterator[_Span]:
    source, children = token.content, iter(token.children or ())
    place = 0
    links: list[int] = []
    spans: list[_Span] = []
    for child in children:
        kind: Kind
        if child.type == "text":
            for number, part in enumerate(_FOOTNOTE.split(child.content)):
                kind, shown = ("unseen", "") if number % 2 else ("text", part)
                spans += [(kind, place, place + len(part), shown)] if part else []
                place += len(part)
            continue
        end, shown = child.meta.get("end", place + len(child.markup)), ""
        if child.type == "text_special":
            kind, shown = "text", child.content
        elif child.type in ("softbreak", "hardbreak"):
            end = _BREAK.match(source, place).end()  # type: ignore[union-attr]
            kind, shown = ("wrap", " ") if child.type == "softbreak" else ("fixed", "")
        elif child.type == "code_inline":
            kind, shown = "kept", source[place:end].replace("\n", " ")
        elif child.type == "html_inline":
            kind, end, shown = _html(child, children, source, place)
        elif child.markup == "autolink":
            shown, end = next(children).content, next(children).meta["end"]
            kind = "kept"
        elif child.type == "link_open":
            kind, end = "open", place + 1
            links.append(len(spans))
        elif child.type == "link_close" and source[place:end] in ("]", "][]"):
            # Its text is also the name of its target.
            inner, spans = spans[links[-1] :], spans[: links.pop()]
            kind, place, shown = "kept", inner[0][1], "".join(each[3] for each in inner)
        else:
            kind = "open" if child.nesting > 0 else "close" if child.nesting < 0 else "unseen"
            links = links[:-1] if child.type == "link_close" else links
        spans.append((kind, place, end, shown))
        place = end
    yield from spans
    yield "fixed", place, len(source), ""


def _html(
    child: "Token", rest: Iterator["Token"], source: str, place: int
) -> tuple[Kind, int, str]:
    """The kind of a tag, its end and its text. Code takes in all up to its end tag."""
    end, event = place + len(child.content), html.events(child.content)[0]
    kind = tags.whole_element(event.tag, event.attributes) if event.kind == "start" else None
    if not kind:
        return tags.kind_of(event.tag, event.kind == "end") if event.tag else "unseen", end, ""
    if f"</{event.tag}" not in source[end:].lower():
        return "kept", end, child.content
    for each in rest:
        if each.type == "html_inline":
            end = source.index(each.content, end) + len(each.content)
            if html.events(each.content)[0][1:3] == ("end", event.tag):
                return kind, end, html.shown(source[place:end]) if kind == "kept" else ""
    return "fixed", len(source), ""
