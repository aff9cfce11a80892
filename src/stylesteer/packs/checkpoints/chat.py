"""A tokenizer whose chat template holds the prompt, and whose decoder leaves only the rewrite."""

import json
import re
import shutil
from pathlib import Path

import transformers
from tokenizers import Regex, Tokenizer, decoders

from stylesteer.base.errors import UserError
from stylesteer.models.language_model import LanguageModel
from stylesteer.rewriting.prompt import Prompt
from stylesteer.steering.datastore.settings import ANSWER_FRAME

# Only the last message of the user is read. Its content is a text, or a list of parts.
_SENTENCE = """\
{%- set last = namespace(text="") -%}
{%- for message in messages -%}
  {%- if message["role"] == "user" and message["content"] is string -%}
    {%- set last.text = message["content"] -%}
  {%- elif message["role"] == "user" and message["content"] -%}
    {%- set last.text = "" -%}
    {%- for part in message["content"] -%}
      {%- if part["type"] == "text" -%}
        {%- set last.text = last.text + " " + part["text"] -%}
      {%- endif -%}
    {%- endfor -%}
  {%- endif -%}
{%- endfor -%}
{%- set lines = last.text | trim | replace("\\r\\n", " ") -%}
{%- set sentence = lines | replace("\\r", " ") | replace("\\n", " ") -%}
"""
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r"})

# The prompt opens the answer with a quote, so the model closes it with one, often within the token
# of its last full stop. No stop token can drop that, but a decoder can. It is given the answer
# alone or after its prompt, and cuts it at the first quote that closes no quotation.
_OPENED = re.escape(ANSWER_FRAME[0])
_START = rf"(?:\A(?!.*{_OPENED})|{_OPENED})(?=.*\s*\z)"
_OPENER = rf'(?:“|(?:(?<![^ (\[{{:=“])|(?<={_OPENED}))"(?=\S))'
_PART = rf'(?>{_OPENER}[^"“”\n]*["”]|.)'
_CLOSER = rf'(?!{_OPENER})(?=["”])'
# It cannot see the source, so a quote after a digit or before a word counts only if it is the last.
_ANSWER = rf"{_PART}*?{_CLOSER}(?<!\d)(?!.,? \w)|{_PART}*{_CLOSER}|(?>.*)"
_AFTER_THE_ANSWER = rf"{_START}(?:{_ANSWER})\K[\s\S]+"
_PROBE = "Is it here?"


def chat_template(prompt: Prompt, start: str = "") -> str:
    before, between, after = prompt._frame
    texts = start + before + prompt._instruction + between, after
    first, last = (f'"{each.translate(_ESCAPES)}"' for each in texts)
    return _SENTENCE + "{{- " + f"{first} + sentence + {last}" + " -}}"


def save_tokenizer(model: LanguageModel, prompt: Prompt, folder: Path) -> None:
    """`folder` has the model's config, by which transformers picks the tokenizer's class."""
    own, expected = model.tokenizer, [*prompt.encode(_PROBE)[0]]
    if not hasattr(own, "backend_tokenizer"):
        raise UserError(f"A checkpoint needs a tokenizer.json, and {model.name} has none.")
    core = Tokenizer.from_str(own.backend_tokenizer.to_str())
    spelling = [core.decoder] if core.decoder else []
    core.decoder = decoders.Sequence(
        [*spelling, decoders.Fuse(), decoders.Replace(Regex(_AFTER_THE_ANSWER), "")]
    )
    # A model with no chat template may need its start token, which a template must spell out.
    starts = not own.chat_template and expected[0] == own.bos_token_id
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=core,
        chat_template=chat_template(prompt, own.bos_token if starts else ""),
        model_input_names=["input_ids", "attention_mask"],
        model_max_length=model.context_length,
        padding_side="left",
        clean_up_tokenization_spaces=False,
        **{"pad_token": own.eos_token} | own.special_tokens_map,
    )
    tokenizer.save_pretrained(folder)
    # llama.cpp's converter reads a SentencePiece vocabulary from this file.
    pieces = Path(own.name_or_path, "tokenizer.model")
    if own.name_or_path and pieces.is_file():
        shutil.copyfile(pieces, folder / pieces.name)
    _keep_the_decoder(folder / "tokenizer_config.json", model.network.config.model_type)

    saved = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
    chat = [{"role": "user", "content": _PROBE}]
    if saved.apply_chat_template(chat, return_dict=False) != expected:
        raise UserError(
            f"No chat template gives {model.name} the tokens of this prompt. See that the "
            "instruction and the styles' descriptions spell none of its control tokens."
        )


def _keep_the_decoder(path: Path, model_type: str) -> None:
    """A family's own class would build its usual decoder, and ignore that of tokenizer.json."""
    config = json.loads(path.read_text("utf-8"))
    config["tokenizer_class"] = "PreTrainedTokenizerFast"  # which transformers 4 knows too
    if model_type == "qwen2":
        config["auto_map"] = []  # Without the key, transformers overrules the class.
    path.write_text(json.dumps(config, indent=2) + "\n", "utf-8")
