"""Parsing documents, and putting rewrites back. The texts are model-written."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stylesteer.files.documents.parsing import FORMATS, Parser
from stylesteer.files.documents.pieces import LINE
from stylesteer.packs.documents.outline import Outline, Rewritten


def outline(text, format, keep=()):
    parser = Parser(format, keep)
    return Outline(parser.pieces(LINE.findall(text)), parser)


def read(text, format, keep=()):
    return [each.readable for each in outline(text, format, keep).sentences]


def rewritten(text, format, change):
    found = outline(text, format)
    plain = (each.undisguised() for each in found.sentences)
    done = {e.key: Rewritten((e.placed(change(e.text)),), ()) for e in plain}
    return found.result(done).output


def faults(text, format, output, keep=()):
    [sentence] = outline(text, format, keep).sentences
    return sentence.undisguised().faults(output)


PAGE = """---
title: ur router
---
# Resetting ur old router #

Stuff's broken? Try
this:

- [x] hold the **reset button** for 10 secs
- check out [our guide](https://acme.example/a_b "the title") if ur
  stuck

> quoted and
> wrapped.

| Name | What it's for |
|------|:--------------|
| `-f` | skips a \\| b checks |

    indented code here

```sh
rm -rf the cache
```

<div>left as it is</div>

[ref]: https://acme.example "not prose at all"
"""


def test_markdowns_prose_is_found():
    assert read(PAGE, "markdown") == [
        "Resetting ur old router",
        "Stuff's broken?",
        "Try this:",
        "hold the reset button for 10 secs",
        "check out our guide if ur stuck",
        "What it's for",
        "skips a | b checks",
    ]


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_all_else_in_markdown_comes_back(ending):
    expected = PAGE
    for old in ("Resetting ur old router", "Stuff's broken? Try\nthis", "hold the", "reset button"):
        expected = expected.replace(old, old.upper())
    for old in ("for 10 secs", "check out [our guide]", "if ur\n  stuck"):
        expected = expected.replace(old, old.upper())
    expected = expected.replace("What it's for", "WHAT IT'S FOR")
    expected = expected.replace("skips a \\| b checks", "SKIPS A \\| B CHECKS")
    page, expected = (each.replace("\n", ending) for each in (PAGE, expected))
    assert rewritten(page, "markdown", str.upper) == expected


def test_all_else_in_html_comes_back():
    page = (
        "<!DOCTYPE html><style>p {a: b}</style><script>if (a<b) say('hi there')</script>\n"
        "<p title='keep this one' class=a>{}<!-- note --></p><pre>as it\nis</pre>"
        '<blockquote type="cite">old <b>mail</b></blockquote><![weird]><p>{}'
    )
    first = 'fish &amp; chips&rsquo; <a href="x?a=b&c">menu is\n   here</a>, run <code>ls -a</code>'
    upper = 'FISH &amp; CHIPS&rsquo; <a href="x?a=b&c">MENU IS\n   HERE</a>, RUN <code>ls -a</code>'
    before, after = (
        page.replace("{}", one, 1).replace("{}", two)
        for one, two in ((first, "no end tag"), (upper, "NO END TAG"))
    )
    assert rewritten(before, "html", str.upper) == after


@pytest.mark.parametrize(
    ("source", "output", "expected"),
    [
        ("[the guide](a.md) is cool", "Please see the guide.", "Please see [the guide](a.md)."),
        ("**don't** unplug it", "Please do not unplug it.", "Please **do not** unplug it."),
        ("hit the *reset btn* now", "Hit the reset button now.", "Hit the *reset button* now."),
        ("**gonna be late**.", "I will be late.", "**I will be late**."),
        ("a ***big* red** box", "It is a big red box.", "It is a ***big* red** box."),
        ("tap ![i](i.png) to go", "Please tap to go.", "Please tap ![i](i.png) to go."),
        ("it's true[^1], ok", "It is true, yes.", "It is true[^1], yes."),
        (
            "see [[A B]], $x_1 \\le y$ [sic]",
            "See [[A B]], $x_1 \\le y$ [sic].",
            "See [[A B]], $x_1 \\le y$ [sic].",
        ),
        ("try this:", "Please try this.", "Please try this:"),
        ("two times three", "1. Use 2 * 3 <b>", "1\\. Use 2 \\* 3 \\<b>"),
        ("## fixing ur router", "Fixing your router.", "## Fixing your router"),
        (
            "- u should not\n  restart it",
            "You must not do a restart.",
            "- You must not do\n  a restart.",
        ),
    ],
)
def test_marks_stay_around_the_right_words(source, output, expected):
    assert rewritten(source, "markdown", lambda text: output) == expected


def test_a_mark_may_reach_over_sentences():
    outputs = {"so it broke.": "Thus it failed and broke.", "sorry about that": "Sorry about it."}
    found = rewritten("so it *broke. sorry* about that", "markdown", outputs.get)
    assert found == "Thus it failed and *broke. Sorry* about it."


@pytest.mark.parametrize(
    "span",
    [
        *("{name}", "{{name}}", "{{ user.name }}", "${name}", "%s", "%(name)s", "%1$s", "%.2f"),
        *("`rm -rf x`", "https://a.example/b_(c)?d=e.f", "www.acme.example/a", "bo.li@a.example"),
    ],
)
def test_a_protected_span_survives_or_is_named(span):
    source = f"we lost {span}, try again"
    assert read(source, "lines") == [source]
    assert rewritten(source, "lines", lambda text: f"Sorry: {span.upper()}.") == f"Sorry: {span}."
    assert faults(source, "lines", "We lost the thing.") == (f"lost {span}",)
    [sentence] = outline(source, "lines").sentences
    assert sentence.placed(f"{sentence.text} soon.") == f"{source} soon."


@pytest.mark.parametrize(
    ("source", "output", "expected"),
    [
        ("due {day}", "Due {{day}}.", "invented { }"),
        ("due {day}", "Due {day}, {name}.", "invented { }"),
        ("due {day}", "Due {day} or {day}.", "repeated {day}"),
        ("%s owes %d", "%d is owed by %s.", "changed the order of %s, %d"),
        ("%s got 5%% off", "%s got 5% off.", "lost %%"),
        ("see a.de/x now", "See a.de/x/page now.", "invented a.de/x/page"),
        ("go {% if a %}now{% endif %} ok", "Go now.", "a template's condition"),
        ("%s is sure", "%s is 100% sure.", "invented %"),
        ("we love acme cloud", "We love the cloud.", "lost acme cloud"),
        ("see [the guide](a) ok", "Consult our documentation.", "lost the marked words the guide"),
        ("one and\ntwo and\nthree", "Count.", "too short for its lines"),
    ],
)
def test_a_rewrite_that_would_damage_the_document_is_refused(source, output, expected):
    [fault] = faults(source, "markdown", output, keep=("Acme Cloud",))
    assert fault.startswith(expected.removesuffix(" { }"))


def test_a_stand_in_is_no_word_of_the_sentence():
    [sentence] = outline("my\xa0x1 is %s, {a}{b}", "lines").sentences
    assert sentence.text == "my x1 is Z1, Z2Z3"
    assert sentence.placed("My X1 is Z1 and Z2Z3.") == "My X1 is %s and {a}{b}."


def test_a_percentage_is_no_placeholder():
    assert faults("it's 15% off, 100%sure", "lines", "It is a 15 percent discount.") == ()


EMAIL = """Subject: ur order

Hi Tom,

sorry for the mess with order 77120. we sent the
wrong size.

Cheers,
Maria Lopez
Acme Support | +1 555 0142

On Mon, 3 May 2021 at 09:12, Tom Hale
<tom@acme.example> wrote:
> where is my
> order?
"""


def test_only_the_writers_prose_of_an_email_is_rewritten():
    first = "sorry for the mess with order 77120."
    assert read(EMAIL, "prose") == [first, "we sent the wrong size."]
    assert read(EMAIL, "lines") == [first, "we sent the", "wrong size."]
    assert read("hi {name},\nit's late.\n-- \nBo Li\nshoe shop\n", "prose") == ["it's late."]
    assert read("ok then.\n\n-----Original Message-----\nold text here.", "prose") == ["ok then."]
    assert read("hey call me back\nthanks\nsee u", "lines") == [
        "hey call me back",
        "thanks",
        "see u",
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("you should restart the\nserver", ["you should restart the server"]),
        ("we sent the parcel out to\nLondon today", ["we sent the parcel out to London today"]),
        (
            "How we ship\nWe ship on all days of the week.",
            ["How we ship", "We ship on all days of the week."],
        ),
        ("- one thing that\n  wraps\n- another", ["one thing that wraps", "another"]),
        ("run this\n```\nls the files\n```\nok", ["run this", "ok"]),
    ],
)
def test_wrapped_lines_are_one_sentence(text, expected):
    assert read(text, "prose") == expected


@pytest.mark.parametrize(
    ("format", "text", "expected"),
    [
        (
            "lines",
            "cheers\nok cool\nHey THIS IS BAD!\nTo: be fair",
            "cheers|ok cool|Hey THIS IS BAD!|To: be fair",
        ),
        ("prose", "see below.\nFrom: 3 May\n\nwe'll write.", "see below.|we'll write."),
        (
            "prose",
            "Notes\n~~~~~\n\nwe fixed it.\n```x``` is how",
            "we fixed it.|```x``` is how",
        ),
        ("prose", "Run this:\n\n    make test\n    make it\n\nthen wait", "Run this:|then wait"),
        ("prose", "order: one hat\nstatus: sent", "order: one hat|status: sent"),
        (
            "prose",
            "Dear valued customer,\nit's late.\nThanks!\nAnna Li\nSupport Lead",
            "it's late.",
        ),
        ("prose", "Tom,\nit's late.\n\nCheers, Anna", "it's late."),
        ("html", "<p>click <button>Save</button> <svg><g/></svg>now</p>", "click Save now"),
        ("html", "u should not<br>\nrestart it.<br>Then go", "Then go"),
        ("html", "restart the<br>\nserver.<br>Then go", "restart the server.|Then go"),
        ("html", '<p translate="no">as it is</p><p>not this one</p>', "not this one"),
        ("html", '<p>new text</p><div id="divRplyFwdMsg">From: Tom</div><p>old text', "new text"),
        ("markdown", "[^1]: see the docs\n[^2]: ask tom about it", "see the docs|ask tom about it"),
        ("markdown", ":::tip\nthis is a tip\n:::\n\n!!! note\n    a note", "this is a tip|a note"),
        ("markdown", "export ur data with a=b", "export ur data with a=b"),
        ("markdown", "u can pass <script> tags. ok", "u can pass <script> tags.|ok"),
        ("markdown", "---\nsome prose here.\n\n---", "some prose here."),
        ("markdown", "it's late.\n\n-- \nAnna Li\nAcme Support", "it's late."),
        ("markdown", "{% if vip %}ur a star.{% endif %}", "ur a star."),
    ],
)
def test_what_only_looks_like_prose_or_like_none(format, text, expected):
    assert "|".join(read(text, format)) == expected


@pytest.mark.parametrize(
    "text",
    [
        "see https://shop.example.com/track?id=2045 for ur order, it's gonna be late",
        "it's at https://shop.example.com/caf=C3=A9?id=20",
        "we set timeout=20 and it's still gonna crash",
        "x=25 so we're gonna need more",
        "Awful\nOverpriced\nTerrible Food\nRude Staff\nWorst Pizza Ever",
        "that sucks\nawful service\nrubbish",
    ],
)
def test_ordinary_lines_are_neither_code_nor_names(text):
    assert read(text, "prose") == text.splitlines()
    assert [read(line, "prose") for line in text.splitlines()] == [[e] for e in text.splitlines()]


@pytest.mark.parametrize(
    ("text", "expected", "left"),
    [
        ("the caf=C3=A9 is shut\nwe don=92t care\nsee u=20", [], {"code": 3}),
        ("late.\n\nFrom: 9am\nTo: 5pm\n\nneed u all.", ["late.", "need u all."], {"label": 2}),
        ("late.\n\nFrom: London\nTo: Paris\n\nneed u.", ["late.", "need u."], {"label": 2}),
        (
            "Date: Friday 5 June\nTime: 7pm\nNote: bring ur own booze",
            ["Note: bring ur own booze"],
            {"label": 1, "name": 1},
        ),
        ("Dan", [], {"name": 1}),
        ("Maria Lopez", [], {"name": 1}),
        ("Looking forward to hearing from you,\nDan", [], {"greeting": 1, "name": 1}),
        ("it's late\ncheers mate,\ndan", ["it's late"], {"greeting": 1, "name": 1}),
        ("Thanks a bunch,\ndan", [], {"greeting": 1, "name": 1}),
        ("later,\ndan", [], {"greeting": 1, "name": 1}),
        ("keep on trucking,\ndan", [], {"unsure": 2}),
        ("can u bring the slides\nsam", ["can u bring the slides"], {"name": 1}),
        ("awful service\nrefund", ["awful service"], {"name": 1}),
        ("hey team,\nrubbish", ["rubbish"], {"greeting": 1}),
        ("no i didn't\nthanks\ndan", ["no i didn't"], {"greeting": 1, "name": 1}),
        ("gonna be late. - Dan", ["gonna be late."], {"name": 1}),
        ("It broke. Typical.", ["It broke.", "Typical."], {}),
        ("send it to\ndan smith\n12 high street\nleeds", [], {"unsure": 2, "name": 2}),
        ("dan smith\n12 high street\nleeds", [], {"name": 3}),
    ],
)
def test_what_is_left_alone_is_counted_as_what_it_is(text, expected, left):
    assert (read(text, "prose"), outline(text, "prose").left_alone) == (expected, left)


@pytest.mark.parametrize("own", ["", "ok will do"])
@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("prose", "---------- Forwarded message ---------\nFrom: Bob <b@x.com>\nSubject: hi"),
        ("prose", "From: Bob\nSent: Monday"),
        ("markdown", "-----Original Message-----"),
        ("markdown", "**From:** Bob\n**Sent:** Monday"),
        ("html", "<hr><div><b>From:</b> Bob<br><b>Sent:</b> Monday</div><p>"),
    ],
)
def test_an_earlier_message_is_left_alone(format, text, own):
    assert read(f"{own}\n\n{text}\n\nwe ain't gonna pay u a dime", format) == [own] * bool(own)


@pytest.mark.parametrize("format", ["prose", "markdown"])
def test_a_mails_own_header_starts_no_earlier_message(format):
    assert read("From: bo@a.example\nSubject: hi\n\nwe ain't paying", format) == ["we ain't paying"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("it's <a week away but we need >10 people", None),
        ("it's <a week away but we need>10 people", None),
        ("the fee is $5 and the deposit is 20$ so pay up", None),
        ("put <your full name> in <a href='x' >it<br />", "put X1 in X2itX3"),
        ("so $2 + 3$ is five", "so X1 is five"),
        ("pay {sign}10.50 by `day`5", "pay X1 by X2"),
    ],
)
def test_a_stand_in_hides_no_words_and_touches_no_number(text, expected):
    [sentence] = outline(text, "prose").sentences
    assert sentence.text == (expected or text)
    assert sentence.placed(f"{sentence.text} now") == f"{text} now"


def test_a_long_url_does_not_set_the_width():
    text = f"see\nhttps://a.example/{'b' * 70}\nand know that u should never restart\nPostgres."
    assert len(read(text, "prose")) == 1


BITS = [
    *(
        "word",
        "Two words. ",
        "dr. ",
        "é中",
        " ",
        "  ",
        "\t",
        "\n",
        "\n\n",
        "\r\n",
        "\r",
        "\0",
        "\ufffc",
    ),
    *(
        "*",
        "**",
        "_",
        "`",
        "```",
        "~~",
        "[",
        "]",
        "](a)",
        "![",
        "[x]: y",
        "[ ] ",
        "[^1]",
        "\\",
        "|",
    ),
    *("# ", "> ", "- ", "1. ", "---", "|-|-|", "<b>", "</b>", "<p>", "<code>", "</code>", "<br>"),
    *(
        "<!--",
        "-->",
        "<",
        ">",
        "<![",
        "&amp;",
        "&",
        "<a:b>",
        "{a}",
        "%s",
        "http://a.b",
        "Hi,",
        '"',
        " the",
        "$$",
        "<li translate=no>",
        "From: a@b",
        "-- ",
    ),
]
DOCUMENTS = st.lists(st.sampled_from(BITS), max_size=30).map("".join) | st.text(max_size=40)


@pytest.mark.parametrize("format", FORMATS)
@settings(derandomize=True, deadline=None, max_examples=400)
@given(DOCUMENTS)
def test_any_rewrite_that_fits_keeps_the_lines_of_any_document(format, text):
    found = outline(text, format)
    assert found.source == text
    for sentence in found.sentences:
        if not sentence.faults(output := f"Well {sentence.text.swapcase()}"):
            assert len(LINE.findall(sentence.placed(output))) == len(LINE.findall(sentence.raw))
