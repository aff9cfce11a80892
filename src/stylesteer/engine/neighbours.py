"""The hidden state by which a datastore is searched."""

from torch import Tensor, nn

from stylesteer.models.language_model import LanguageModel


def key_module(model: LanguageModel) -> nn.Module:
    """A key is the input of the last block's FFN, after its norm."""
    return model.blocks[-1].get_submodule("mlp")


def keys_of(model: LanguageModel, tapped: Tensor) -> Tensor:
    """OLMo has no norm before its FFN, and distances would follow the size of its raw stream."""
    if model.family.norm_before_ffn:
        return tapped
    return nn.functional.rms_norm(tapped.float(), tapped.shape[-1:], eps=1e-6)
