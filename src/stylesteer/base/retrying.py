"""Try a download again, unless its failure is one that waiting cannot mend."""

import errno
import logging
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from huggingface_hub.errors import HFValidationError, LocalEntryNotFoundError, OfflineModeIsEnabled

from stylesteer.base.errors import UserError

if TYPE_CHECKING:
    import tenacity

log = logging.getLogger(__name__)

T = TypeVar("T")
PAUSES = (2, 8, 20)  # seconds
_LASTING = (UserError, HFValidationError, OfflineModeIsEnabled, FileNotFoundError, PermissionError)
_TRY_LATER = (408, 429)


class Corrupt(Exception):
    """A download that does not have its checksum."""


def retried(download: Callable[[], T]) -> T:
    import tenacity  # The engine imports this module, and runs where there is little but torch.

    return tenacity.Retrying(
        retry=tenacity.retry_if_exception(_may_pass),
        stop=tenacity.stop_after_attempt(len(PAUSES) + 1),
        wait=tenacity.wait_chain(*map(tenacity.wait_fixed, PAUSES)),
        before_sleep=_announce,
        reraise=True,
    )(download)


def status_of(error: BaseException) -> int | None:
    """The HTTP status behind an error of requests, httpx or the Hub's client."""
    answers = (getattr(each, "response", None) for each in (error, error.__cause__))
    return next((each.status_code for each in answers if each is not None), None)


def _may_pass(error: BaseException) -> bool:
    # The Hub's client raises this FileNotFoundError for whatever kept it from the Hub.
    if isinstance(error, LocalEntryNotFoundError):
        return _may_pass(error.__cause__) if error.__cause__ else False
    if status := status_of(error):
        return status >= 500 or status in _TRY_LATER
    full = getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    return isinstance(error, Exception) and not isinstance(error, _LASTING) and not full


def _announce(state: "tenacity.RetryCallState") -> None:
    cause = " ".join(str(state.outcome and state.outcome.exception()).split())
    log.warning("A download failed (%s). Trying again in %g s.", cause, state.upcoming_sleep)
