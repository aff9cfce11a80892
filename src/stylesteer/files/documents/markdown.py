"""Markdown: CommonMark, with GitHub's tables, task lists and footnotes, and front matter."""

import re
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import accumulate, groupby, pairwise
from typing import TYPE_CHECKING

from stylesteer.files.documents import html, tags
from stylesteer.files.documents.pieces import LINE, Kind, Left, Piece, as_label, left_alone
from stylesteer.files.documents.protected import FORMULA, LIKE_MARKUP

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_block import StateBlock
    from markdown_it.rules_inline import StateInline
    from markdown_it.token import Token

_FRONT_MATTER = re.compile(
    r"\ufeff?(?:(---|\+\+\+)[ \t]*\r?\n(?=\s*(?:#|\[|[\w\"'.-]+ ?[:=]))"
    r".*?\n(?:\1|\.\.\.)[ \t]*(?:\r?\n|\Z))?",
    re.DOTALL,
)
_PROGRAM = re.compile(
    r"\$\$(?![^$\n]*\$\$[ ,]+\w)|\\begin\{|\\\[[ \t]*\n"
    r"|import (?:type )?(?:[\w$]+, ?)?(?:[{*'\"]|[\w$]+\s+from\s+['\"])"
    r"|export (?:[{*]|(?:const|let|var) (?:[{\[]|[\w$]+ ?[=:])|(?:async )?function[ *]+[\w$]+ ?\("
    r"|class [A-Z]|default (?:function|async|class|[^a-z]|[\w$.]+(?:[;(\n]|\Z)))"
    r"|<[A-Z][\w.]*(?:[ \t]*\n| [^<>\n]*=\{)"
)
_OPENING, _CLOSING = ("{", "(", "[", "\\begin{"), ("}", ")", "]", "\\end{")
_LONGEST_PROGRAM = 500  # lines
_DEEPEST = 100  # A level of a list counts twice.
_VERBATIM = re.compile(f"{FORMULA}|{LIKE_MARKUP}")
_ALERT = re.compile(r"\[![A-Za-z]+\]")
_END_TAG = re.compile(r"</([\w:.-]+)")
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
    yield from left_alone(text[:done], "code")
    starts = [*accumulate(map(len, LINE.findall(text, done)), initial=done)]
    for token, block, why in _blocks(_parser().parse(text[done:])):
        assert token.map
        own = starts[token.map[0] : token.map[1] + 1]
        if own[-1] <= done:  # within a quote
            continue
        if why or not (places := _places(text, token, block, own, done)):
            yield Piece("fixed", text[done : (done := max(done, own[0]))])
            yield from left_alone(text[done : (done := own[-1])], why or "code", html.shown)
            continue
        # A break takes in the marks of the next line's list or quote.
        found = [
            _piece(kind, text[places[start] : places[end]], shown)
            for kind, start, end, shown in _without_unread(_inline(token), token.content)
        ]
        yield Piece("fixed", text[done : places[0]])
        yield from found if block == "paragraph_open" else as_label(found)
        done = places[-1]
    yield Piece("fixed", text[done:])


def _blocks(tokens: Sequence["Token"]) -> Iterator[tuple["Token", str, Left | None]]:
    """Each token that has words, the type of the one before it, and why it is left alone."""
    quotes = 0  # open <blockquote> tags
    for number, token in enumerate(tokens):
        if token.type == "blockquote_open":
            # GitHub's alerts look like quotes, but are the writer's own.
            if not any(_ALERT.match(each.content) for each in tokens[number : number + 3]):
                yield token, "", "quote"
        elif token.type in ("code_block", "fence", "html_block"):
            source = token.content.lower() if token.type == "html_block" else ""
            yield token, "", "quote" if quotes or "<blockquote" in source else "code"
            quotes = max(0, quotes + source.count("<blockquote") - source.count("</blockquote"))
        elif token.type == "inline" and token.content:
            yield token, tokens[number - 1].type, "quote" if quotes else None


def _piece(kind: Kind, source: str, shown: str) -> Piece:
    """A whole element of HTML says why it is left alone."""
    if kind in ("kept", "fixed") and source.startswith("<") and "</" in source:
        start, *_ = *html.events(source), html.Event(0, "other")
        _, why = tags.whole_element(start.tag, start.attributes) or (kind, None)
        return Piece(kind, source, shown, left=why)
    return Piece(kind, source, shown)


def escape(text: str, source: str) -> str:
    """Brackets and tildes stay as they are if the source's needed no backslash."""

    def escaped(match: re.Match[str]) -> str:
        is_safe = match[0] in "[]~" and match[0] in source and f"\\{match[0]}" not in source
        return match[0] if is_safe and "](" not in source + text else f"\\{match[0]}"

    return _NUMBERED.sub(r"\1\\\2", _MARKUP.sub(escaped, text))


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt, rules_inline

    parser = MarkdownIt("commonmark", {"maxNesting": _DEEPEST + 10})
    parser.enable(["table", "strikethrough"]).disable("text_join")
    parser.block.ruler.before("table", "too_deep", _too_deep)
    parser.block.ruler.before("table", "program", _program)
    parser.inline.ruler.before("escape", "verbatim", _verbatim)
    parser.validateLink = lambda url: True  # type: ignore[method-assign]
    rules = {"backticks": rules_inline.backtick, "link": rules_inline.link}
    rules |= {"image": rules_inline.image, "autolink": rules_inline.autolink}
    for name, rule in rules.items():
        parser.inline.ruler.at(name, partial(_noting_its_end, rule))
    return parser


def _too_deep(state: "StateBlock", start: int, end: int, silent: bool) -> bool:
    """At its limit of nesting, the parser would skip the rest of the document."""
    from markdown_it.rules_block import paragraph

    return state.level >= _DEEPEST and paragraph(state, start, end, silent)


def _program(state: "StateBlock", start: int, end: int, silent: bool) -> bool:
    """A displayed formula, or the JavaScript of MDX. It runs on while anything in it is open."""
    if not _PROGRAM.match(state.src, state.bMarks[start] + state.tShift[start]):
        return False
    brackets = dollars = 0
    for number in range(start, min(end, start + _LONGEST_PROGRAM)):
        line = state.src[state.bMarks[number] : state.eMarks[number]]
        brackets += sum(map(line.count, _OPENING)) - sum(map(line.count, _CLOSING))
        dollars += line.count("$$")
        is_last = number + 1 == end or state.isEmpty(number + 1)
        if dollars % 2 == 0 and (dollars or (brackets <= 0 and is_last)):
            state.line = number + 1
            state.push("code_block", "code", 0).map = [start, state.line]
            return True
    return False


def _verbatim(state: "StateInline", silent: bool) -> bool:
    """A formula or a placeholder, in which nothing is markup."""
    if not (found := _VERBATIM.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.push("verbatim", "", 0).meta = {"end": found.end()}
    state.pos = found.end()
    return True


def _noting_its_end(rule: Callable[..., bool], state: "StateInline", silent: bool) -> bool:
    """The parser gives the lines of a block, but no places within them."""
    count, matched = len(state.tokens), rule(state, silent)
    if matched and len(state.tokens) > count:
        state.tokens[-1].meta = {"end": state.pos}
    return matched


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
                text = "" if is_unread else source[first:last]
                yield "fixed" if is_unread else kind, first, last, text
        else:
            yield "fixed", start, end, ""


def _inline(token: "Token") -> Iterator[_Span]:
    source, children = token.content, iter(token.children or ())
    place, closed = 0, {*_END_TAG.findall(source.lower())}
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
            kind = "break" if child.type == "softbreak" else "fixed"
        elif child.type in ("code_inline", "verbatim"):
            kind, shown = "kept", source[place:end].replace("\n", " ")
        elif child.type == "html_inline":
            kind, end, shown = _html(child, children, source, place, closed)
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
    child: "Token", rest: Iterator["Token"], source: str, place: int, closed: Container[str]
) -> tuple[Kind, int, str]:
    """The kind of a tag, its end and its text. Code takes in all up to its end tag."""
    end, event = place + len(child.content), html.events(child.content)[0]
    whole = tags.whole_element(event.tag, event.attributes) if event.kind == "start" else None
    is_known = event.tag in tags.VOID or event.tag in tags.INLINE
    if event.kind == "start" and (whole or not is_known) and event.tag not in closed:
        return "kept", end, child.content  # a placeholder, or a tag that is talked about
    if not whole:
        return tags.kind_of(event.tag, event.kind == "end") if event.tag else "unseen", end, ""
    kind = whole[0]
    for each in rest:
        if each.type == "html_inline":
            end = source.index(each.content, end) + len(each.content)
            if html.events(each.content)[0][1:3] == ("end", event.tag):
                return kind, end, html.shown(source[place:end]) if kind == "kept" else ""
    return "fixed", len(source), ""
