import numpy as np
import pytest
import tiny
import torch
from runs import preset

from stylesteer.engine.loop import Engine
from stylesteer.engine.request import Request
from stylesteer.engine.rules.greedy import Greedy
from stylesteer.engine.rules.nucleus import Nucleus
from stylesteer.knnlm.networks import AdaptedNetwork, PaperNetwork
from stylesteer.knnlm.settings import Backbone, Dropout, Training
from stylesteer.knnlm.training import Trainer, rate_share
from stylesteer.steering.datastore.states import Window, read, target_log_probabilities

WORDS = ["</s>", "<unk>", *(f"w{number}" for number in range(38))]
SIZES = {"layers": 1, "width": 32, "style_width": 8, "heads": 2, "ffn_width": 32}
BACKBONE = Backbone(name="b", cutoffs=(10, 20), **SIZES)
IN_BLOCKS = Backbone(name="b", model="gpt2", blocks=1, style_blocks=3)
KINDS = ["paper", "adapted", "in blocks"]
SCHEDULE = Training(learning_rate=0.01, epochs=12, batch_tokens=64)
# Only the style tells which word follows, and one of them is in the rarest band.
WORD = {-1: 7, 1: 30}


def network(backbone, styled):
    if backbone == "adapted":
        return AdaptedNetwork(tiny.model("gpt2"), BACKBONE, styled).eval()
    if backbone == "in blocks":
        return AdaptedNetwork(tiny.model("gpt2"), IN_BLOCKS, styled).eval()
    torch.manual_seed(0)
    return PaperNetwork(BACKBONE, WORDS, styled).eval()


def corpus(count):
    styles = [-1, 1] * (count // 2)
    return [Window(np.array([0, 5, WORD[s]], np.int32), s, n) for n, s in enumerate(styles)]


@pytest.mark.parametrize("backbone", KINDS)
def test_the_style_architecture_learns_what_the_baseline_cannot(backbone, tmp_path):
    baseline, styled = network(backbone, False), network(backbone, True)
    floor, loss = (
        2 * min(Trainer(each, SCHEDULE, 0, tmp_path / "c").fit(corpus(200), corpus(4)))
        for each in (baseline, styled)
    )
    assert loss < 0.1 < np.log(2) - 1e-3 < floor
    requests = [Request((0, 5), 1, shared=shared, style=s) for shared in (0, 1) for s in WORD]
    completions = Engine(styled.model).complete(requests, Greedy())
    assert [each.tokens for each in completions] == [[7], [30]] * 2


@pytest.mark.parametrize("backbone", KINDS)
def test_sampled_sentences_follow_a_style_that_decides_only_some_words(backbone, tmp_path):
    """The positive control. Two words in six carry the style, at any place; the rest are shared."""
    random, own = np.random.default_rng(0), {-1: [7, 8, 15], 1: [9, 25, 30]}

    def sentence(style):
        words = [*random.choice(own[style], 2), *random.choice([3, 4, 5, 6, 12], 4)]
        return Window(np.array([0, *random.permutation(words)], np.int32), style, 0)

    model, sentences = network(backbone, True), [*map(sentence, [-1, 1] * 110)]
    schedule = SCHEDULE.model_copy(update={"epochs": 10, "batch_tokens": 128})
    Trainer(model, schedule, 0, tmp_path / "c").fit(sentences[20:], sentences[:20])
    shares = []
    for style in own:
        requests = [Request((0,), 6, style=style, seed=seed) for seed in range(400)]
        written = [t for e in Engine(model.model).complete(requests, Nucleus()) for t in e.tokens]
        shares.append(np.isin(written, own[1]).sum() / np.isin(written, [*own.values()]).sum())
    # With no style it would be 0. "In blocks" reaches about 85, too near 80 for every CPU.
    assert 100 * (shares[1] - shares[0]) > (70 if backbone == "in blocks" else 80)


def test_each_of_the_top_blocks_takes_the_style_and_no_earlier_one():
    model, tokens, added = network("in blocks", True), torch.tensor([[0, 5, 9, 11]]), []
    torch.nn.init.normal_(model.style.weight)
    for block in model.model.blocks:
        block.register_forward_pre_hook(lambda _, given: added.append(-given[0]), prepend=True)
        block.register_forward_pre_hook(lambda _, given: added.append(added.pop() + given[0]))
    model(tokens, torch.tensor([1.0]))
    assert [bool(each.any()) for each in added] == [False] * (len(added) - 3) + [True] * 3
    assert torch.equal(model.embed(tokens, tokens * 0.0), model.embed(tokens, tokens * 1.0))


@pytest.mark.parametrize("backbone", KINDS[1:])
def test_a_pretrained_models_style_input_starts_as_a_no_op(backbone):
    tokens = torch.tensor([[0, 5, 9, 11]])
    plain = tiny.model("gpt2").network(tokens, labels=tokens).loss * 3
    assert network(backbone, True)(tokens, torch.tensor([2.0])).item() == pytest.approx(
        plain.item()
    )


@pytest.mark.parametrize("backbone", KINDS)
def test_training_and_the_engine_compute_the_same_loss_whatever_the_padding(backbone):
    model = network(backbone, True)
    torch.nn.init.normal_(model.style.weight)
    rows = [[0, 5, 15, 35, 2], [0, 25]]
    [states] = read(model.model, [Window(np.array(row), n - 0.5, n) for n, row in enumerate(rows)])
    loss = model(torch.tensor([rows[0], [*rows[1], -1, -1, -1]]), torch.tensor([-0.5, 0.5]))
    expected = -target_log_probabilities(model.model, states).sum()
    assert loss.item() == pytest.approx(expected.item(), rel=1e-4)


def test_the_papers_sizes():
    with torch.device("meta"):
        words = [*WORDS, *map(str, range(70_000))]
        model = PaperNetwork(Backbone(name="paper"), words, styled=True)
    assert (len(model.model.blocks), model.model.config.hidden_size) == (16, 1024 + 96)
    assert model.model.head.softmax.cutoffs == [20_000, 60_000, len(words)]


@pytest.mark.parametrize("kind", [None, *Dropout.model_fields])
def test_each_dropout_acts_alone_and_only_in_training(kind):
    rates = Dropout(**{name: 0.5 * (name == kind) for name in Dropout.model_fields})
    model = PaperNetwork(BACKBONE.model_copy(update={"dropout": rates}), WORDS, styled=True)
    batch = torch.tensor([[0, 5, 15, 35, 2, 7]]), torch.tensor([1.0])
    assert model.eval()(*batch) == model(*batch)
    assert (model.train()(*batch) == model.eval()(*batch)) == (kind is None)
    assert set(model.trained()) == set(network("paper", True).trained())


def test_dropout_is_stored_where_it_is_set_and_refused_for_a_pretrained_model():
    backbone = Backbone(name="b", dropout={"relu": 0.2})
    assert Backbone.model_validate(backbone.model_dump()).dropout.relu == 0.2
    with pytest.raises(ValueError, match="keeps its own dropout"):
        Backbone(name="b", model="gpt2", dropout={"relu": 0.2})


def test_the_papers_epochs_last_as_long_as_its_schedule():
    schedule = Backbone(**preset("paper")["knn"]["backbones"][0]).pretraining
    steps_an_epoch = 103_227_021 / (schedule.batches * schedule.batch_tokens)
    assert schedule.epochs == np.ceil((schedule.warmup + schedule.decay) / steps_an_epoch)
    assert schedule.model_copy(update={"epochs": 100}) == Backbone(name="b").pretraining


def test_the_rate_warms_up_and_falls():
    shares = [rate_share(Training(warmup=3, decay=10), step) for step in (0, 3, 8, 13, 99)]
    assert shares == pytest.approx([0.25, 1, 0.5, 0, 0])


def test_training_stops_early_and_keeps_the_best_weights(tmp_path):
    model, opposite = network("paper", True), [Window(w.tokens, -w.style, 0) for w in corpus(2)]
    schedule = SCHEDULE.model_copy(update={"patience": 2})
    losses = Trainer(model, schedule, 0, tmp_path / "c").fit(corpus(200), opposite)
    assert len(losses) == np.argmin(losses) + 3 < schedule.epochs
    loss = model(torch.tensor([[0, 5, 7], [0, 5, 30]]), torch.tensor([1.0, -1.0])) / 4
    assert loss.item() == pytest.approx(min(losses))


@pytest.mark.parametrize("optimizer", ["adam", "nag"])
def test_an_interrupted_run_goes_on_and_ends_with_the_same_weights(optimizer, tmp_path):
    schedule = SCHEDULE.model_copy(update={"optimizer": optimizer, "epochs": 3, "warmup": 10})

    def train(checkpoint, stop_at=None):
        model, steps = network("paper", True), []

        def count(module, inputs):
            steps.extend([1] * module.training)
            if len(steps) == stop_at:
                raise KeyboardInterrupt

        model.register_forward_pre_hook(count)
        Trainer(model, schedule, 0, tmp_path / checkpoint, 0).fit(corpus(100), corpus(4))
        return model.trained(), len(steps)

    whole, steps = train("a")
    with pytest.raises(KeyboardInterrupt):
        train("b", stop_at=8)
    resumed, further = train("b")
    assert further == steps - 7
    assert all(torch.equal(whole[name], resumed[name]) for name in whole)
