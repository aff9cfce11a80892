"""What never goes to the model, and is counted. The texts are model-written."""

import pytest
from packs.test_parsing import faults, outline, read, rewritten

from stylesteer.files.documents.parsing import Parser
from stylesteer.packs.documents.outline import Outline


def seen(text, format="prose"):
    found = outline(text, format)
    return "|".join(each.text for each in found.sentences), found.left_alone


@pytest.mark.parametrize("format", ["lines", "prose", "markdown", "html"])
@pytest.mark.parametrize(
    "quotation",
    ["“grab it n go”", '"Go away. I mean it."', "'i don't care'", "‘no dogs’", "« à midi »"],
)
def test_quoted_words_stay(format, quotation):
    assert seen(f"he was like {quotation} lol", format) == ("he was like X1 lol", {"quotation": 1})


@pytest.mark.parametrize(
    "text",
    [
        "get 'em while the dogs' bowls r full, rock 'n' roll in the '90s",
        'my 27" screen and the 32" tv r busted',
        "it's $5-$10, like 20%-30% off, at 5:30 :D see 3/4/5 and/or w/e",
        "hey call me",
        "Great service",
        "OK",
    ],
)
def test_what_only_looks_like_a_quotation_a_placeholder_or_a_name(text):
    assert seen(text) == (text, {})


def test_a_quotation_keeps_its_own_stop():
    outputs = {'he said "Go."': 'He stated "Go.".', "Then i left": "Then I left."}
    found = rewritten('he said "Go." Then i left', "prose", outputs.get)
    assert found == 'He stated "Go." Then I left.'
    assert faults("it says “n go”", "prose", "It says “and go”.") == ("lost “n go”",)


def test_a_benchmarks_sentence_is_read_as_it_is():
    parser, text = Parser("prose"), 'he said "no way". it cost _num_ bucks'
    [sentence] = Outline(parser.pieces([text]), parser, split_above=100).sentences
    assert sentence.text == text


@pytest.mark.parametrize("format", ["prose", "markdown"])
@pytest.mark.parametrize(
    "span",
    [
        *("%1$lld", "%5.2lf", "%<n>s", "%#@count@", "%1", ":name", "@name@", "__NAME__", "#NAME#"),
        *("[name]", "[your name]", "<name>", "<<name>>", "first_name", "$(name)", "*|FNAME|*"),
        *("{n, plural, one {# hat} other {# hats}}", "{n, plural,\n  one {a hat}\n  other {hats}}"),
        *("$2\\alpha + \\beta$", "$|x|$", "$a*b*c$", "$\\{x\\}$", "\\(y_1\\)", "C:\\Users\\a.txt"),
    ],
)
def test_anything_shaped_like_a_placeholder_or_a_formula_stays(format, span):
    [sentence] = outline(f"u got {span}, cool", format).sentences
    assert sentence.text == "u got X1, cool"
    assert sentence.placed("You have X1.") == f"You have {span}."


def test_a_numbered_placeholder_may_be_a_price():
    assert seen("u owe $1 now") == ("u owe $1 now", {})
    assert faults("u owe $1 now", "prose", "You owe one dollar.") == ("lost $1",)


HEADERS = "Delivered-To: a@example.org\nARC-Seal: i=1;\n\tb=c d\nSubject: one that is\n folded\n"


@pytest.mark.parametrize(
    ("text", "expected", "left"),
    [
        ("ship it here:\n12 High Street\nLondon N1 2AB\n\nDan", "ship it here:", {"name": 3}),
        ("ship it here\nflat 3, 22 baker st\nlondon nw1 6xe\nuk", "ship it here", {"name": 3}),
        (
            "plz ship the new parcel and the invoice to\nDan Smith\n12 High Street",
            "plz ship the new parcel and the invoice to",
            {"name": 2},
        ),
        ("gonna be late\n- priya", "gonna be late", {"name": 1}),
        ("gonna be late\nThanks Dan", "gonna be late", {"greeting": 1}),
        ("it's late\ncheers\nsam jones\nsales lead", "it's late", {"greeting": 1, "name": 2}),
        ("it's late\n--\nbtw send the file", "it's late|btw send the file", {}),
        ("Shopping List\nbuy some milk", "buy some milk", {"name": 1}),
        (f"{HEADERS}\ngonna be late", "gonna be late", {"header": 5}),
        ("see below\n\nFrom: Tom\nSent: Monday\n\nold stuff", "see below", {"quote": 3}),
        ("ok\n\nOn 3 May, Tom wrote:\nthis is his", "ok", {"quote": 2}),
        ("ok\nFrom: bo@a.example\nrunning late", "ok|running late", {"header": 1}),
        ('she wrote:\n"hey u\nwe closed"\nkinda rude', "she wrote:|kinda rude", {"quotation": 1}),
        ('"One part.\n\n"Another."\n\nso he said', "so he said", {"quotation": 2}),
        (f"it has {'many, ' * 60}parts. ok", "ok", {"long": 1}),
    ],
)
def test_plain_text(text, expected, left):
    assert seen(text) == (expected, left)


def test_a_long_sentence_is_cut_only_between_whole_clauses():
    first, second = f"we don't want {'very ' * 40}old hats,", f"but we do want {'new ' * 40}ones"
    assert read(f"{first} {second}", "prose") == [first, second]


@pytest.mark.parametrize(
    ("text", "expected", "left"),
    [
        (
            "> theirs\n> - also theirs\n\nmine\n\n> [!NOTE]\n> mine too",
            "mine|mine too",
            {"quote": 2},
        ),
        ("<blockquote>\n\ntheirs\n\n</blockquote>\n\nmine", "mine", {"quote": 1}),
        ("he said <q>no way</q> lol", "he said X1 lol", {"quotation": 1}),
        ("import {\n  a,\n  b\n} from './x'\n\nimport ur data", "import ur data", {"code": 4}),
        ("export const a = {\n  b: 'c d',\n\n  e: 'f g'\n}\n\nmine", "mine", {"code": 3}),
        ("it's like\n$$\na\n+ b\n$$\nok then", "it's like|ok then", {"code": 1}),
        ("$$\na\n\n= b c\n$$\n\n## Setup", "", {"code": 2, "label": 1}),
    ],
)
def test_markdown(text, expected, left):
    assert seen(text, "markdown") == (expected, left)


@pytest.mark.parametrize("depth", [10, 45, 200])
def test_no_depth_of_a_list_hides_the_rest(depth):
    items = [f"level {number} is busted" for number in range(depth)]
    text = "".join(f"{'  ' * number}- {each}\n" for number, each in enumerate(items))
    assert read(f"{text}\nthe end", "markdown") == [*items, "the end"]


@pytest.mark.parametrize(
    "start",
    [
        "<ul><li translate=no>keep it<li>",
        "<ul><li translate=no>keep<ul><li>and this</ul>and this<li>",
        '<p translate="NO">keep <b>it<p>',
        "<div><p class=notranslate>keep it</div>",
        "<table><tr><td translate=no><p>keep it<tr><td>",
        "<dl><dt translate=no>keep it<dd>",
    ],
)
def test_an_element_of_html_ends_where_its_end_tag_is_implied(start):
    assert seen(f"{start}can u send it", "html") == ("can u send it", {"marked": 1})


def test_quotes_in_html():
    page = "<blockquote><p>their words</blockquote><p>he said <q>no way</q> lol"
    assert seen(page, "html") == ("he said X1 lol", {"quote": 1, "quotation": 1})


def test_a_span_within_a_piece_that_cannot_be_split_ends_the_parse():
    assert outline("a\0 “b ", "markdown").source == "a\0 “b "
