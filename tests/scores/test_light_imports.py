import subprocess
import sys

LIGHT = ("standard", "summary", "significance", "scorer")
MODULES = ["models.hub", "models.sizes", *(f"scores.{name}" for name in LIGHT)]


def test_planning_and_tables_import_no_model_library():
    imports = ", ".join(f"stylesteer.{name}" for name in MODULES)
    command = [sys.executable, "-c", f"import sys, {imports}; print(*sys.modules)"]
    imported = set(subprocess.check_output(command, text=True).split())
    assert not imported & {"torch", "transformers", "sklearn", "scipy"}
