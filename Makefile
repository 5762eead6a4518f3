# Every target sets up what it needs in .venv. PYTHON must be 3.11 or later.
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --editable

.PHONY: demo test lint check-install clean

demo: .venv/installed
	$(BIN)/sportsrank demo

test: .venv/with-test
	$(BIN)/pytest --numprocesses auto --dist loadfile

lint: .venv/with-test .venv/with-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

check-install: .venv/with-lint
	$(BIN)/python .ci/check_install.py

clean:
	rm -rf .venv build dist *.egg-info

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(INSTALL) .
	touch $@

.venv/with-%: pyproject.toml | $(BIN)/python
	$(INSTALL) '.[$*]'
	touch $@
