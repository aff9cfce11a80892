import gzip

import pytest

from stylesteer.base.errors import UserError
from stylesteer.base.fingerprints import fingerprint
from stylesteer.files.text import decode, split_lines

TEXT = "The café’s open.\nCome in.\n"


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_usual_encodings_and_line_ends_give_the_same_text(encoding, newline):
    assert decode(TEXT.replace("\n", newline).encode(encoding), "a.txt") == TEXT


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_only_accent_may_lie_anywhere_in_a_large_file(encoding):
    text = "a" * (2**20 - 1) + "é\n"
    assert decode(text.encode(encoding), "a.txt") == text


@pytest.mark.parametrize(
    "data",
    # A fixed time, since every worker must collect the same cases.
    [gzip.compress(b"text", mtime=0), bytes(range(256)), b"a\0\0\0\0b", b"%PDF-1.7\n"],
)
def test_binary_file_is_refused(data):
    with pytest.raises(UserError, match=r"a\.bin is not a text file"):
        decode(data, "a.bin")


@pytest.mark.parametrize("times", [1, 5000])
def test_damaged_utf8_is_reported_rather_than_garbled(times):
    with pytest.raises(UserError, match=f"line {2 * times + 1}:"):
        decode(TEXT.encode() * times + b"caf\xe9\n", "a.txt")
    with pytest.raises(UserError, match="line 1:"):
        decode(b"caf\xe9\n" + TEXT.encode() * times, "a.txt")


@pytest.mark.parametrize(
    "cell", ["don’t go", "5 € each", "it’s £5 – sorry…", "José Müller", "“café”", "Größe", "20°C"]
)
def test_what_excel_saves_is_read_rightly(cell):
    text = f"id,text\n1,{cell}\n"
    assert decode(text.encode("cp1252"), "a.csv") == text


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("gbk", "id,name,text\n1,王小明,hey the printer is busted\n2,李华,gonna be late\n"),
        ("cp932", "こんにちは、プリンターがまた壊れました。\n"),
        ("cp949", "id,name,text\n1,김민수,hey the printer is busted\n"),
        ("cp1251", "id,name,text\n1,Иван,hey the printer is busted\n"),
        ("cp1253", "Καλημέρα, το μηχάνημα χάλασε.\n"),
        ("cp1255", "שלום, המדפסת שוב התקלקלה\n"),
    ],
)
def test_another_script_is_not_garbled(encoding, text):
    with pytest.raises(UserError, match="name its encoding with --encoding"):
        decode(text.encode(encoding), "a.txt", option="--encoding")
    assert decode(text.encode(encoding), "a.txt", encoding) == text


def test_only_newlines_end_a_line():
    assert split_lines("a\u2028b\x0cc\r\n\rd\n") == ["a\u2028b\x0cc", "", "d"]
    assert split_lines("") == []


def test_fingerprint_ignores_case_spacing_and_punctuation():
    assert fingerprint("Is n’t the CAFE\u0301 große ?") == fingerprint("isn't the café grosse")


@pytest.mark.parametrize(("a", "b"), [("你好", "再见"), ("काम", "कम"), ("room 1", "room 2")])
def test_fingerprint_keeps_every_script_and_digits(a, b):
    assert fingerprint(a) != fingerprint(b)
