"""Continue raw prompts: no instruction, no chat template and no cleaning."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from pydantic import Field, NonNegativeInt, PositiveInt

from stylesteer.base.errors import UserError
from stylesteer.base.settings import BackendSetting, Dtype, check_known, parse
from stylesteer.base.storage import Header, read_json, seed_for
from stylesteer.engine.interventions import Mixture
from stylesteer.engine.rule import DECODINGS, DecodingRule
from stylesteer.files.formats import Row
from stylesteer.steering.datastore.settings import ContrastSettings, RetrievalSettings

log = logging.getLogger(__name__)

MAX_CHARACTERS = 100_000
# Results come out in input order, so this many lines at most wait for a slow one.
_LINES_AT_ONCE = 2048


class ContinueSettings(RetrievalSettings):
    repetition_penalty: float = Field(default=1.0, gt=0)
    seed: NonNegativeInt = 0
    dtype: Dtype = "auto"
    backend: BackendSetting = "auto"
    batch_size: PositiveInt | None = None


class AgainstSettings(ContrastSettings, ContinueSettings):
    """With a second datastore, to steer away from."""


def read_settings(
    decoding: str, values: Mapping[str, Any], datastore: Path | None, against: Path | None = None
) -> tuple[DecodingRule, ContinueSettings]:
    """Divide `--set` values between the decoding rule and the command."""
    check_known("decoding", [decoding], DECODINGS)
    kind = DECODINGS[decoding]
    of_rule = set(kind.by_key())
    own = {key: value for key, value in values.items() if key not in of_rule}
    check_known("key", values, [*of_rule, *AgainstSettings.by_key()], f"--set, with {decoding}")
    if against and not datastore:
        raise UserError("--against needs --datastore, which names the style to steer toward.")
    if not against and (idle := set(own) - set(ContinueSettings.by_key())):
        raise UserError(f"--set {min(idle)} needs --datastore and --against.")
    if not datastore and (idle := set(values) & set(RetrievalSettings.by_key())):
        raise UserError(f"--set {min(idle)} needs --datastore.")
    if datastore and not kind.takes_datastore:
        raise UserError(f"--datastore does not go with {decoding}. Choose another decoding.")
    for folder in (datastore, against):
        if folder and not folder.is_dir():
            raise UserError(
                f"There is no datastore {folder}. Build it with `stylesteer datastore`."
            )
    if datastore and against and against.samefile(datastore):
        raise UserError("--against and --datastore are the same. Give one of another style.")
    if decoding == "model-contrast":
        log.warning(
            "model-contrast compares the model with and without some neurons switched off. Here "
            "none are, so it decodes greedily."
        )
    rule = parse(kind, {key: values[key] for key in values if key in of_rule}, "--set")
    return rule, parse(AgainstSettings if against else ContinueSettings, own, "--set")


def continue_prompts(
    model_name: str,
    rows: Sequence[Row],
    decoding: DecodingRule,
    settings: ContinueSettings,
    max_new_tokens: int,
    datastore: Path | None,
    against: Path | None = None,
) -> Iterator[dict[str, Any]]:
    """One result for each prompt, in order. A blank line stays blank."""
    from stylesteer.base.progress import progress
    from stylesteer.engine.loop import Engine, check_fits
    from stylesteer.engine.request import Request
    from stylesteer.engine.step import Penalty
    from stylesteer.models.hub import fetch
    from stylesteer.models.language_model import load
    from stylesteer.steering.datastore.store import HEADER

    # A store outlives later commits to its model's repository.
    made_by = read_json(datastore / HEADER, "datastore")["model"] if datastore else {}
    snapshot = fetch(model_name, made_by["revision"] if made_by.get("name") == model_name else None)
    retrieval = _open_stores(datastore, against, snapshot.identity, settings) if datastore else None
    model = load(snapshot, settings.dtype)
    requests, prompts = {}, [row.text for row in rows]
    for index, prompt in enumerate(prompts):
        if prompt.strip():
            ids = model.tokenizer.encode(prompt, split_special_tokens=True)
            # A store's keys all follow a start token, so its queries must too.
            if retrieval and ids[:1] != [model.start_id]:
                ids.insert(0, model.start_id)
            seed = seed_for(settings.seed, prompt)
            requests[index] = Request(tuple(ids), max_new_tokens, retrieval=retrieval, seed=seed)
            try:
                check_fits(model, requests[index])
            except UserError as error:
                raise UserError(f"{rows[index].place}: {error}") from None

    engine = Engine(model, settings.batch_size, settings.backend)
    penalty = Penalty(settings.repetition_penalty)
    with progress(len(requests), "Continuing", "prompts") as bar:
        for start in range(0, len(prompts), _LINES_AT_ONCE):
            span = range(start, min(start + _LINES_AT_ONCE, len(prompts)))
            lines = [index for index in span if index in requests]
            batch, done = [requests[index] for index in lines], {}
            for place, completion in engine.generate(batch, decoding, penalty):
                done[lines[place]] = completion
                bar.update()
            for index in span:
                made = done.get(index)
                tokens, stop = (made.tokens, made.stop) if made else ([], "blank")
                output = model.new_text(requests[index].prompt, tokens) if tokens else ""
                yield {"input": prompts[index], "output": output, "tokens": tokens, "stop": stop}


def _open_stores(
    datastore: Path, against: Path | None, model: Header, settings: ContinueSettings
) -> Mixture | None:
    from stylesteer.steering.datastore.contrast import StoreContrast
    from stylesteer.steering.datastore.interpolation import Retrieval
    from stylesteer.steering.datastore.store import Datastore

    store = Datastore(datastore, model)
    if against:
        assert isinstance(settings, AgainstSettings)
        return StoreContrast.of(store, Datastore(against, model), settings)
    retrieval = Retrieval.of(store, settings)
    if not retrieval.weight and settings.weight is None:
        message = "The weight of %s was tuned to 0, so it changes nothing. Try --set lambda=0.5."
        log.warning(message, datastore)
    return retrieval if retrieval.weight else None
