"""Tiny random models of every family, built with no network."""

from copy import deepcopy
from functools import cache

import numpy as np
import torch
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers

from stylesteer.corpora.files import SAMPLE_DIR
from stylesteer.engine.interventions import Mask
from stylesteer.models.families import FAMILIES
from stylesteer.models.language_model import LanguageModel

LAYERS, FFN_WIDTH, VOCABULARY = 4, 48, 400
CHAT_TEMPLATE = (
    "{{ bos_token }}{% for m in messages %}<|turn|>{{ m.role }}\n{{ m.content }}<|end|>\n"
    "{% endfor %}{% if add_generation_prompt %}<|turn|>assistant\n{% endif %}"
)
_COMMON = {
    "vocab_size": VOCABULARY,
    "bos_token_id": 0,
    "eos_token_id": 1,
    "pad_token_id": None,
    # Large weights make each token depend on its context, so that a mistake changes it.
    "initializer_range": 0.3,
}
_SIZES = {
    "hidden_size": 32,
    "intermediate_size": FFN_WIDTH,
    "num_hidden_layers": LAYERS,
    "num_attention_heads": 4,
    "max_position_embeddings": 512,
}
_GROUPED = {**_SIZES, "num_key_value_heads": 2}
_GEMMA = {**_GROUPED, "head_dim": 16, "sliding_window": 5, "query_pre_attn_scalar": 16}
_ALTERNATING = {"sliding_window": 5, "layer_types": ["sliding_attention", "full_attention"] * 2}
_GEMMA3 = {**_GEMMA, **_ALTERNATING}
# Its queries grow with their position, here from the fourth on.
_YARN = {"rope_type": "yarn", "rope_theta": 1e4, "factor": 128.0, "llama_4_scaling_beta": 0.5}
_MINISTRAL3 = {
    **_GROUPED,
    "head_dim": 8,
    "rope_parameters": {**_YARN, "original_max_position_embeddings": 4},
}
CONFIGS = {
    "llama": _GROUPED,
    "mistral": {**_GROUPED, "sliding_window": 6},
    "ministral": {**_GROUPED, **_ALTERNATING, "head_dim": 8},
    "ministral3": _MINISTRAL3,
    "mistral3": {**_MINISTRAL3, "model_type": "ministral3"},
    "smollm3": {**_GROUPED, "no_rope_layer_interval": 2, "tie_word_embeddings": False},
    "granite": {
        **_GROUPED,
        "logits_scaling": 4.0,
        "embedding_multiplier": 3.0,
        "residual_multiplier": 0.5,
        "attention_multiplier": 0.2,
    },
    "olmo2": _GROUPED,
    "olmo3": {**_GROUPED, **_ALTERNATING},
    "qwen2": {**_GROUPED, "use_sliding_window": True, "sliding_window": 6, "max_window_layers": 2},
    "qwen3": {**_GROUPED, "head_dim": 16},
    "gemma2": {**_GEMMA, "attn_logit_softcapping": 2.0, "final_logit_softcapping": 8.0},
    "gemma3_text": _GEMMA3,
    "gemma3": _GEMMA3,
    "phi3": {**_GROUPED, "original_max_position_embeddings": 512},
    "gpt2": {
        "n_embd": 32,
        "n_inner": FFN_WIDTH,
        "n_layer": LAYERS,
        "n_head": 4,
        "n_positions": 512,
    },
    "gpt_neox": _SIZES,
}


def sentences(benchmark="formality", side=0):
    rows = (SAMPLE_DIR / f"{benchmark}.tsv").read_text(encoding="utf-8").splitlines()[1:]
    return [row.split("\t")[side] for row in rows]


@cache
def _trained_tokenizer():
    core = Tokenizer(models.BPE())
    core.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    core.decoder = decoders.ByteLevel()
    trainer = trainers.BpeTrainer(
        vocab_size=VOCABULARY,
        special_tokens=["<s>", "</s>", "<|turn|>", "<|end|>"],
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    core.train_from_iterator(sentences(side=0) + sentences(side=1), trainer)
    core.post_processor = processors.TemplateProcessing(
        single="<s> $A", special_tokens=[("<s>", 0)]
    )
    return core.to_str()


def tokenizer(chat=False):
    return transformers.PreTrainedTokenizerFast(
        tokenizer_object=Tokenizer.from_str(_trained_tokenizer()),
        bos_token="<s>",
        eos_token="</s>",
        pad_token="</s>",
        chat_template=CHAT_TEMPLATE if chat else None,
    )


def model(family="llama", chat=False, seed=0):
    settings = deepcopy(_COMMON | CONFIGS[family])
    if family.startswith("gemma"):
        # Tied and scaled embeddings would make a random model echo its last token for ever.
        settings["tie_word_embeddings"] = False
    if family in ("gemma3", "mistral3"):
        vision = {**_SIZES, "num_hidden_layers": 1, "image_size": 8, "patch_size": 4}
        settings = {"text_config": settings, "vision_config": vision, "mm_tokens_per_image": 4}
        settings["tie_word_embeddings"] = False
    torch.manual_seed(seed)
    config = transformers.AutoConfig.for_model(family, **settings)
    network = getattr(transformers, FAMILIES[family].loader).from_config(
        config, attn_implementation="eager"
    )
    return LanguageModel(network.eval(), tokenizer(chat), f"tiny {family}")


def save_model(folder, family="llama", chat=True, seed=0):
    tiny = model(family, chat, seed)
    tiny.network.save_pretrained(folder)
    tiny.tokenizer.save_pretrained(folder)
    return str(folder)


def save_encoder(folder, labels=None, seed=0):
    """A sentence encoder, or with `labels` a classifier."""
    torch.manual_seed(seed)
    config = transformers.BertConfig(vocab_size=VOCABULARY, **{**_SIZES, "num_hidden_layers": 1})
    config.max_position_embeddings = 512
    if labels:
        config.id2label = dict(enumerate(labels))
        config.label2id = {label: index for index, label in enumerate(labels)}
    kind = transformers.BertForSequenceClassification if labels else transformers.BertModel
    kind(config).save_pretrained(folder)
    tokenizer().save_pretrained(folder)
    return str(folder)


def save_masked_model(folder):
    """It is nearly sure of every token that it reads, as a trained one is."""
    torch.manual_seed(0)
    config = transformers.BertConfig(vocab_size=VOCABULARY, **{**_SIZES, "num_hidden_layers": 1})
    config.max_position_embeddings = 512
    network = transformers.BertForMaskedLM(config)
    with torch.no_grad():
        network.cls.predictions.transform.dense.weight.copy_(torch.eye(config.hidden_size))
        network.get_input_embeddings().weight.normal_(std=0.6)
    network.save_pretrained(folder)
    tokenizer().save_pretrained(folder)
    return str(folder)


def mask(seed, share=0.3):
    return Mask(np.random.default_rng(seed).random((LAYERS, FFN_WIDTH)) < share)
