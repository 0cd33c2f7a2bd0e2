PYTHON ?= python3
REPO ?= .
BIN := .venv/bin
# Where .ci/tools puts the real tools that some tests drive.
export PATH := $(CURDIR)/.tools/bin:$(PATH)
# The installation is editable, so without bytecode every run would compile the source again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test lint docs picture tools

run: .venv/installed
	$(BIN)/stilltrue -C "$(REPO)" check $(ARGS)

test: .venv/installed
	$(BIN)/pytest --numprocesses auto $(ARGS)

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports

docs: .venv/installed
	$(BIN)/python -m tests.generated_docs

picture: .venv/installed
	$(BIN)/python -m tests.picture

tools:
	bash .ci/tools

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@
