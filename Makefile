PYTHON ?= python3
BIN := .venv/bin
PINS := requirements-dev.txt

.PHONY: demo test lint pins

demo: .venv/.run
	$(BIN)/dimmi demo

test: .venv/.dev
	$(BIN)/pytest

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Pins every development version anew, for all platforms and Pythons that dimmi supports.
pins: .venv/.run
	$(BIN)/pip install -q uv
	$(BIN)/uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate \
		pyproject.toml --group dev -o $(PINS)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml $(PINS) | $(BIN)/python
	$(BIN)/pip install -q -c $(PINS) -e .
	touch $@

.venv/.dev: .venv/.run
	$(BIN)/pip install -q -r $(PINS)
	touch $@
