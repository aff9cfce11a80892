"""What a rule tells its job: a function, its arguments, and a digest of the code behind them.

Snakemake runs a job again when this text changes, so a rule passes only what its result depends on.
"""

import inspect
import json
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from pydantic import validate_call
from pydantic_core import to_jsonable_python

from stylesteer.base.provenance import code_digest, module_file
from stylesteer.base.registry import parts_in

_JOBS = "stylesteer.pipeline.jobs"


def call(function: str, uses: Iterable[Path] = (), /, **arguments: Any) -> str:
    """`function` is under `pipeline/jobs`. Its code is its module's and that of every registered
    part among the arguments; `uses` are any files besides."""
    files = [module_file(f"{_JOBS}.{function}".rpartition(".")[0]), *uses]
    files += [file for part in parts_in(arguments) for file in part.files()]
    return _text(function, arguments, code_digest(files))


def download(function: str, **arguments: Any) -> str:
    """No edit of our code fetches anything again, which might bring another version of it."""
    return _text(function, arguments, "")


def bound(text: str, context: Mapping[str, Any]) -> Callable[[], None]:
    """The call, ready to be made. The function also gets what it names of `context`."""
    given = json.loads(text)
    module, _, name = f"{_JOBS}.{given['function']}".rpartition(".")
    function = getattr(import_module(module), name)
    available = {**context, **given["arguments"]}
    named = available.keys() & inspect.signature(function).parameters.keys()
    return partial(validate_call(function), **{key: available[key] for key in named})


def _text(function: str, arguments: Mapping[str, Any], code: str) -> str:
    plain = to_jsonable_python(arguments, by_alias=True)
    return json.dumps({"function": function, "arguments": plain, "code": code})
