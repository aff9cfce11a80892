"""Which methods a checkpoint can hold: fixed changes of weights, a fixed prompt, and no more."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from stylesteer.base.errors import UserError
from stylesteer.base.plugins import load_plugins
from stylesteer.packs.contents import Contents
from stylesteer.packs.settings import GivenMethod, Job, method_name, read_job, read_method
from stylesteer.rewriting.built_in import built_in_methods
from stylesteer.rewriting.method import Method
from stylesteer.rewriting.settings import Generation
from stylesteer.steering.component import Component

_COMPONENTS = {
    "vector": "adds a vector at some tokens only, and weights act on all alike",
    "retrieval": "looks up each token in a datastore",
    "examples": "picks example sentences for the prompt",
}
_PROMPTS = {
    "careful": "its prompt spells out shorthand, which a chat template cannot do",
    "driver": "with its prompt, code must cut the rewrite out of a longer answer",
}


def read_foldable(
    contents: Contents,
    to: str,
    method: GivenMethod | None,
    values: Mapping[str, Any],
    source: str | None,
) -> Job:
    """The job has one source style, and its dtype is what the pack itself would compute in."""
    load_plugins()
    if method is None and not contents.has_adapters:
        raise UserError(f"Say which method to fold in, with --method. {_advice(contents, to)}")
    method = "adapter" if method is None else method
    # First, so that nobody is told to learn a pack again for a method that is then refused.
    if reason := _obstacle(*read_method(contents, method, values)):
        name = method_name(contents, method)
        raise UserError(f"{name} cannot be folded into a model: {reason}. {_advice(contents, to)}")
    job = read_job(contents, to, method, values, source)
    if len(job.sources) > 1:
        others = ", ".join(contents.style_model.styles[each] for each in job.sources)
        raise UserError(
            f"A checkpoint rewrites from one style. Name it with --from (source=): {others}."
        )
    return job


def _obstacle(method: Method, settings: Generation) -> str | None:
    if method.choose:
        return "it makes several candidates and chooses among them with other models"
    if method.control:
        return "it is a control, which uses no model"
    for each in method.components:
        if each.provides in _COMPONENTS:
            return f"`{each.name}` {_COMPONENTS[each.provides]}"
        if type(each).steer is not Component.steer:
            return f"`{each.name}` steers each sentence in its own way"
    if method.decoding.name != "greedy":
        return f"its decoding rule, {method.decoding.name}, is not part of the weights"
    if (method.repetition_penalty or settings.repetition_penalty) != 1:
        return "its repetition penalty spares the tokens that end an answer, and others' do not"
    return _PROMPTS.get(method.prompt)


def _advice(contents: Contents, to: str) -> str:
    contents.style_model.place(to)
    names = []
    for name in {**built_in_methods(), **contents.methods}:
        with suppress(UserError):  # The pack lacks what the method needs.
            job = read_job(contents, to, name, {})
            names += [] if _obstacle(job.method, job.settings) else [name]
    return f"These can be folded: {', '.join(names)}." if names else "Set repetition_penalty=1."
