"""The tables that can be asked for by name, and what each is made from."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Target:
    methods: tuple[str, ...] = ()


MAIN_METHODS = ("prompt", "ape", "avf", "pnma", "sneuron")
TARGETS = {"table2": Target(MAIN_METHODS)}

# A table from config becomes a rule of its own name, which these already have.
RULE_NAMES = {"all", "choose_k", "collect_statistics", "fetch_corpus", "fetch_model"}
RULE_NAMES |= {"gather_metrics", "generate", "prepare_benchmark", "prepare_judges", "save_config"}
RULE_NAMES |= {"score", "write_table"}
