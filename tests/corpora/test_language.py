import german
import pytest
import tiny
from runs import LIBRARY

from stylesteer.base.errors import UserError
from stylesteer.corpora.benchmark import load_benchmark
from stylesteer.corpora.prepare import prepare

ENGLISH = {"informal": tiny.sentences(side=0)[:36], "formal": tiny.sentences(side=1)[:36]}
MIXED = {"informal": ENGLISH["informal"], "formal": german.STYLES["formal"]}
STRAY = {style: texts + german.STYLES[style][:4] for style, texts in ENGLISH.items()}
SLANG = "thx,kk,cya l8r,lol,brb,omg wtf,nah bruh,yeet,sup dawg,idk man,gg ez,no cap fr fr,ya,ty,np"


def prepared(folder, styles, **keys):
    entry = load_benchmark(german.benchmark(folder, styles, **keys), LIBRARY)
    return prepare(entry, folder, folder, seed=0)[1]["kept"]


@pytest.mark.parametrize(
    ("styles", "keys", "message"),
    [
        (german.STYLES, {}, "in English, but .* in German, such as 'K.*Write `language: 'de'`"),
        (german.STYLES, {"language": "nl"}, "in Dutch, but .*Write `language: 'de'`"),
        (ENGLISH, {"language": "de"}, "in German, but .*Write `language: 'en'`"),
        (MIXED, {}, "Write `language: 'und'`"),
        (MIXED, {"language": "de"}, "Write `language: 'und'`"),
        (german.STYLES, {"language": "German"}, "unknown language 'German'. Did you mean 'de'"),
        (german.STYLES, {"language": "de-AT"}, "Did you mean 'de'"),
        (german.STYLES, {"language": False}, "quote it"),  # as YAML reads `no`
        (german.STYLES, {"language": "de", "cleaning": {"recase": True}}, "English rules"),
    ],
)
def test_a_wrong_language_is_refused_with_the_right_one(tmp_path, styles, keys, message):
    with pytest.raises(UserError, match=message):
        prepared(tmp_path, styles, **keys)


@pytest.mark.parametrize(
    ("styles", "language"),
    [
        (german.STYLES, "de"),
        (STRAY, "en"),
        (ENGLISH | {"informal": SLANG.split(",")}, "en"),
        (MIXED, "und"),
    ],
)
def test_stray_lines_and_slang_are_no_mismatch(tmp_path, styles, language):
    assert prepared(tmp_path, styles, language=language) == sum(map(len, styles.values()))


def test_a_test_split_in_another_language_is_found(tmp_path):
    (tmp_path / "test").mkdir()
    english = {"informal": tiny.sentences(side=0), "formal": tiny.sentences(side=1)}
    [train] = german.benchmark(tmp_path, english)["sources"]
    [test] = german.benchmark(tmp_path / "test")["sources"]
    with pytest.raises(UserError, match="another language, or several"):
        prepared(tmp_path, english, sources=[train, test | {"split": "test"}], test=30)


def test_the_german_entry_pins_every_file():
    entry = load_benchmark("optional/formality-de", LIBRARY)
    assert entry.language == "de" and all(each.sha256 for each in entry.files())
