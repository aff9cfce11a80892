"""Read prompts outside the loop, with the model's own modules, so that hooks on them are called."""

from typing import Any

from stylesteer.engine.backends.choice import plain_backend
from stylesteer.engine.backends.torch.flight import TorchFlight
from stylesteer.models.language_model import LanguageModel


class Batch(TorchFlight):
    def __init__(self, model: LanguageModel, *sizes: Any, **options: Any) -> None:
        super().__init__(plain_backend(model), *sizes, **options)
