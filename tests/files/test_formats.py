import pytest

from stylesteer.base.errors import UserError
from stylesteer.files.reading import Options, opened


def test_half_an_emoji_is_refused_before_it_must_be_written(tmp_path):
    (path := tmp_path / "a.jsonl").write_text('{"text": "hi"}\n{"text": "ho", "note": "\\ud83d"}\n')
    with pytest.raises(UserError, match="line 2 has half of an emoji"), opened(path, Options()):
        pass
