PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.installed
LEGACY := .venv/legacy/.installed

.PHONY: run test test-slow test-gpu lint format install golden oracle benchmark results

# For example: make run ARGS="table2 --configfile config/open.yaml"
run: $(READY)
	$(BIN)/snakemake $(ARGS) --cores all

test: $(READY)
	$(BIN)/pytest --numprocesses 2 --dist loadfile -m "not slow"

test-slow: $(READY)
	$(BIN)/pytest --numprocesses 2 --dist loadfile -m slow

# The kernels' tests and all that need a real GPU, then the benchmark. For a small card: make test-gpu SHAPE=smollm2-135m
SHAPE ?= llama3-8b
test-gpu: export TRITON_INTERPRET = 0
test-gpu: $(READY)
	@$(BIN)/python -c 'import sys, torch; sys.exit(not torch.cuda.is_available() and "make test-gpu needs an NVIDIA GPU, and torch sees none. make test-slow runs the kernels without one.")'
	$(BIN)/pytest tests/gpu tests/properties/test_engine.py; failed=$$?; \
		$(BIN)/pytest -m gpu || failed=1; \
		$(BIN)/python benchmarks/shapes.py $(SHAPE) && exit $$failed

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/snakefmt --check Snakefile workflow/Snakefile workflow/rules
	$(BIN)/snakemake --lint

format: $(READY)
	$(BIN)/ruff check --fix-only --quiet .
	$(BIN)/ruff format .
	$(BIN)/snakefmt Snakefile workflow/Snakefile workflow/rules

install: $(READY)

benchmark: $(LEGACY) | $(READY)
	$(BIN)/python benchmarks/speed.py $(ARGS)

# The published tables and figures, from the committed scores alone.
results: $(READY)
	$(BIN)/python -m stylesteer.pipeline.publish rebuild docs/results/open results/published
	for run in $$(cd docs/results && echo scale/*/); do \
		$(BIN)/python -m stylesteer.pipeline.publish rebuild docs/results/$$run results/published/$$run || exit; \
	done
	$(BIN)/python docs/results/figures.py results/published
	cp results/published/metrics.csv docs/results/open-metrics.csv

# After raising a result version. It records only the stages whose version has changed.
golden: $(READY)
	STYLESTEER_RECORD=1 $(BIN)/pytest tests/golden

oracle: $(LEGACY)
	.venv/legacy/bin/python tests/oracle/record.py

# transformers 4.55.4, apart from the real one: only the oracle and the benchmark see it.
$(LEGACY): | $(READY)
	$(PYTHON) -m venv .venv/legacy
	.venv/legacy/bin/pip install --quiet torch==2.13.0 transformers==4.55.4
	touch $@

$(READY): requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "stylesteer needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --requirement requirements.txt
	$(BIN)/pip install --quiet --no-deps --editable .
	touch $@
