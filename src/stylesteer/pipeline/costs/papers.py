"""Which paper a job serves."""

from collections import defaultdict
from functools import cache

from stylesteer.pipeline.costs import knn
from stylesteer.pipeline.costs.dag import Dag, Job

_CORPORA = ("prepare_corpus", "build_vocabulary")
_KNN_RULES = (*_CORPORA, *knn.RULES, "score_continuations", "score_curves", "write_survey")


def knn_jobs(dag: Dag) -> set[Job]:
    """The kNN-LM's own jobs and tables, and whatever only they need."""
    users = defaultdict(list)
    for job in (each for each in dag.jobs if each.has_script):
        for needed in job.needs:
            users[needed].append(job)

    @cache
    def serves(job: Job) -> bool:
        if target := dag.plan.targets.get(job.wildcards.get("table", job.rule)):
            return target.layout == "knn"
        return job.rule in _KNN_RULES or (bool(users[job]) and all(map(serves, users[job])))

    return set(filter(serves, dag.jobs))
