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


def test_damaged_utf8_is_reported_rather_than_garbled():
    with pytest.raises(UserError, match="line 3"):
        decode(TEXT.encode() + b"caf\xe9\n", "a.txt")


def test_only_newlines_end_a_line():
    assert split_lines("a\u2028b\x0cc\r\n\rd\n") == ["a\u2028b\x0cc", "", "d"]
    assert split_lines("") == []


def test_fingerprint_ignores_case_spacing_and_punctuation():
    assert fingerprint("Is n’t the CAFE\u0301 große ?") == fingerprint("isn't the café grosse")


@pytest.mark.parametrize(("a", "b"), [("你好", "再见"), ("काम", "कम"), ("room 1", "room 2")])
def test_fingerprint_keeps_every_script_and_digits(a, b):
    assert fingerprint(a) != fingerprint(b)
