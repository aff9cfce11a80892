"""The packs of a server, and the models that they share."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from stylesteer.base.errors import UserError
from stylesteer.base.settings import BackendSetting, Settings, check_known, parse, unknown
from stylesteer.base.storage import digest
from stylesteer.packs.loading import load_pack
from stylesteer.packs.pack import StylePack

_WARM_UP = "This is a first sentence, so that all is loaded."


class ServeSettings(Settings):
    backend: BackendSetting = "auto"


class Shelf:
    def __init__(
        self,
        paths: Sequence[Path],
        model: str | None = None,
        values: Mapping[str, Any] | None = None,
    ) -> None:
        self.settings = parse(ServeSettings, values or {}, "--set").model_dump()
        self.packs: dict[str, StylePack] = {}
        for path in paths:
            if path.stem in self.packs:
                raise UserError(f"Two packs are named '{path.stem}'. Rename one of the files.")
            self.packs[path.stem] = load_pack(path, model)

    def load(self) -> None:
        shared: dict[str, StylePack] = {}
        for pack in self.packs.values():
            contents = pack._contents
            roles = [contents.models[role] for role in ("model", "selector", "checker")]
            # The key has the weights' sample, so that a pack never shares a model it would refuse.
            sample = contents.weights.round(2).tolist()
            key = digest([roles, contents.settings.get("dtype"), sample])
            pack._models = shared.setdefault(key, pack)._models
            pack.rewrite(_WARM_UP, pack.styles[-1], "vector", **self.settings)
            _ = pack._open_as_saved().embed

    def find(self, name: str | None, *styles: str | None) -> tuple[str, StylePack]:
        """With no name, the first pack that has the styles."""
        if name is not None:
            check_known("pack", [name], self.packs)
            return name, self.packs[name]
        wanted = {style.casefold(): style for style in styles if style is not None}
        for name, pack in self.packs.items():
            if wanted.keys() <= {*map(str.casefold, pack.styles)}:
                return name, pack
        known = {each.casefold(): each for pack in self.packs.values() for each in pack.styles}
        if missing := [style for key, style in wanted.items() if key not in known]:
            raise UserError(unknown("style", missing[0], known.values()))
        raise UserError(f"No pack has both {' and '.join(map(repr, wanted.values()))}.")
