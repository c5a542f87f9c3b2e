# Cargo would otherwise try to share the job slots of `make --jobs`, and warn that it cannot.
CARGO := MAKEFLAGS= MFLAGS= scripts/with-rust cargo
VENV := target/venv/bin
NODE := www/node_modules/.bin
TOOLS := $(VENV)/.installed www/node_modules/.installed
PLAYWRIGHT := $(NODE)/playwright test --config www
PRETTIER := $(NODE)/prettier --config www/package.json --log-level warn .github crates examples www

.PHONY: run test lint test-rust test-python test-page site format tools node debug release dist wheel bench bench-latency bench-hidden-tab bench-tag bench-import bench-marking bench-python bench-timeline bench-ladder bench-recording bench-rivals bench-steering bench-tournament soak screenshots

run: node
	$(CARGO) run --locked --profile quick --package botyard -- $(ARGS)

# Downloads wait for the network and the page's tests for real time, so other work goes on beside them. The linters
# speak only if they fail.
test: node
	$(MAKE) --jobs 2 tools debug
	nice -n 19 $(MAKE) lint > target/lint.log 2>&1 & lint=$$!; \
	$(MAKE) --jobs 2 --output-sync test-rust test-python && $(PLAYWRIGHT); tests=$$?; \
	wait $$lint || { cat target/lint.log; exit 1; }; exit $$tests

lint: tools debug
	$(CARGO) fmt --all --check
	$(CARGO) clippy --locked --workspace --all-targets -- -D warnings
	$(CARGO) clippy --locked --package 'botyard-*web' --target wasm32-unknown-unknown -- -D warnings
	$(PRETTIER) --check
	$(NODE)/eslint --config www/eslint.config.js --max-warnings 0 examples www
	$(NODE)/tsc --project www
	$(VENV)/ruff format --check
	$(VENV)/ruff check
	$(VENV)/mypy
	scripts/actionlint

test-rust: node
	$(CARGO) test --locked --workspace

test-python: tools debug target/sb3/.installed
	scripts/stage-python debug
	PYTHONPATH=target/debug/python $(VENV)/pytest --quiet $(ARGS)

test-page: tools debug
	$(PLAYWRIGHT) $(ARGS)

format: tools
	$(CARGO) fmt --all
	$(PRETTIER) --write
	$(VENV)/ruff format

# With the tests, so that both share one build of the dependencies.
debug: node
	$(CARGO) build --locked --workspace --all-targets

release: node
	$(CARGO) build --locked --release --package botyard

dist: release
	scripts/with-rust scripts/dist
	scripts/try-dist > /dev/null

wheel: tools
	$(VENV)/pip wheel --no-deps --wheel-dir target/dist .
	scripts/try-wheel

site: node
	$(CARGO) run --locked --profile quick --package botyard -- site target/site

bench: www/node_modules/.installed target/bench-venv/.installed
	$(CARGO) build --locked --release --package botyard --package botyard-python --package botyard-speed
	$(CARGO) build --locked --profile wasm --target wasm32-unknown-unknown --target-dir target/page --package botyard-speed --lib
	scripts/stage-python release
	PYTHONPATH=target/release/python target/bench-venv/bin/python bench/speed/table.py $(ARGS)

bench-latency bench-tag bench-import bench-marking bench-python bench-timeline: bench-%: tools release
	node www/bench/$*.js

bench-hidden-tab: tools release
	xvfb-run --auto-servernum node www/bench/hidden-tab.js

bench-ladder bench-recording bench-rivals: bench-%:
	$(CARGO) bench --locked --package botyard-core --bench $* -- $(ARGS)

bench-steering: target/bench-venv/.installed debug
	scripts/stage-python debug
	PYTHONPATH=target/debug/python target/bench-venv/bin/python bench/steering.py

bench-tournament: tools release
	$(VENV)/python bench/tournament.py

soak: tools release
	node www/bench/soak.js $(ARGS)

screenshots: tools release
	node www/screenshots.js $(ARGS)

tools: $(TOOLS)

node:
	@node -e 'process.exit(parseInt(process.versions.node) < 20 ? 1 : 0)' 2>/dev/null && command -v npm >/dev/null || \
	{ echo "Botyard needs Node 20 or later, with npm, to build its page. Install it from https://nodejs.org" >&2; exit 1; }

# Dependency groups came with pip 25.1.
$(VENV)/.installed: pyproject.toml
	python3 -m venv target/venv
	$(VENV)/pip install --quiet --disable-pip-version-check 'pip>=25.1'
	$(VENV)/pip install --quiet --disable-pip-version-check --no-compile --group dev
	touch $@

# Without its dependencies: the adapter's tests need only its base class, and PyTorch is huge.
target/sb3/.installed: $(VENV)/.installed
	$(VENV)/pip install --quiet --disable-pip-version-check --no-compile --no-deps --upgrade --target target/sb3 stable-baselines3==2.9.2
	touch $@

target/bench-venv/.installed: bench/speed/requirements.txt
	python3 -m venv target/bench-venv
	target/bench-venv/bin/pip install --quiet --disable-pip-version-check --requirement $<
	touch $@

www/node_modules/.installed: www/package-lock.json
	cd www && npm ci
	touch $@
