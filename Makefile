GOLANGCI_LINT ?= golangci-lint
MODULES := . $(patsubst %/go.mod,%,$(wildcard */go.mod))
# What `make test` passes to `go test`, as in: make test TESTS='-run Redis ./ratelimit/...'
TESTS ?= ./...

.PHONY: build test lint vet

build:
	go build -trimpath -o bin/earmark ./cmd/earmark

test:
	scripts/with-servers scripts/test-no-skips -race -count=1 $(TESTS)

lint:
	for m in $(MODULES); do (cd $$m && $(GOLANGCI_LINT) run ./...) || exit; done

vet:
	for m in $(MODULES); do go -C $$m vet ./... || exit; done
