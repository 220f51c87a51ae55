# Needs Go, a C compiler and Python 3.10 or later. Everything else is set up under .build/.
PYTHON ?= python3
WHEEL_PYTHON ?= $(PYTHON)
GOLANGCI_LINT_VERSION := v2.15.0

VENV := .build/venv
BIN := $(VENV)/bin
LIBRARY := python/arcadedb_embedded/libarcadedb$(if $(filter Darwin,$(shell uname)),.dylib,.so)
GO_SOURCE := go.mod go.sum capi/arcadedb.h capi/arrow.h capi/stream.c $(shell find capi core exporter importer query -name '*.s' -o -name '*.go' ! -name '*_test.go')
GOLANGCI_LINT := .build/bin/golangci-lint-$(GOLANGCI_LINT_VERSION)

.PHONY: build demo test test-go test-python test-long test-differential test-wheel wheels lint bench clean

build: $(LIBRARY)

$(VENV)/installed: python/pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --disable-pip-version-check --editable './python[dev,embeddings]'
	touch $@

$(LIBRARY): $(GO_SOURCE) | $(VENV)/installed
	CGO_ENABLED=1 go build -buildmode=c-shared -trimpath -o .build/lib/$(@F) ./capi
	mv .build/lib/$(@F) $@

demo: build
	$(BIN)/python examples/04_csv_import_documents.py --dataset synthetic --export
	$(BIN)/python examples/05_csv_import_graph.py --dataset synthetic --export

test: test-go test-python

# The tag "tiny" shrinks chunks, pages and batches, so that small tests cross every boundary.
test-go:
	go test ./...
	go test -race -tags tiny ./...

test-python: build
	$(BIN)/python -m pytest tests

test-long: build
	go test -tags tiny -timeout 1h ./core ./query -args -seeds 300

test-differential: build
	$(BIN)/python tests/differential/compare.py $(ARGS)

wheels: $(VENV)/installed
	$(BIN)/pip install --quiet --disable-pip-version-check auditwheel 'ziglang==0.*'
	$(BIN)/python python/cross_build.py .build/wheels $(ARGS)

# After make wheels, runs the Python tests on this machine's wheel: make test-wheel WHEEL_PYTHON=python3.13
test-wheel:
	$(WHEEL_PYTHON) -m venv --clear .build/wheel-venv
	.build/wheel-venv/bin/pip install --quiet --disable-pip-version-check "$$(ls .build/wheels/*linux*$$(uname -m).whl)[dev,embeddings]"
	.build/wheel-venv/bin/python -m pytest tests --ignore tests/test_packaging.py

$(GOLANGCI_LINT):
	GOBIN=$(abspath .build/bin) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_LINT_VERSION)
	mv .build/bin/golangci-lint $@

lint: $(GOLANGCI_LINT) $(VENV)/installed
	$(GOLANGCI_LINT) run ./...
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict python/arcadedb_embedded

bench: build
	$(BIN)/python benchmarks/run.py $(ARGS)

clean:
	rm -rf .build $(LIBRARY) my_test_databases exports
