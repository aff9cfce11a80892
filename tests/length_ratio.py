"""An `evaluate` metric such as a user might have on disk."""

import datasets
import evaluate


class LengthRatio(evaluate.Metric):
    def _info(self):
        text = datasets.Value("string")
        features = datasets.Features({"predictions": text, "references": text})
        return evaluate.MetricInfo(description="", citation="", features=features)

    def _compute(self, predictions, references, scale=1):
        return {"ratio": scale * sum(map(len, predictions)) / sum(map(len, references))}
