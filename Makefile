PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed

.PHONY: run test lint verify bench config install

run: $(INSTALLED)
	$(BIN)/penlight run

# Grouped by file, so that tests which share a costly fixture share a worker.
test: $(INSTALLED)
	$(BIN)/pytest -n 2 --dist loadfile

# The long checks at full size.
verify: $(INSTALLED)
	PENLIGHT_VERIFY=1 $(BIN)/pytest

bench: $(INSTALLED)
	$(BIN)/python benchmarks/peers.py
	$(BIN)/python benchmarks/boards.py
	$(BIN)/python benchmarks/players.py

# mypy cannot follow setuptools' package-dir, so it reads a tree of links in the installed shape.
lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	rm -rf build/mypy && mkdir -p build/mypy/penlight
	cd build/mypy/penlight && ln -s ../../../penlight/* ../../../engine ../../../stages ../../../flows . \
		&& ln -s ../../../data/demo data
	cd build/mypy && ../../$(BIN)/mypy --config-file ../../pyproject.toml --cache-dir ../../.mypy_cache -p penlight

# Rewrite params.yaml, dvc.yaml and .dvc/ from penlight/templates/ and stages/settings.py.
config: $(INSTALLED)
	$(BIN)/python -m penlight.templates

install: $(INSTALLED)

$(INSTALLED): pyproject.toml constraints.txt
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install -c constraints.txt -e '.[dev]'
	touch $@
