PYTHON ?= python3
VENV ?= .venv
PORT ?= 8000
BIN := $(VENV)/bin

.PHONY: run test test-postgresql test-install test-live lint messages

run: $(VENV)/.installed
	$(BIN)/countersign serve --demo --port $(PORT)

test: $(VENV)/.installed-dev
	$(BIN)/pytest -n 2 --dist loadfile

# Starts a throwaway server from the installed PostgreSQL.
test-postgresql: $(VENV)/.installed-dev
	TEST_DATABASE=postgresql $(BIN)/pytest -n 2 --dist loadfile

test-install: $(VENV)/.installed-dev
	$(BIN)/pytest -m install

test-live: $(VENV)/.installed-dev
	$(BIN)/pytest -m live -s tests/live

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python -m django makemigrations --check --dry-run --settings tests.settings

# Needs GNU gettext.
messages: $(VENV)/.installed-dev
	$(BIN)/countersign makemessages
	msgfmt --check -o locale/zh_Hans/LC_MESSAGES/django.mo locale/zh_Hans/LC_MESSAGES/django.po

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or newer is needed: make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/pip install --quiet --disable-pip-version-check -c constraints.txt -e .
	touch $@

$(VENV)/.installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/pip install --quiet --disable-pip-version-check -c constraints.txt -e '.[dev]'
	touch $@ $(VENV)/.installed
