"""The records of the methods that need no model."""

from stylesteer.base.storage import Inputs
from stylesteer.corpora.stored import Splits
from stylesteer.pipeline.jobs.records import RecordsSpec
from stylesteer.rewriting.controls import control_output

_FREE = {"stop": "answer", "tokens": 0, "candidates": 0, "flagged": False}


def write_controls(spec: RecordsSpec, inputs: Inputs, out: str) -> None:
    splits, records = Splits(inputs["splits"]), []
    for benchmark, source, target in spec.directions:
        examples = splits.texts(benchmark, "train", target)
        for method, record in spec.blank_records(splits, (benchmark, source, target)):
            assert method.control
            text, references = record["input"], record["references"]
            output = control_output(
                method.control, text, examples, record["seed"], record["id"], references
            )
            if method.control == "reference":
                # It is compared with the other references, never with itself.
                record["references"] = references[1:]
            if output is not None:
                records.append(record | {"output": output, "raw": output} | _FREE)
    spec.write(out, records, splits, {"name": spec.model, "revision": None})
