"""Train in two gloo processes and then in one, and save what each step did in the given folder."""

import multiprocessing
import os
import sys
from pathlib import Path

import numpy as np
import torch
from torch import distributed
from torch.distributed.algorithms.ddp_comm_hooks.default_hooks import allreduce_hook

from stylesteer.knnlm.networks import PaperNetwork
from stylesteer.knnlm.settings import Backbone, Training
from stylesteer.knnlm.training import Trainer
from stylesteer.steering.datastore.states import Window

FOLDER = Path(sys.argv[1])
SIZES = {"layers": 1, "width": 32, "style_width": 8, "heads": 2, "ffn_width": 32}


def train(rank, processes):
    if processes > 1:
        os.environ.update(WORLD_SIZE="2", LOCAL_WORLD_SIZE="2", RANK=rank, LOCAL_RANK=rank)
        os.environ.update(MASTER_ADDR="127.0.0.1", GLOO_SOCKET_IFNAME="lo")
        meeting = (FOLDER / "meeting").as_uri()
        distributed.init_process_group("gloo", meeting, rank=int(rank), world_size=processes)
    torch.manual_seed(0)
    backbone = Backbone(name="b", cutoffs=(10, 20), **SIZES)
    network = PaperNetwork(backbone, ["</s>", "<unk>", *map(str, range(38))], styled=True)
    # A batch is one window, so most have no word of some band.
    text = [Window(np.array([0, 5, 2 + 2 * n], np.int32), n / 9, n) for n in range(18)]
    schedule = Training(optimizer="nag", learning_rate=0.1, epochs=1, batch_tokens=3, batches=6)
    trainer, sent, steps = Trainer(network, schedule, 0, FOLDER / "checkpoint"), [], []
    clip = trainer._devices.clip_grad_norm_

    def exchange(state, bucket):
        sent.append(bucket.buffer().numel())
        return allreduce_hook(state, bucket)

    def before_clipping(weights, norm):
        steps.append((sum(sent), torch.cat([each.grad.flatten() for each in weights])))
        sent.clear()
        return clip(weights, norm)

    if processes > 1:
        trainer._parallel.register_comm_hook(None, exchange)
    trainer._devices.clip_grad_norm_ = before_clipping
    trainer.fit(text, text[:2])
    torch.save(steps, FOLDER / f"{rank} of {processes}")


# Forked, so that the libraries are imported once.
fork = multiprocessing.get_context("fork").Process
pair = [fork(target=train, args=(rank, 2), daemon=True) for rank in "01"]
for process in pair:
    process.start()
train("0", 1)
for process in pair:
    process.join(120)
sys.exit(any(process.exitcode != 0 for process in pair))
