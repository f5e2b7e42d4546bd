PYTHON ?= python3
# More extras, such as EXTRAS=dev,serve
EXTRAS ?= dev
BIN := .venv/bin
INSTALLED := .venv/installed-$(EXTRAS)

.PHONY: install run test lint

install: $(INSTALLED)

$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --constraint constraints.txt --editable ".[$(EXTRAS)]" >&2
	touch $@

run: $(INSTALLED)
	@$(BIN)/chatref run

# The first line downloads and builds the models where the tests look for them, with a progress bar.
test: $(INSTALLED)
	XDG_DATA_HOME="$(CURDIR)/.pytest_cache/d/data" $(BIN)/chatref classify "gg wp" > /dev/null
	$(BIN)/pytest

lint: $(INSTALLED)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
