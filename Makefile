PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test check benchmark embeddings

run: .venv/has-app
	$(BIN)/gofunc

test: .venv/has-test
	$(BIN)/python -m pytest

check: .venv/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmark: .venv/has-dev .venv/has-embeddings
	$(BIN)/python -m benchmarks --data "$(DATA)" $(SUITES)

# With this extra, `make test` also runs the real language model.
embeddings: .venv/has-embeddings

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/has-app: pyproject.toml requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --editable .
	touch $@

.venv/has-test .venv/has-dev .venv/has-embeddings: .venv/has-%: pyproject.toml requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --editable ".[$*]"
	touch $@
