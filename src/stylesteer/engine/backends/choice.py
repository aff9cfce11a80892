"""Which back end runs a model."""

from stylesteer.engine.backends.cpu.backend import CpuBackend
from stylesteer.engine.backends.torch.backend import TorchBackend
from stylesteer.models.language_model import LanguageModel


def plain_backend(model: LanguageModel) -> TorchBackend:
    """The faster of those that call the model's own modules."""
    on_cpu = all(each.type == "cpu" for each in model.devices)
    return CpuBackend(model) if on_cpu else TorchBackend(model)
