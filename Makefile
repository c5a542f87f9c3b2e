CARGO := scripts/with-rust cargo
VENV := target/venv/bin
NODE := node_modules/.bin
TOOLS := $(VENV)/.installed node_modules/.installed

.PHONY: run test lint test-rust test-python test-page test-site site format debug release dist bench bench-latency bench-hidden-tab bench-tag bench-import bench-timeline bench-recording bench-tournament soak screenshots
.NOTPARALLEL:

run:
	$(CARGO) run --locked --release --package botyard -- $(ARGS)

# The linters take the time that the page's tests leave idle, and speak only if they fail.
test: $(TOOLS) debug test-rust test-python
	nice -n 19 $(MAKE) lint > target/lint.log 2>&1 & lint=$$!; $(NODE)/playwright test; page=$$?; \
	wait $$lint || { cat target/lint.log; exit 1; }; exit $$page

lint: $(TOOLS) debug
	$(CARGO) fmt --all --check
	$(CARGO) clippy --locked --workspace --all-targets -- -D warnings
	$(CARGO) clippy --locked --package 'botyard-*web' --target wasm32-unknown-unknown --target-dir target/debug/wasm -- -D warnings
	$(NODE)/prettier --check --log-level warn .
	$(NODE)/eslint --max-warnings 0 .
	$(NODE)/tsc
	$(VENV)/ruff format --check
	$(VENV)/ruff check
	$(VENV)/mypy
	scripts/actionlint

test-rust:
	$(CARGO) test --locked --workspace

test-python: $(TOOLS) debug
	scripts/stage-python debug
	PYTHONPATH=target/debug/python $(VENV)/pytest --quiet $(ARGS)

test-page: $(TOOLS) debug
	$(NODE)/playwright test $(ARGS)

format: $(TOOLS)
	$(CARGO) fmt --all
	$(NODE)/prettier --write --log-level warn .
	$(VENV)/ruff format

# With the tests, so that both share one build of the dependencies.
debug:
	$(CARGO) build --locked --workspace --all-targets

release:
	$(CARGO) build --locked --release --package botyard

dist: release
	scripts/with-rust scripts/dist
	scripts/try-dist > /dev/null

site: release
	target/release/botyard site target/site

# What make test checks with a debug build, on the real site, and its size.
test-site: $(TOOLS) debug site
	SITE=target/site $(NODE)/playwright test site.spec firefox.spec
	node bench/first-load.js

bench: node_modules/.installed target/bench-venv/.installed
	$(CARGO) build --locked --release --package botyard --package botyard-python --package botyard-speed
	$(CARGO) build --locked --profile wasm --target wasm32-unknown-unknown --target-dir target/release/wasm --package botyard-speed --lib
	scripts/stage-python release
	PYTHONPATH=target/release/python target/bench-venv/bin/python bench/speed/table.py $(ARGS)

bench-latency: $(TOOLS) release
	node bench/latency.js

bench-hidden-tab: $(TOOLS) release
	xvfb-run --auto-servernum node bench/hidden-tab.js

bench-tag: $(TOOLS) release
	node bench/tag.js

bench-import: $(TOOLS) release
	node bench/import.js

bench-timeline: $(TOOLS) release
	node bench/timeline.js

bench-recording:
	$(CARGO) bench --locked --package botyard-core --bench recording

bench-tournament: $(TOOLS) release
	$(VENV)/python bench/tournament.py

soak: $(TOOLS) release
	node bench/soak.js $(ARGS)

screenshots: $(TOOLS) release
	node scripts/screenshots.js

$(VENV)/.installed: requirements-dev.txt
	python3 -m venv target/venv
	$(VENV)/pip install --quiet --disable-pip-version-check --requirement $<
	touch $@

target/bench-venv/.installed: bench/speed/requirements.txt
	python3 -m venv target/bench-venv
	target/bench-venv/bin/pip install --quiet --disable-pip-version-check --requirement $<
	touch $@

node_modules/.installed: package-lock.json
	npm ci
	touch $@
