"""The base of every settings class, and messages for settings that fail validation."""

import difflib
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Literal, TypeVar, get_args

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    TypeAdapter,
    ValidationError,
    model_validator,
)
from pydantic.fields import FieldInfo
from pydantic_core import ErrorDetails

from stylesteer.base.errors import UserError

T = TypeVar("T")

# Names become parts of paths and of job command lines.
_NAME_PATTERN = r"^[A-Za-z0-9][A-Za-z0-9_+-]{0,63}$"
Name = Annotated[str, StringConstraints(pattern=_NAME_PATTERN)]


def _count_or(word: str) -> BeforeValidator:
    def check(given: Any) -> Any:
        if given != word and not (str(given).isdecimal() and int(given) > 0):
            raise ValueError(f"give a whole number above 0 or '{word}', not {given!r}")
        return given

    return BeforeValidator(check)


CountOrAll = Annotated[int | Literal["all"], _count_or("all")]
CountOrAuto = Annotated[int | Literal["auto"], _count_or("auto")]
Dtype = Literal["auto", "fastest", "float32", "bfloat16", "float16", "int8"]
BackendName = Literal["auto", "torch", "cpu", "cuda"]
# The default is left out of dumps, so that runs and packs from before this key stay up to date.
BackendSetting = Annotated[BackendName, Field(exclude_if=lambda name: name == "auto")]
Share = Annotated[float, Field(gt=0, le=1)]


def limit(count: CountOrAll) -> slice:
    """The first `count`."""
    return slice(None if count == "all" else count)


class Settings(BaseModel):
    """Immutable settings that refuse unknown keys."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, serialize_by_alias=True
    )

    @classmethod
    def by_key(cls) -> dict[str, FieldInfo]:
        """The fields, as users write them. `lambda` cannot be a name in Python."""
        return {field.alias or name: field for name, field in cls.model_fields.items()}

    @model_validator(mode="before")
    @classmethod
    def _check_keys(cls, given: Any) -> Any:
        """Refuse unknown keys and stray booleans."""
        if isinstance(given, Mapping):
            fields = cls.by_key()
            for key in given:
                if key not in fields:
                    raise ValueError(unknown("key", str(key), fields))
                # pydantic would read true as 1.
                items = given[key] if isinstance(given[key], list) else [given[key]]
                kinds = fields[key].annotation, *get_args(fields[key].annotation)
                if bool not in kinds and bool in map(type, items):
                    raise ValueError(f"{key} cannot be true or false; quote it if it is a word")
        return given


def unknown(kind: str, name: str, known: Iterable[str]) -> str:
    """Say that `name` is not a known `kind`, and what is."""
    names = sorted(known)
    return f"unknown {kind} '{name}'.{guess(name, names)} Choose from: {', '.join(names)}"


def guess(name: str, known: Iterable[str]) -> str:
    close = difflib.get_close_matches(name, known, n=1)
    return f" Did you mean '{close[0]}'?" if close else ""


def check_known(kind: str, names: Iterable[str], known: Iterable[str], where: str = "") -> None:
    known = list(known)
    if others := set(names) - set(known):
        raise UserError(f"{where}: " * bool(where) + unknown(kind, min(others), known))


def parse(kind: type[T], given: Any, where: str) -> T:
    """Validate `given`, or raise a `UserError` that names each bad key of `where`."""
    try:
        return TypeAdapter(kind).validate_python(given)
    except ValidationError as error:
        problems = dict.fromkeys(_describe(problem) for problem in error.errors())
        raise UserError("\n".join(f"{where}: {problem}" for problem in problems)) from None


def _describe(problem: ErrorDetails) -> str:
    key = ".".join(str(part) for part in problem["loc"])
    if problem["type"] == "value_error":
        text = str(problem["ctx"]["error"])
    elif problem["type"] == "missing":
        text = "this key is required; add it"
    elif problem.get("ctx", {}).get("pattern") == _NAME_PATTERN:
        text = f"{problem['input']!r} is not a name; use up to 64 letters, digits, '_', '+' or '-'"
    else:
        text = f"{problem['msg']}, not {problem['input']!r}"
    return f"{key}: {text}" if key else text
