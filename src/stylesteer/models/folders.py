"""Which files of a folder make up a model, whether they are all there, and their digest."""

import hashlib
import json
from pathlib import Path, PurePosixPath
from typing import Any

from stylesteer.models.caching import remembered

_SMALL_FILES = {".json", ".txt", ".model", ".jinja"}
# Of the rarer tokenizers. A folder's digest leaves them out, or it would no longer be the one
# that stored packs, datastores and runs hold.
_UNDIGESTED = {".bpe", ".codes", ".spm", ".tiktoken", ".tokenizer", ".vocab"}
_OTHER_RUNTIMES = {"onnx", "openvino", "coreml", "original", "runs"}
_LARGE = 1 << 24  # bytes, from which a file's digest is remembered
# A tokenizer needs all the files of one of these.
_VOCABULARIES = (
    ("tokenizer.json",),
    ("vocab.json", "merges.txt"),
    ("vocab.txt",),
    ("*.model",),
    ("vocab.json", "*.spm"),
    ("*.tiktoken",),
    ("*.tokenizer",),
)


def needed_files(files: list[str]) -> list[str]:
    """One copy of the weights, as safetensors where there are any, and the small files."""
    paths = [path for path in map(PurePosixPath, files) if path.parts[0] not in _OTHER_RUNTIMES]
    weights = [
        path for path in paths if path.suffix == ".safetensors" and path.stem != "consolidated"
    ]
    covered = {path.parent for path in weights}
    pickles = (e for e in paths if e.match("pytorch_model*.bin") or e.name == "adapter_model.bin")
    weights += [path for path in pickles if path.parent not in covered]
    small = _SMALL_FILES | _UNDIGESTED
    return [str(path) for path in paths if path.suffix in small or path in weights]


def _has_weights(folder: Path) -> bool:
    """Whether all its weight files are there. A cut download or a purge may leave only some."""
    for name in ("model.safetensors", "pytorch_model.bin"):
        parts = read_settings(folder / f"{name}.index.json").get("weight_map")
        if _has(folder, *(parts.values() if parts else [name])):
            return True
    return False


def can_load(folder: Path) -> bool:
    """Whether it has a config, weights, a vocabulary and all the modules that it lists."""
    # BERTweet and PhoBERT keep their merges apart from their vocab.txt.
    roberta = read_settings(folder / "config.json").get("model_type") == "roberta"
    codes = ["bpe.codes"] * (roberta and _has(folder, "vocab.txt"))
    modules = [
        each for each in read_settings(folder / "modules.json") if "Normalize" not in each["type"]
    ]
    configs = [f"{each['path'] or '.'}/config.json" for each in modules]
    return (
        _has(folder, "config.json", *codes, *configs)
        and _has_weights(folder)
        and any(_has(folder, *files) for files in _VOCABULARIES)
    )


def seems_whole(folder: Path) -> bool:
    """Whether it also has the settings that a model would load without, and then go wrong."""
    # transformers downloads a sentence encoder without the files that say how it pools. It is
    # known by its notes of the files that it looked for in vain.
    kinds = read_settings(folder / "config.json").get("architectures") or ()
    headless = any(kind.endswith("Model") and "Head" not in kind for kind in kinds)
    picked = (folder.parents[1] / ".no_exist" / folder.name).exists()
    pooling = ["modules.json"] * (headless and picked)
    return can_load(folder) and _has(folder, "tokenizer_config.json", *pooling)


def folder_digest(folder: Path) -> str:
    # A user's own texts and datastores may lie beside the model.
    paths = (path for path in folder.rglob("*") if path.is_file() and path.name != "datastore.json")
    paths = (path for path in paths if path.suffix != ".txt" or path.stem in ("merges", "vocab"))
    names = [e.relative_to(folder).as_posix() for e in paths if e.suffix not in _UNDIGESTED]
    digests = (
        sha256(path) if path.stat().st_size < _LARGE else remembered("digests", path, sha256)
        for path in map(folder.joinpath, needed_files(sorted(names)))
    )
    return hashlib.sha256(b"".join(digests)).hexdigest()


def sha256(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


def _has(folder: Path, *patterns: str) -> bool:
    """A link may outlive its file."""
    return all(any(map(Path.exists, folder.glob(e))) for e in set(patterns))


def read_settings(path: Path) -> Any:
    """Empty for a missing or damaged file, which loading the model then reports if it matters."""
    try:
        return json.loads(path.read_bytes())
    except (OSError, ValueError):
        return {}
