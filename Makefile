PYTHON ?= python3
BIN := .venv/bin
NODE_BIN := frontend/node_modules/.bin
# Checks load Django's settings, which would otherwise create and open the user's own home.
SCRATCH := FLOWSTUDIO_HOME=.scratch/home DATABASE_URL= REDIS_URL=
# The make that comes with macOS cannot keep each target's output together.
SIDE_BY_SIDE := --jobs 3 --no-print-directory $(if $(filter output-sync,$(.FEATURES)),--output-sync)
# Otherwise every process would compile the modules that uv installed again.
unexport PYTHONDONTWRITEBYTECODE

PIP := $(BIN)/pip
VENV := .venv/.installed
TOOLS := .venv/.tools-installed
MODULES := frontend/node_modules/.package-lock.json
PEERS := benchmarks/peers/.venv
BUNDLE := static/dist/studio.js

.PHONY: run test test-all test-spark soak bench peers lint lint-python lint-frontend programs format pins \
	api-types contract

run: $(VENV) $(BUNDLE)
	$(BIN)/flowstudio serve $(ARGS)

test:
	@$(MAKE) $(SIDE_BY_SIDE) programs lint $(BUNDLE)
	$(BIN)/pytest --numprocesses 2 --dist loadfile $(ARGS)

test-all:
	@TEST_ALL=1 $(MAKE) --no-print-directory test

test-spark: programs $(TOOLS)
	TEST_ALL=1 $(BIN)/pytest tests/spark $(ARGS)

soak: $(TOOLS) $(BUNDLE) programs
	$(BIN)/python -m tests.faults.soak $(ARGS)

programs:
	tests/install-programs.sh

peers: $(PEERS)/.installed

bench: $(TOOLS) $(BUNDLE) peers
	$(BIN)/python -m benchmarks.chain
	$(BIN)/python -m benchmarks.chain --alone --length 2000 --runs 2
	$(BIN)/python -m benchmarks.daily
	$(BIN)/python -m benchmarks.planning
	$(BIN)/python -m benchmarks.large_flows
	$(BIN)/python -m benchmarks.starting
	$(BIN)/python -m benchmarks.propagation
	$(BIN)/python -m benchmarks.job_view
	$(BIN)/python -m benchmarks.fairness
	$(BIN)/python -m benchmarks.crowd
	$(BIN)/python -m benchmarks.canvas
	$(BIN)/python -m benchmarks.importing
	$(BIN)/python -m benchmarks.storing
	$(BIN)/python -m benchmarks.spilling
	$(BIN)/python -m benchmarks.tpch
	$(BIN)/python -m benchmarks.exploring

lint: lint-python lint-frontend

lint-python: $(TOOLS)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(SCRATCH) $(BIN)/mypy
	$(BIN)/lint-imports
	$(SCRATCH) $(BIN)/flowstudio makemigrations --check --dry-run

lint-frontend: api-types
	$(NODE_BIN)/biome ci --error-on-warnings
	$(NODE_BIN)/tsc --project frontend

format: $(TOOLS) $(MODULES)
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .
	$(NODE_BIN)/biome check --write

api-types: $(TOOLS) $(MODULES)
	$(SCRATCH) $(BIN)/flowstudio spectacular --validate --fail-on-warn --file .scratch/openapi.yaml
	$(NODE_BIN)/openapi-typescript .scratch/openapi.yaml --default-non-nullable=false \
		--output frontend/src/api/schema.d.ts

contract: $(TOOLS)
	$(BIN)/python -m tests.contract

# The newest versions that pyproject.toml allows, for every platform and supported Python.
pins: COMPILE := $(BIN)/uv pip compile pyproject.toml --upgrade --universal --quiet --no-annotate \
	--python-version 3.11 --custom-compile-command "make pins"
pins: $(TOOLS)
	$(COMPILE) --output-file requirements.txt
	$(COMPILE) --output-file requirements-dev.txt --extra dev --constraint requirements.txt

$(PIP):
	@$(PYTHON) -c 'import sys; sys.exit(None if sys.version_info >= (3, 11) else "Flow Studio needs Python 3.11 or newer. Name one: make PYTHON=python3.12")'
	@echo "Installing into .venv. The first time, this takes a minute or two."
	$(PYTHON) -m venv .venv

$(VENV): requirements.txt pyproject.toml | $(PIP)
	$(PIP) install --quiet --requirement requirements.txt
	$(PIP) install --quiet --no-deps --editable .
	@touch $@

# uv takes seconds, but does not read pip's settings. If it fails, pip does the work.
$(TOOLS): requirements-dev.txt requirements.txt pyproject.toml | $(PIP)
	$(PIP) install --quiet --constraint requirements-dev.txt uv
	-$(BIN)/uv pip install --quiet --python $(BIN)/python --requirement requirements-dev.txt
	@$(MAKE) --no-print-directory $(VENV)
	$(PIP) install --quiet --requirement requirements-dev.txt
	@touch $@

$(PEERS)/.installed: benchmarks/peers/requirements.txt
	$(PYTHON) -m venv $(PEERS)
	$(PEERS)/bin/pip install --quiet --requirement $<
	@touch $@

$(MODULES): frontend/package-lock.json
	@command -v npm >/dev/null || { echo "Flow Studio needs Node.js 20.19 or newer." >&2; exit 1; }
	cd frontend && npm ci --include=dev --no-audit --no-fund

$(BUNDLE): $(MODULES) frontend/vite.config.ts $(shell find frontend/src -type f ! -name '*.d.ts')
	cd frontend && npm run --silent build
