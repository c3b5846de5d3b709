PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint bench

run: .venv/.run
	$(BIN)/mcmc-lab $(ARGS)

test: .venv/.test
	$(BIN)/python -m pytest -n 2 --dist loadfile $(ARGS)

lint: .venv/.test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

.venv/.run: pyproject.toml requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/.test: .venv/.run
	$(BIN)/python -m pip install --quiet --editable '.[test,lint]'
	touch $@
