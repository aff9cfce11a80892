"""`stylesteer.load_pack`."""

from pathlib import Path
from typing import Any

from stylesteer.base.storage import StrPath
from stylesteer.packs.contents import Contents
from stylesteer.packs.pack import StylePack


def load_pack(path: StrPath, model: Any = None, tokenizer: Any = None) -> StylePack:
    """Open a saved pack, or the ready-made `tones` if no file has that name.

    `model` is as for `learn`; by default the pack's own is fetched.
    """
    if str(path) == "tones" and not Path(path).is_file():
        from stylesteer.packs.tones import tones

        return StylePack(tones(model, tokenizer), model, tokenizer)
    pack = StylePack(Contents.read(path), model, tokenizer)
    pack._file = Path(path).absolute()
    return pack
