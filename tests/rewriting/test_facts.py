import pytest

from stylesteer.rewriting.facts import lost_facts


@pytest.mark.parametrize(
    ("source", "output", "lost"),
    [
        ("it costs 1,200 bucks", "The price is 1200 dollars.", []),
        ("it costs 12 bucks", "The price is 120 dollars.", ["12"]),
        ("be there at 5:30", "Please arrive at 5.", ["5:30"]),
        ("we need 3 chairs", "Three chairs are needed.", []),
        ("see https://example.org/a1.", "Kindly visit https://example.org/a1 today.", []),
        (
            "see https://example.org/a1.",
            "Kindly visit https://example.org/a12.",
            ["https://example.org/a1"],
        ),
        ("mail bo@example.org", "Write to us.", ["bo@example.org"]),
        ("tell Imogen I left", "Inform her that I left.", ["Imogen"]),
        ("Tell Imogen", "inform imogen's office", []),
        ("Imogen left. Then I did", "She departed, as did I.", ["Imogen"]),
        ("that is SO bad", "That is poor.", []),
    ],
)
def test_what_a_rewrite_lost(source, output, lost):
    assert lost_facts(source, output, is_name="Imogen".__eq__) == lost
