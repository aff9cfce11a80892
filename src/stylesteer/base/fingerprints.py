"""What counts as a word, and what makes two sentences count as the same."""

import re
import unicodedata

# Scripts written without spaces count a character as a word.
WORD = re.compile(r"[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]|\w+(?:['’]\w+)*")


def fingerprint(text: str) -> str:
    """The letters and digits of `text`, case-folded: equal for sentences that count as one."""
    folded = unicodedata.normalize("NFKC", text).casefold()
    if folded.isascii():
        return "".join(filter(str.isalnum, folded))
    return "".join(filter(is_word_character, folded))


def is_word_character(character: str) -> bool:
    """Letters, digits and combining marks, which are the vowels of many scripts."""
    return unicodedata.category(character)[0] in "LNM"
