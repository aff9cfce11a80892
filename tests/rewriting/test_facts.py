import pytest

from stylesteer.rewriting.checks.facts import lost_facts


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
        ("NASA wants my iPhone", "They want my phone.", ["NASA", "iPhone"]),
        ("send it ASAP", "Send it as soon as possible.", []),
        ("see example.com/help", "See the site.", ["example.com/help"]),
        ("<https://example.org/x> at 5", "https://example.org/x at 5:00", []),
        ("it is -5 out, 3-4 in", "It is 5 out, 3 to 4 in.", ["-5"]),
        ("that is SO bad", "That is poor.", []),
    ],
)
def test_what_a_rewrite_lost(source, output, lost):
    assert lost_facts(source, output, is_name={"Imogen", "NASA", "ASAP"}.__contains__) == lost
