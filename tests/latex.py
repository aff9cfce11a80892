import shutil
import subprocess

import pytest


def compile_latex(folder, fragments):
    """The text of the PDF."""
    if not (shutil.which("pdflatex") and shutil.which("pdftotext")):
        pytest.skip("pdflatex and pdftotext are not installed")
    start = (
        r"\documentclass{article}\usepackage[T1]{fontenc}\usepackage{lmodern,booktabs,adjustbox}"
    )
    (folder / "all.tex").write_text(
        "\n".join(
            [
                start,
                r"\begin{document}",
                *(rf"{each}\clearpage" for each in fragments),
                r"\end{document}",
            ]
        )
    )
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "all.tex"]
    result = subprocess.run(command, cwd=folder, capture_output=True)
    assert result.returncode == 0, result.stdout[-1500:]
    return subprocess.check_output(["pdftotext", "all.pdf", "-"], cwd=folder, text=True)
