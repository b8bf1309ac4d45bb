PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed

.PHONY: run test lint screens demo pictures

run: $(INSTALLED)
	$(BIN)/blockstep

test: $(INSTALLED)
	$(BIN)/pytest -q -n 2

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

screens: $(INSTALLED)
	$(BIN)/pytest -q tests/test_screens.py -k stored --update-screens

demo: $(INSTALLED)
	$(BIN)/blockstep record docs/scripts/demo.script -o docs/pictures/demo.gif

# A script's screenshots are written beside its film, which is not kept.
pictures: demo
	for script in $(filter-out %/demo.script,$(wildcard docs/scripts/*.script)); do \
		$(BIN)/blockstep record $$script -o docs/pictures/unused.cast && rm docs/pictures/unused.cast || exit 1; \
	done

$(INSTALLED): pyproject.toml constraints.txt
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install -c constraints.txt -e ".[dev,charts,llm,mp4]"
	touch $@
