"""Every job and every command pays for what it imports."""

import subprocess
import sys

import pytest

MODELS = {"torch", "transformers", "sentence_transformers", "accelerate"}
OF_ONE_FEATURE = {
    *("spacy", "faiss", "peft", "fastapi", "uvicorn", "openpyxl", "markdown_it", "sentencex"),
    *("sacremoses", "datasets", "evaluate", "pooch", "matplotlib", "sklearn", "sacrebleu"),
}
HELP = "from stylesteer.cli import app; app(['--help'], standalone_mode=False)"


def imported_by(code):
    command = [sys.executable, "-c", f"{code}; import sys; print(*sys.modules)"]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return set(printed.splitlines()[-1].split())


@pytest.mark.parametrize(
    ("code", "also_absent"),
    [
        ("import stylesteer", {"numpy", "pydantic"}),
        (HELP, {"pandas", "scipy"}),
        ("import stylesteer.pipeline.plan", set()),
        ("import stylesteer.report.layouts", set()),
    ],
)
def test_starting_imports_no_model_library_and_no_package_of_one_feature(code, also_absent):
    assert not imported_by(code) & (MODELS | OF_ONE_FEATURE | also_absent)


@pytest.mark.slow
def test_learning_without_training_imports_no_peft_and_no_faiss():
    assert not imported_by("import stylesteer.packs.fitting") & {"peft", "faiss"}
