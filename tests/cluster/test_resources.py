import json
import os
import re
import subprocess
import sys
from collections import Counter

import pytest
from cluster.slurm import until
from corpora.layouts import write_paper_layouts
from runs import LIBRARY, ROOT, preset, snakemake

from stylesteer.base.errors import UserError
from stylesteer.models import sizes
from stylesteer.pipeline.costs.decoding import cache_mb
from stylesteer.pipeline.plan import Plan, slug
from stylesteer.pipeline.resources import misfits, placement, resources

LLAMA_70B = {"model_type": "llama", "hidden_size": 8192, "intermediate_size": 28672}
LLAMA_70B |= {"num_hidden_layers": 80, "num_attention_heads": 64, "num_key_value_heads": 8}
LLAMA_70B |= {"vocab_size": 128256}


def test_a_models_size_comes_from_its_config_or_else_its_name(tmp_path):
    (tmp_path / "config.json").write_text(json.dumps(LLAMA_70B))
    assert sizes.billions(str(tmp_path)) == pytest.approx(70.55, abs=0.01)
    names = ("nobody/Llama-3.1-8B-Instruct", "nobody/Small2-360M", "nobody/Qwen2.5-1.5b", "no/size")
    assert [*map(sizes.billions, names)] == [8, 0.36, 1.5, 1]


def test_so_does_the_size_of_a_tokens_keys_and_values(tmp_path):
    (tmp_path / "config.json").write_text(json.dumps(LLAMA_70B))
    assert cache_mb(str(tmp_path)) == 2 * 80 * 8 * 128 * 2 / 1e6
    assert cache_mb("nobody/a-70B") == pytest.approx(cache_mb(str(tmp_path)), rel=0.15)


def test_tied_embeddings_count_once_and_a_plain_ffn_has_two_matrices():
    gpt2 = {"model_type": "gpt2", "n_embd": 768, "n_layer": 12, "vocab_size": 50257}
    assert sizes.parameters(gpt2, "gpt2") == pytest.approx(124e6, rel=0.01)


def test_preparing_a_benchmark_asks_for_memory_by_the_size_of_its_files(tiny_config, tmp_path):
    write_paper_layouts(tmp_path)
    plan = Plan(
        tiny_config | {"benchmarks": ["paper/politics"], "data_dir": str(tmp_path)}, LIBRARY
    )

    def asked():
        return resources(plan, "prepare_benchmark", {"benchmark": "politics"}, 1)["mem_mb"]

    assert asked() < 5000
    os.truncate(tmp_path / "rtgender/facebook_congress_responses.csv", 3 * 10**9)  # all a hole
    assert 27_000 < asked() < 40_000


def test_the_jobs_of_large_stores_get_memory_for_their_keys_and_more_time(tmp_path):
    write_paper_layouts(tmp_path)
    plan = Plan(preset("paper") | {"data_dir": str(tmp_path)}, LIBRARY)
    for rule in ("build_datastores", "evaluate_datastores"):
        small, large = (
            resources(plan, rule, {"shard": f"paper.style.{corpus}"}, 1)
            for corpus in ("politeness", "toxicity")
        )
        assert small["mem_mb"] < 10_000 < 165_000 < large["mem_mb"]
        assert 3 * small["runtime"] < large["runtime"]


def test_jobs_ask_for_room_on_one_gpu_for_their_indexes(tmp_path):
    write_paper_layouts(tmp_path)
    site = {"data_dir": str(tmp_path), "cluster": {"gpu_memory": 24}}
    plan, named = Plan(preset("paper") | site, LIBRARY), {"shard": "paper.style.toxicity"}
    plain = resources(plan, "evaluate_models", named, 1)["vram_mb"]
    # 113 million keys, and twice the 76 million of the largest store while it grows.
    for rule, keys in [("evaluate_datastores", 113), ("build_datastores", 2 * 76)]:
        first, third = (resources(plan, rule, named, attempt) for attempt in (1, 3))
        assert first["vram_mb"] - plain == pytest.approx(1000 + 72 * keys, rel=0.01)
        assert third["gpu"] == 1


def test_only_methods_with_a_datastore_ask_for_faisss_room(tiny_config):
    changes = {"sentences": {"datastore": "all"}, "tables": {"mine": ["knn"]}}
    changes["knn"] = tiny_config["knn"] | {"search": {"exact_below": 1000}}
    plan = Plan(tiny_config | changes, LIBRARY)
    named = {"model": slug(tiny_config["models"][0]), "shard": "all"}
    plain, mixing = (
        resources(plan, "generate", named | {"group": plan.group_of(method)}, 1)["vram_mb"]
        for method in ("prompt", "knn")
    )
    building = resources(plan, "build_style_stores", named, 1)["vram_mb"]
    assert [mixing - plain, building - plain] == pytest.approx([1000, 1000], abs=10)


def test_a_share_of_an_unknown_subset_is_refused(tiny_config):
    corpus = {"name": "mine", "sources": [{"lines": "a.txt"}]}
    corpus["size"] = {"documents": 9, "tokens": 9, "shares": {"al": 1}}
    with pytest.raises(UserError, match="unknown subset 'al'"):
        Plan(tiny_config | {"knn": tiny_config["knn"] | {"pretraining": corpus}}, LIBRARY)


def test_requests_suit_the_model_and_grow_on_retry(tiny_config):
    def asked(model, **cluster):
        plan = Plan(
            tiny_config | {"models": [model], "cluster": cluster, "generation": {}}, LIBRARY
        )
        tries = [resources(plan, "generate", {"model": slug(model)}, each) for each in (1, 2, 3)]
        return {key: [each[key] for each in tries] for key in tries[0]}

    small, large = asked("nobody/a-8B"), asked("nobody/a-70B", gpus_per_node=8, max_runtime=1000)
    assert (small["gpu"], small["runtime"]) == ([1, 1, 1], [120, 240, 480])
    assert small["mem_mb"] == [20_000, 30_000, 45_000]
    assert (large["gpu"], large["runtime"]) == ([3, 4, 5], [492, 984, 1000])
    assert asked("nobody/a-8B", gpu_memory=24)["gpu"] == [2, 2, 3]
    assert large["mem_mb"] == [144_000, 216_000, 240_000]
    assert set(asked("nobody/a-8B", gpu_memory=0)) == {"mem_mb", "runtime"}


def test_a_model_too_large_for_a_node_in_its_dtype_gets_a_warning(tiny_config):
    def warnings(dtype):
        change = {"generation": {"dtype": dtype}, "cluster": {"gpu_memory": 40}}
        return list(misfits(Plan(tiny_config | change | {"models": ["nobody/a-70B"]}, LIBRARY)))

    assert not warnings("auto")
    assert "about 280 GB, and a node's GPUs have 160" in warnings("float32")[0]


def test_training_keeps_its_number_of_gpus_so_that_a_retry_can_resume(tiny_config):
    knn = tiny_config["knn"] | {"backbones": [{"name": "paper"}]}
    cluster = {"gpu_memory": 16, "gpus_per_node": 7}
    plan = Plan(tiny_config | {"knn": knn, "cluster": cluster}, LIBRARY)
    for rule, gpus in [("pretrain", 6), ("finetune", 1)]:
        assert {resources(plan, rule, {"shard": "paper"}, n)["gpu"] for n in (1, 2, 3)} == {gpus}


def test_the_site_is_set_in_one_place_and_cannot_become_a_shell_word(tiny_config):
    site = {"account": 4711, "partition": "short", "gpu_partition": "a100,h100"}
    site["gpu_constraint"] = "a100|h100"
    cluster = Plan(tiny_config | {"cluster": site}, LIBRARY).config.cluster
    light = {"slurm_account": "4711", "slurm_partition": "short", "mpi": 0}
    assert placement(cluster, "prepare_corpus") == light
    assert placement(cluster, "score")["slurm_partition"] == "a100,h100"
    assert placement(cluster, "score")["constraint"] == "a100|h100"
    with pytest.raises(UserError, match=r"cluster\.account"):
        Plan(tiny_config | {"cluster": {"account": "a; b"}}, LIBRARY)


@pytest.mark.slow
def test_paper_spreads_by_direction_in_hundreds_of_jobs(tmp_path):
    write_paper_layouts(tmp_path / "data")
    output = snakemake(tmp_path, preset("paper"), "--dry-run", "--profile", ROOT / "slurm")
    jobs = re.findall(r"^rule (\w+):\n((?:    .*\n)+)", output, re.M)
    submitted = [(rule, text) for rule, text in jobs if "runtime=" in text]
    gpus = Counter(
        (rule, "70B" in text, int(count))
        for rule, text in submitted
        for count in re.findall(r"\bgpu=(\d+)", text) or [0]
    )
    assert len(submitted) < 600
    assert gpus["generate", True, 3] == 5 * 12  # table10's four groups and its sweep
    assert gpus["generate", False, 1] % 12 == 0 < gpus["generate", False, 1]
    assert (gpus["prepare_corpus", False, 0], gpus["pretrain", False, 4]) == (4, 2)
    assert not any(rule.startswith("fetch") for rule, _ in submitted)


HOLDER = """
import os, sys, types
from stylesteer.pipeline.job import job
resources = {"gpu": int(sys.argv[2]), "vram_mb": int(sys.argv[3]), "runtime": 1}
rule = {"config": {"plugins": [], "jobs": {"batch_size": "auto"}}, "input": {}, "threads": 1}
with job(types.SimpleNamespace(log=[sys.argv[1]], resources=resources, **rule)):
    if sys.argv[2] == "0":
        import torch
        print(torch.get_num_threads(), end=" ")
    if "SLURM_JOB_ID" in os.environ:
        from huggingface_hub.constants import HF_HUB_OFFLINE
        print(HF_HUB_OFFLINE, end=" ")
    print(os.environ["CUDA_VISIBLE_DEVICES"], flush=True)
    sys.stdin.read()
"""


@pytest.fixture
def holder(tmp_path):
    """Starts a job that holds its GPUs until it is ended, on a machine with three of 24 GB."""
    (tmp_path / "nvidia-smi").write_text("#!/bin/sh\nprintf 'GPU-%s, 24000, 8.6\\n' a b c\n")
    (tmp_path / "nvidia-smi").chmod(0o755)
    env = {key: value for key, value in os.environ.items() if not key.startswith(("CUDA", "SLURM"))}
    env |= {"PATH": f"{tmp_path}:{env['PATH']}", "TMPDIR": str(tmp_path)}
    env["STYLESTEER_ALLOW_CPU"] = "1"
    started = []

    def holder(gpus, vram_mb=1000, **more):
        command = [sys.executable, "-c", HOLDER, tmp_path / f"{len(started)}.log", gpus, vram_mb]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        started.append(subprocess.Popen([*map(str, command)], env=env | more, text=True, **pipes))
        return started[-1]

    yield holder
    for process in started:
        process.kill()
        process.communicate()


def test_parallel_jobs_get_their_own_gpus_and_a_killed_one_frees_them(holder, tmp_path):
    first = holder(1)
    assert first.stdout.readline() == "GPU-a\n"
    assert holder(1, vram_mb=30_000).stdout.readline() == "GPU-b,GPU-c\n"
    third, log = holder(1), tmp_path / "2.log"
    until(lambda: log.exists() and "Waiting for 1" in log.read_text())
    first.kill()
    assert third.stdout.readline() == "GPU-a\n"


def test_only_the_gpus_that_the_user_allows_are_taken(holder):
    assert holder(4, CUDA_VISIBLE_DEVICES="5,7").stdout.readline() == "5,7\n"


def test_a_submitted_job_is_offline_and_waits_for_no_other_allocation(holder):
    for number in "12":
        job = holder(1, SLURM_JOB_ID=number, CUDA_VISIBLE_DEVICES="0", HF_HUB_OFFLINE="0")
        assert job.stdout.readline() == "True 0\n"


def test_a_job_with_no_gpu_sees_none_and_keeps_to_its_threads(holder):
    assert holder(0, OMP_NUM_THREADS="2", MKL_NUM_THREADS="2").stdout.readline() == "1 \n"
