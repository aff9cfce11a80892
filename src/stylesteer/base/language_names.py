"""The languages that can be recognised, by their ISO 639-1 codes."""

import re
from typing import Annotated

from pydantic import AfterValidator

ENGLISH = "en"
UNDETERMINED = "und"  # any other language, or several

_LISTED = """
af Afrikaans, am Amharic, ar Arabic, as Assamese, az Azerbaijani, be Belarusian, bg Bulgarian,
bn Bengali, br Breton, bs Bosnian, ca Catalan, cs Czech, cy Welsh, da Danish, de German, el Greek,
en English, eo Esperanto, es Spanish, et Estonian, eu Basque, fa Persian, fi Finnish, fr French,
ga Irish, gl Galician, gu Gujarati, he Hebrew, hi Hindi, hr Croatian, hu Hungarian, hy Armenian,
id Indonesian, is Icelandic, it Italian, ja Japanese, jv Javanese, ka Georgian, kk Kazakh,
km Khmer, kn Kannada, ko Korean, ku Kurdish, ky Kyrgyz, la Latin, lo Lao, lt Lithuanian,
lv Latvian, mg Malagasy, mk Macedonian, ml Malayalam, mn Mongolian, mr Marathi, ms Malay,
mt Maltese, ne Nepali, nl Dutch, no Norwegian, or Odia, pa Punjabi, pl Polish, ps Pashto,
pt Portuguese, ro Romanian, ru Russian, si Sinhala, sk Slovak, sl Slovenian, sq Albanian,
sr Serbian, sv Swedish, sw Swahili, ta Tamil, te Telugu, th Thai, tl Tagalog, tr Turkish,
ug Uyghur, uk Ukrainian, ur Urdu, vi Vietnamese, xh Xhosa, zh Chinese, zu Zulu
"""
NAMES: dict[str, str] = dict(re.findall(r"(\w+) (\w+)", _LISTED))


def name_of(code: str) -> str:
    return NAMES.get(code, "another language, or several")


def _known(code: str) -> str:
    if code in (*NAMES, UNDETERMINED):
        return code
    given = re.split("[-_]", code.lower())[0]
    meant = [each for each, name in NAMES.items() if given in (each, name.lower())]
    hint = f" Did you mean '{meant[0]}'?" if meant else ""
    raise ValueError(
        f"unknown language '{code}'.{hint} Write a code such as de or ja, or {UNDETERMINED} for a "
        "language that has none here"
    )


Language = Annotated[str, AfterValidator(_known)]
