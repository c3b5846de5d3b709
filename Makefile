PYTHON ?= python3
SITE ?= public
BIN := .venv/bin
PARTS ?= peers dose_response summaries tails chains typed homework sheets readers layouts dashboard site

.PHONY: run site quick test lint bench check-exports

run: .venv/.run
	$(BIN)/mcmc-lab $(ARGS)

site: .venv/.run
	$(BIN)/mcmc-lab site $(SITE) $(ARGS)

quick: .venv/.test
	$(BIN)/python -m pytest -n 2 --dist loadfile @tests/quick.txt $(ARGS)

test: .venv/.test
	$(BIN)/python -m pytest -n 2 --dist loadfile --no-loadscope-reorder $(ARGS)

lint: .venv/.test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: .venv-bench/.ready
	for part in $(PARTS); do .venv-bench/bin/python -m benchmarks.$$part $(ARGS) || exit; done
	$(if $(MODELS),.venv-bench/bin/python -m benchmarks.models $(MODELS) $(ARGS))

check-exports: .venv-bench/.ready
	.venv-bench/bin/python -m benchmarks.exports $(ARGS)

.venv/.run: pyproject.toml requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/.test: .venv/.run
	$(BIN)/python -m pip install --quiet --editable '.[test,lint]'
	touch $@

.venv-bench/.ready: pyproject.toml requirements.txt benchmarks/requirements.txt
	$(PYTHON) -m venv .venv-bench
	.venv-bench/bin/python -m pip install --quiet --editable '.[test]' -r benchmarks/requirements.txt
	touch $@
