"""The style scores as an `evaluate` module: `evaluate.load(stylesteer.STYLE_SCORES)`."""

from typing import Any

import datasets
import evaluate

from stylesteer.pipeline.rescore import score_texts


class StyleScores(evaluate.Metric):  # type: ignore[misc]
    def _info(self) -> Any:
        text = datasets.Value("string")
        return evaluate.MetricInfo(
            description="Style accuracy, meaning, fluency, and the faithful and joint scores.",
            citation="",
            inputs_description="`references` are the source sentences. `run` is a results folder "
            "whose judge for `benchmark` is used, and `target` is the style that was asked for.",
            features=datasets.Features({"predictions": text, "references": text}),
        )

    def _compute(
        self, predictions: list[str], references: list[str], run: str, benchmark: str, target: str
    ) -> dict[str, float]:
        return score_texts(run, benchmark, target, list(references), list(predictions))
