PYTHON ?= python3
BIN := .venv/bin
PINS := requirements-dev.txt

.PHONY: demo test test-slow lint pins

demo: .venv/.run
	$(BIN)/dimmi demo

test: .venv/.dev .venv/.rasa-sdk
	$(BIN)/pytest -m "not slow" -n 2 --dist loadgroup --no-loadscope-reorder

test-slow: .venv/.dev .venv/.aiogram
	$(BIN)/pytest -m slow

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Pins every development version anew, for all platforms and Pythons that dimmi supports.
pins: | $(BIN)/python
	$(BIN)/pip install -q uv
	$(BIN)/uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate \
		pyproject.toml --group dev -o $(PINS)

$(BIN)/python:
	$(PYTHON) -m venv .venv

# An editable install has no bytecode, and where Python may not write any, every start would compile it anew.
.venv/.run: pyproject.toml $(PINS) | $(BIN)/python
	$(BIN)/pip install -q -c $(PINS) -e .
	$(BIN)/python -m compileall -q -x templates src
	touch $@

.venv/.dev: .venv/.run
	$(BIN)/pip install -q -r $(PINS)
	touch $@

# Rasa's action server, which tests call. It would hold back dimmi's own libraries, so it lives apart.
.venv/.rasa-sdk: | $(BIN)/python
	$(PYTHON) -m venv .venv/rasa-sdk
	.venv/rasa-sdk/bin/pip install -q rasa-sdk==3.21.1
	touch $@

# Checks what is sent to Telegram. It too would hold libraries back.
.venv/.aiogram: | $(BIN)/python
	$(PYTHON) -m venv .venv/aiogram
	.venv/aiogram/bin/pip install -q aiogram==3.31.0
	touch $@
