import pytest

from stylesteer.rewriting.answer import answer_end, clean


@pytest.mark.parametrize(
    ("source", "raw", "output"),
    [
        ("hi", 'Hello." I hope this is_plain_linear!', "Hello."),
        ("hi", "It's Ann's.\"", "It's Ann's."),
        ("hi", "Hello.\nInput: more", "Hello."),
        ("hi", "Hello.” More", "Hello."),
        ("hi", '" Nothing', ""),
        ("the film Up", 'The film "Up" is good." More', 'The film "Up" is good.'),
        ('he said "no"', 'He said "no"." More', 'He said "no".'),
        ('"No," he said', '"No," said he."', '"No," said he.'),
        ('a 5" nail', 'One 5" nail." More', 'One 5" nail.'),
        ('a 5" nail', 'A five-inch nail."\nMore', "A five-inch nail."),
        ("hi", 'Hello. "', "Hello."),
        ("hi", '"', ""),
        ("sad", 'so sad :(" This is informal.', "so sad :("),
        ("sad", 'so sad :("', "so sad :("),
        ("good", '"It is good."', "It is good."),
        ('"Hi" he said.', 'Hi" he said."', '"Hi" he said.'),
        ("he said hi", 'He said "hi."\n', 'He said "hi."'),
    ],
)
def test_the_answer_ends_at_its_own_closing_quote(source, raw, output):
    assert clean(raw, source, finished=True) == output


def test_a_quotation_inside_does_not_end_it():
    assert answer_end('He said "no"', 'he said "no"') is None
