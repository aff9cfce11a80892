import os
import subprocess
import sys
from pathlib import Path

import pytest
import tiny
import torch
from torch.utils._python_dispatch import TorchDispatchMode

from stylesteer.knnlm.networks import AdaptedNetwork, PaperNetwork
from stylesteer.knnlm.settings import Backbone

NO_GPU = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
# The head has 202 rows and the last band 403, so neither is a multiple of 8.
WORDS = ["</s>", "<unk>", *map(str, range(1001))]
SIZES = {"layers": 1, "width": 128, "style_width": 8, "heads": 2, "ffn_width": 32}


@pytest.mark.skipif(sys.platform != "linux", reason="forks, and names the loopback interface")
@pytest.mark.slow
def test_two_devices_exchange_each_gradient_once_a_step_and_get_those_of_one_device(tmp_path):
    command = [sys.executable, Path(__file__).with_name("two_devices.py"), tmp_path]
    subprocess.run(command, env=os.environ | {"CUDA_VISIBLE_DEVICES": ""}, check=True)
    alone = [gradient for _, gradient in torch.load(tmp_path / "0 of 1")]
    for rank in "01":
        sent, gradients = zip(*torch.load(tmp_path / f"{rank} of 2"), strict=True)
        assert sent == (len(alone[0]),) * 3
        torch.testing.assert_close(list(gradients), alone, rtol=1e-4, atol=1e-5)


@pytest.mark.parametrize("family", tiny.CONFIGS)
def test_every_trained_weight_gets_a_gradient_so_that_no_device_waits_for_one(family):
    backbone = Backbone(name="b", model=family, style_blocks=2)
    network = AdaptedNetwork(tiny.model(family), backbone, styled=True).train()
    network(torch.tensor([[0, 5, 9]]), torch.tensor([1.0])).backward()
    assert [name for name, each in network.trained().items() if each.grad is None] == []


class Products(TorchDispatchMode):
    """The type and the sizes of each matrix product, forward and back."""

    def __init__(self):
        super().__init__()
        self.seen = []

    def __torch_dispatch__(self, function, types, arguments=(), keywords=None):
        if function is torch.ops.aten.mm.default:
            self.seen.append((arguments[0].dtype, {*arguments[0].shape, *arguments[1].shape}))
        return function(*arguments, **keywords or {})


def network_and_batch(device):
    torch.manual_seed(0)
    network = PaperNetwork(Backbone(name="b", cutoffs=(200, 600), **SIZES), WORDS, styled=True)
    # Each band gets a multiple of 8 targets, and logits reach about 20, as in a trained model.
    hidden, targets = 8 * torch.randn(1000, 136), torch.arange(1000)
    return network.eval().to(device), hidden.to(device), targets.to(device)


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=[pytest.mark.gpu, NO_GPU])])
def test_in_mixed_precision_the_softmaxs_products_suit_tensor_cores_and_its_loss_holds(device):
    network, hidden, targets = network_and_batch(device)
    head = network.causal.lm_head
    # On a CPU the network turns mixed precision off here, so its head stands in.
    loss_of = network.loss if device == "cuda" else head.loss

    def loss_and_gradient(mixed):
        with torch.autocast(device, torch.bfloat16, enabled=mixed):
            loss = loss_of(hidden, targets)
        return loss, torch.cat(
            [e.flatten() for e in torch.autograd.grad(loss, [*head.parameters()])]
        )

    exact, gradient = loss_and_gradient(False)
    with Products() as products:
        loss, rounded = loss_and_gradient(True)
    assert {dtype for dtype, _ in products.seen} == {torch.bfloat16}
    assert {size % 8 for _, sizes in products.seen for size in sizes} == {0}
    assert loss.dtype == torch.float32
    assert loss.item() == pytest.approx(exact.item(), rel=2e-4)
    assert (rounded - gradient).norm() < 0.03 * gradient.norm()


def test_a_cpu_that_trains_in_bfloat16_keeps_the_softmax_in_float32():
    network, hidden, targets = network_and_batch("cpu")
    exact = network.loss(hidden, targets)
    with torch.autocast("cpu", torch.bfloat16):
        assert network.loss(hidden, targets) == exact
