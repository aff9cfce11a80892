"""What a run's tables were made with: software, devices, models and prompts."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from stylesteer.base.storage import Header, StrPath, read_arrays, read_header
from stylesteer.base.versions import __version__
from stylesteer.report.inputs import FORMATS, header_of, label

_SOFTWARE = ("stylesteer", "torch", "transformers", "device")


def provenance(summaries: Sequence[StrPath]) -> Header:
    """From the files that these tables were made of. Each file says what made it."""
    environments: list[Header] = []
    models, prompts = dict[str, str](), dict[tuple[str, str, str], list[str]]()
    for kind, header in _headers(summaries):
        for made_with in filter(None, map(header.get, ("made_with", "scored_with"))):
            environments.append({k: v for k, v in made_with.items() if k != "batches"})
        judges = header.get("judges", {}).values()
        named = [header, *map(header.get, ("model", "perplexity"))]
        named += [*header.get("scorers", {}).values(), *header.get("other_models", ())]
        named += [each.get(part) for each in judges for part in ("classifier", "encoder")]
        models |= {e["name"]: e["revision"] for e in named if e and e.get("revision")}
        for each in header.get("prompts", ()) if kind == "scores" else ():
            key = header["model"]["name"], label(each["direction"]), each["text"]
            prompts[key] = [*dict.fromkeys([*prompts.get(key, ()), *each["methods"]])]
        if kind in ("scores", "losses", "judged") and not {"made_with", "scored_with"} & {*header}:
            environments.append(dict.fromkeys(_SOFTWARE, "not recorded"))
    return {
        "stylesteer": __version__,
        "computed_with": [*{str(each): each for each in environments}.values()],
        "models": dict(sorted(models.items())),
        "prompts": [
            {"model": model, "direction": direction, "methods": methods, "text": text}
            for (model, direction, text), methods in prompts.items()
        ],
    }


def _headers(summaries: Sequence[StrPath]) -> Iterator[tuple[str, Header]]:
    inputs = (read_header(path, "table summary")["inputs"] for path in summaries)
    kinds = {Path(path): kind for each in inputs for kind in each for path in each[kind]}
    for path, kind in kinds.items():
        if path.suffix == ".safetensors" and path.exists():
            yield kind, read_arrays(path, kind)[1]
        elif kind in FORMATS and path.exists():
            yield kind, header_of(path, kind)
