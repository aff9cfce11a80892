"""Which back end runs a model."""

import logging
import os
from collections.abc import Hashable
from weakref import WeakKeyDictionary

import torch

from stylesteer.base.errors import UserError
from stylesteer.base.settings import BackendName
from stylesteer.engine.backend import Backend
from stylesteer.engine.backends.cpu.backend import CpuBackend
from stylesteer.engine.backends.cuda.coverage import uncovered
from stylesteer.engine.backends.torch.backend import TorchBackend
from stylesteer.engine.interventions import Lora
from stylesteer.engine.rule import DecodingRule, Needs
from stylesteer.engine.step import Penalty
from stylesteer.models.language_model import LanguageModel

log = logging.getLogger(__name__)

# For each model: what has been tried on it or said about it, and whether the kernels failed.
_KNOWN: WeakKeyDictionary[LanguageModel, set[Hashable]] = WeakKeyDictionary()
_FAILED = "failed"


def plain_backend(model: LanguageModel) -> TorchBackend:
    """The faster of those that call the model's own modules."""
    return CpuBackend(model) if _is_on(model, "cpu") else TorchBackend(model)


def check_backend(model: LanguageModel, name: BackendName) -> None:
    if name == "cpu" and not _is_on(model, "cpu"):
        raise UserError(
            f"backend is cpu, but {model.name} is on {model.devices[-1]}. Give backend=auto, or "
            "keep the model on the CPU with CUDA_VISIBLE_DEVICES= or STYLESTEER_NO_MPS=1."
        )
    if name == "cuda" and not (_is_on(model, "cuda") or _interpreted()):
        raise UserError(
            f"backend is cuda, but {model.name} is not on a GPU: there is none, or dtype is int8. "
            "Give backend=auto."
        )


def choose_backend(
    model: LanguageModel,
    name: BackendName,
    rule: DecodingRule,
    needs: Needs,
    penalty: Penalty,
    adapter: Lora | None,
) -> Backend:
    if name == "cpu" or (name == "auto" and not _is_on(model, "cuda")):
        return plain_backend(model)
    known = _KNOWN.setdefault(model, set())
    if name == "torch" or _FAILED in known:
        return TorchBackend(model)
    if reason := uncovered(model, needs.taps, adapter) or _unfit(model):
        if reason not in known:
            level = logging.WARNING if name == "cuda" else logging.INFO
            log.log(level, "The cuda back end does not cover %s, so torch is used.", reason)
            known.add(reason)
        return TorchBackend(model)

    work = type(rule), repr(rule), penalty.strength != 1, adapter is None
    try:
        from stylesteer.engine.backends.cuda.backend import CudaBackend
        from stylesteer.engine.backends.cuda.check import disagreement

        backend, problem = CudaBackend(model), None
        if work not in known and is_checked(model):
            problem = disagreement(backend, rule, needs, penalty, adapter)
    except (UserError, torch.OutOfMemoryError):
        raise
    # Triton may be missing, or lack a compiler; and each of its stages has errors of its own.
    except Exception as error:
        problem = f"{type(error).__name__}: {' '.join(str(error).split())[-300:]}"
    known.add(_FAILED if problem else work)
    if problem:
        message = "Warning: the cuda back end failed its check (%s), so the slower torch is used."
        log.warning(message, problem)
        return TorchBackend(model)
    return backend


def is_checked(model: LanguageModel) -> bool:
    """The interpreter is for tests, from which a change of back end would hide a fault."""
    return not _interpreted()


def _unfit(model: LanguageModel) -> str | None:
    if _interpreted():
        return "bfloat16 in Triton's interpreter" if model.dtype == torch.bfloat16 else None
    if torch.version.hip or torch.cuda.get_device_capability(model.device) < (8, 0):
        return "other GPUs than NVIDIA's from Ampere on"
    return None


def _interpreted() -> bool:
    return os.environ.get("TRITON_INTERPRET") == "1"


def _is_on(model: LanguageModel, kind: str) -> bool:
    return all(each.type == kind for each in model.devices)
