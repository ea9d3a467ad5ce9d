GOLANGCI_LINT ?= golangci-lint
MODULES := . $(patsubst %/go.mod,%,$(wildcard */go.mod))
# What `make test` passes to `go test`, and in which modules, as in:
#   make test TESTS='-run Redis ./ratelimit/...'
#   make test IN=e2e TESTS=./faults
IN ?= $(if $(TESTS),.,. e2e)

.PHONY: bench build dist test soak lint vet

build:
	go build -trimpath -o bin/earmark ./cmd/earmark

PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null)
dist:
	for p in $(PLATFORMS); do \
		CGO_ENABLED=0 GOOS=$${p%/*} GOARCH=$${p#*/} go build -trimpath \
			-ldflags '-s -w -X github.com/earmark-go/earmark/cmd/earmark/internal/cli.version=$(VERSION)' \
			-o dist/earmark-$${p%/*}-$${p#*/} ./cmd/earmark || exit; \
	done

test: $(IN:%=test-in-%)

# These tests wait for timeouts, so they start first and the others run meanwhile.
test-in-.: FIRST = ./store/postgres

# SQLite itself is translated C, on which the race detector would spend most of the time. Exempt no other
# package: one that instantiates a generic type of the standard library causes false reports everywhere.
# Collecting garbage is dear under it too. Through PgBouncer, the topics of the conformance suite that add volume
# or mostly test the rules are left to the soak.
test-in-%:
	GOGC=400 GORACE=atexit_sleep_ms=0 scripts/with-servers scripts/test-no-skips $* -race -count=1 -timeout 30m -p 3 -vet=off \
		-skip 'ThroughPgBouncer/(Allocations|Bounds|Change|Corners|Displace|Exchange|Fees|Large|LookUp|Many|Model|Replace|Revert|Scope|Sweep|Traffic|Upkeep|Versions)' \
		'-gcflags=modernc.org/sqlite/lib=-race=false -d=checkptr=0' $(or $(TESTS),$(FIRST) ./...)

# What `make bench` passes to bench/run, as in: make bench BENCH='-only PostgreSQL.hot'
bench:
	scripts/with-servers go -C bench run ./run $(BENCH)

# The model checks SOAK operations on each of four backends, a million in all. EARMARK_SEED sets the first seed.
# Each kind of fault is caused SOAK / 5000 times, and on the cluster SOAK / 50000 times.
SOAK ?= 250000
soak:
	EARMARK_SOAK=$(SOAK) scripts/with-servers go test -count=1 -timeout 0 -p 1 -v -tags soak -run Conformance ./store/...
	EARMARK_SOAK=$(SOAK) scripts/with-servers go -C e2e test -count=1 -timeout 0 -p 1 -v -tags soak ./faults ./failover ./cluster
	EARMARK_SOAK=$(SOAK) go test -count=1 -timeout 0 -v -run Memory ./cmd/earmark/internal/files

lint:
	for m in $(MODULES); do (cd $$m && $(GOLANGCI_LINT) run --build-tags soak ./...) || exit; done

vet:
	for m in $(MODULES); do go -C $$m vet -tags soak ./... || exit; done
