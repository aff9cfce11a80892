"""Where an output may depend on its batch mates, a job's batches follow from its config alone."""

from dataclasses import replace

import pretend
import pytest
import tiny
import torch
from engine import naive

from stylesteer.base.batches import JOB_BATCHES, JobBatches
from stylesteer.base.errors import UserError
from stylesteer.engine.backends.torch.flight import TorchFlight
from stylesteer.engine.loop import Engine
from stylesteer.engine.rules.greedy import Greedy
from stylesteer.engine.step import Penalty
from stylesteer.models.environment import environment
from stylesteer.rewriting import saved
from stylesteer.rewriting.saved import SavedCompletions

REQUESTS = [replace(each, max_new_tokens=2) for each in naive.requests(9)]


@pytest.fixture
def model():
    made = tiny.model()
    with pretend.devices():
        made.network.to("cuda:0")
        yield made


@pytest.fixture
def passes(monkeypatch):
    """The prompts that were read together."""
    seen, add = [], TorchFlight.add

    def adding(flight, requests, **options):
        seen.append([each.seed for each in requests])
        return add(flight, requests, **options)

    monkeypatch.setattr(TorchFlight, "add", adding)
    return seen


def test_free_memory_sizes_the_batches_of_a_command_but_not_of_a_job(model, passes):
    def first_batch(free, job):
        passes.clear()
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(torch.cuda, "mem_get_info", lambda device: (free, 1 << 30))
            Engine(model, backend="torch", job=job).complete(REQUESTS, Greedy())
        return len(passes[0])

    assert first_batch(50_000, None) < first_batch(1 << 30, None) == 9
    assert first_batch(50_000, JobBatches()) == 9
    assert first_batch(1 << 30, JobBatches(4)) == 4


def test_a_job_that_runs_out_of_memory_says_what_to_set(model, monkeypatch):
    def full(*arguments):
        raise torch.OutOfMemoryError

    monkeypatch.setattr(TorchFlight, "advance", full)
    with pytest.raises(UserError, match=r"9 rows at a time.*Set jobs.batch_size to 4"):
        Engine(model, backend="torch", job=JobBatches()).complete(REQUESTS, Greedy())


def test_what_was_saved_changes_no_batch_and_no_record(model, passes, tmp_path, monkeypatch):
    monkeypatch.setattr(saved, "_GPU_PART", 4)

    def run(folder, requests=REQUESTS, rows=3, stop_after=None):
        passes.clear()
        engine, done = Engine(model, backend="torch", job=JobBatches(rows)), {}
        store = SavedCompletions(tmp_path / folder, "tiny", seconds_between_parts=0)
        for index, completion in store.generate(engine, requests, Greedy(), Penalty()):
            done[index] = completion
            if len(done) == stop_after:
                break
        return done, engine.job.used, [*passes]

    outputs, record, batches = run("whole")
    assert [each["rows"] for each in record] == [3, 3, 1] and len(outputs) == 9
    run("killed", stop_after=6)
    run("killed", REQUESTS[5:7])  # Another job has made some of the same outputs.
    assert run("killed") == (outputs, record, [each for each in batches if min(each) >= 4])
    assert run("killed") == (outputs, record, [])
    assert len(run("killed", rows=4)[2]) == 3


def test_batches_are_recorded_where_they_may_matter():
    narrow, outer = tiny.model(), JOB_BATCHES.set(JobBatches(2))
    narrow.network.to(torch.bfloat16)
    try:
        Engine(tiny.model()).complete(REQUESTS, Greedy())
        assert "batches" not in environment()
        Engine(narrow).complete(REQUESTS, Greedy())
        [record] = environment()["batches"]
    finally:
        JOB_BATCHES.reset(outer)
    assert (record["backend"], record["rule"], record["rows"]) == ("cpu", "greedy", 2)
