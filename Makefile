PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed

PAGE_TESTS := tests/publishing/test_site.py tests/publishing/test_chapters.py \
	tests/publishing/test_explorer.py tests/publishing/test_playground.py \
	tests/publishing/test_building.py

.PHONY: book test test-pages test-package unit lint bench setup pyodide lock

# The demo's rivals are slow and see four documents. The page shows their stored runs anyway.
book: $(INSTALLED)
	$(BIN)/discourse-nlg book -p rivals false

# Two halves of about equal length, with a core each.
test: $(INSTALLED)
	OMP_NUM_THREADS=1 $(MAKE) --jobs 2 test-pages test-package

test-pages: $(INSTALLED)
	$(BIN)/pytest -q $(PAGE_TESTS)

test-package: $(INSTALLED)
	$(BIN)/pytest -q $(addprefix --ignore=,$(PAGE_TESTS))

unit: $(INSTALLED)
	$(BIN)/pytest -m "not slow"

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: $(INSTALLED)
	$(BIN)/python benchmarks/realisation.py
	$(BIN)/python benchmarks/structuring.py

setup: $(INSTALLED)

# For a site that works offline, and for the tests of its playgrounds.
pyodide: $(INSTALLED)
	npm install --silent --no-save --ignore-scripts --prefix .venv pyodide@314.0.8

$(INSTALLED): pyproject.toml requirements.lock
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint requirements.lock --editable ".[dev]"
	touch $@

# Pins what .venv holds. Dropping a build's suffix, as in torch's +cpu, lets pip choose for the
# machine, and so does leaving out the CUDA libraries.
lock:
	$(BIN)/pip freeze --exclude-editable | sed -E 's/\+.*//' | grep -Ev '^(nvidia|cuda|triton)' > requirements.lock
