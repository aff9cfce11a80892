"""Record transformers 4.55.4's tokens, the last release to have DoLa and contrastive search.

Run `make oracle`. The prompts are model-written for this project.
"""

import json
from pathlib import Path

import torch
import transformers

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
PROMPTS = [
    "The ferry was late again, so",
    "With reference to your letter of last week, we",
    "omg did u see",
    "Good morrow, gentle cousin; what",
    "The soup arrived lukewarm and nobody",
    "Would you mind",
]
RULES = {
    "greedy": {},
    "dola_last4": {"dola_layers": [26, 27, 28, 29], "repetition_penalty": 1.2},
    "dola_low": {"dola_layers": "low", "repetition_penalty": 1.2},
    "contrastive_search": {"penalty_alpha": 0.6, "top_k": 4},
}

assert transformers.__version__ == "4.55.4"
tokenizer = transformers.AutoTokenizer.from_pretrained(MODEL)
model = transformers.AutoModelForCausalLM.from_pretrained(MODEL, torch_dtype=torch.float32)
with Path(__file__).with_name("tokens.jsonl").open("w") as file:
    for prompt in PROMPTS:
        inputs = tokenizer(prompt, return_tensors="pt")
        row = {"prompt": prompt}
        for name, settings in RULES.items():
            output = model.generate(**inputs, max_new_tokens=12, do_sample=False, **settings)
            row[name] = output[0, inputs.input_ids.shape[1] :].tolist()
        print(json.dumps(row), file=file)
