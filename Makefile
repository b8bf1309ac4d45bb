PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
DATA ?= ../shared

.PHONY: run test lint screens demo pictures charts bench

run: $(INSTALLED)
	$(BIN)/blockstep

test: $(INSTALLED)
	$(BIN)/pytest -q -n 2

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

screens: $(INSTALLED)
	$(BIN)/pytest -q -k is_as_stored --update-screens

demo: $(INSTALLED)
	$(BIN)/blockstep record docs/scripts/demo.script -o docs/pictures/demo.gif

# A script's screenshots are written beside its film, which is not kept.
pictures: demo
	for script in $(filter-out %/demo.script,$(wildcard docs/scripts/*.script)); do \
		$(BIN)/blockstep record $$script -o docs/pictures/unused.cast && rm docs/pictures/unused.cast || exit 1; \
	done

charts: $(INSTALLED)
	for name in algorithms value world-model; do $(BIN)/blockstep study $$name --chart docs/pictures/$$name.png || exit 1; done
	$(BIN)/blockstep monkeys selection --chart docs/pictures/selection.png

# llm-reasoners' own requirements are for running language models, which the comparison does not do.
bench: $(INSTALLED)
	$(BIN)/pip install -q -c constraints.txt -e ".[bench]"
	$(BIN)/pip install -q --no-deps llm-reasoners
	for name in keys commands peers; do $(BIN)/python benchmarks/$$name.py || exit 1; done
	for name in searches exact files models; do $(BIN)/python benchmarks/$$name.py $(DATA) || exit 1; done

$(INSTALLED): pyproject.toml constraints.txt
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install -c constraints.txt -e ".[dev,charts,llm,mp4]"
	touch $@
