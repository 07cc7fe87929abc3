# Each target sets up .venv as it needs. Any Python from 3.11 on will do: make PYTHON=/path/to/python
PYTHON ?= $(shell for python in python3.11 python3 python3.12 python3.13 python3.14; do \
	$$python -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && echo $$python && break; done)
BIN = .venv/bin

.PHONY: audit test lint reports

audit: .venv/has-lemmacheck
	@$(BIN)/lemmacheck audit

test: lint
	$(BIN)/pytest -q -n auto --dist worksteal

lint: .venv/has-tools
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

reports: .venv/has-lemmacheck
	$(BIN)/python reports/regenerate.py

$(BIN)/pip:
	$(or $(PYTHON),$(error Python 3.11 or later is needed, and none was found)) -m venv .venv

.venv/has-lemmacheck: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/has-tools: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev]'
	@touch $@ .venv/has-lemmacheck
