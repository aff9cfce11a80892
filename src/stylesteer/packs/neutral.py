"""The other side of a style that was given alone: the model's plain rewrites of its examples."""

from stylesteer.base.errors import UserError
from stylesteer.base.progress import progress
from stylesteer.engine.loop import Engine
from stylesteer.engine.rules.greedy import Greedy
from stylesteer.models.language_model import LanguageModel
from stylesteer.packs.examples import FEWEST, Examples
from stylesteer.rewriting.rewriter import Rewriter, Task
from stylesteer.rewriting.settings import Generation
from stylesteer.scores.form import surface_flaw, words

DESCRIPTION = "plain, everyday"


def neutral_side(
    style: str,
    description: str,
    examples: Examples,
    model: LanguageModel,
    generation: Generation,
    most: int,
) -> Examples:
    """A rewrite stays in its source's half, so the judge never trains on steering text."""
    rewriter = Rewriter(Engine(model), generation, abandon=True)
    halves = examples.steering[:most], examples.judging[:most]
    texts = [*halves[0], *halves[1]]
    tasks = [Task(text, description, DESCRIPTION, Greedy(), prompt="editor") for text in texts]
    with progress(len(tasks), "Writing the neutral side", "sentences") as bar:
        rewrites = rewriter.rewrite(tasks, bar.update)
    written = {
        task.text: each.output
        for task, each in zip(tasks, rewrites, strict=True)
        if words(each.output) != words(task.text)
        and not surface_flaw(task.text, each.output, each.stop == "length")
    }
    steering, judging = ([*dict.fromkeys(written[e] for e in h if e in written)] for h in halves)
    if (count := len(steering) + len(judging)) < FEWEST or not (steering and judging):
        raise UserError(
            f"{model.name} could put only {count} examples of '{style}' in plain words, and "
            f"{FEWEST} are needed. Give more examples, a larger model, or a second style."
        )
    return Examples(count, steering, judging)
