# Each target makes the virtual environment that it needs.
PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin

# The tests start hundreds of interpreters, which need the cached bytecode.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-slow lint generate bench

demo: $(VENV)/installed
	$(BIN)/orbuilder generate protos --out generated --grpc --clean --mypy
	$(BIN)/mypy docs/demo.py
	PYTHONPATH=. $(BIN)/python docs/demo.py

test: $(VENV)/installed-test
	$(BIN)/pytest -q -n auto --dist loadfile -m "not slow"

# Wheels and fresh environments, browsers, the largest schemas, and Google's conformance suite.
# Only the tests of the compiled build spend time on compiling.
test-slow: $(VENV)/installed-test
	ORBUILDER_PURE=1 $(BIN)/pytest -q -n auto -m slow

lint: $(VENV)/installed-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports --no-cache

# Update the committed output after a change to the templates, the model or protos/.
generate: $(VENV)/installed
	$(BIN)/python generator/update_wkt.py
	$(BIN)/orbuilder generate protos --out generated --grpc --clean

bench: $(VENV)/installed-bench
	$(BIN)/python -m benchmarks

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(VENV)/installed-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[$*]'
	touch $@ $(VENV)/installed
