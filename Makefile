# make          builds build/livelink, with the inspector inside, and the libraries in build/lib
# make run      plays SCENE on PORT
# make test     unit, end-to-end and browser tests, under ASan and UBSan (TESTS=... picks some)
# make lint     format, lint, type and include checks (C_FILES=... picks the C files)
# make bench    the speed targets (ROWS=... picks some, by the start of their names)
# make fuzz, make test-threads, make soak   libFuzzer, ThreadSanitizer and the long soak
# make generated  writes the scene schema and the clients' types again, from the binary
# make screenshot  takes the pictures of the inspector and the city again
# make client   packs the TypeScript client as build/livelink-client.tgz
# make install, make uninstall   under PREFIX (/usr/local), staged in DESTDIR
# make dist     a source archive that builds without Node
# make format, make clean
#
# Missing Debian and npm packages are installed first; AUTO_INSTALL=0 only lists them.

BUILD ?= build
SCENE ?= examples/playground/playground.scene.json
PORT ?= 7420
CFLAGS ?= -O2 -g
export AUTO_INSTALL ?= 1
export CC
# The system's own, where there is one, since that is what its packages are installed for.
export PYTHON ?= $(firstword $(wildcard /usr/bin/python3) python3)

# Use every core, unless cleaning: that must not run beside building.
ifeq ($(MAKELEVEL)$(filter clean,$(MAKECMDGOALS)),0)
MAKEFLAGS += -j$(shell getconf _NPROCESSORS_ONLN)
endif
MAKEFLAGS += --no-builtin-rules

# V=1 shows whole commands.
say = $(if $(V),,@printf '  %-6s %s\n' $(1) '$@';)

C_OPTIONS := -std=c11 -Wall -Wextra -ffp-contract=off -D_GNU_SOURCE -I. -Iworld/include
# Only what the public headers declare is visible outside, and the same objects suit both libraries.
C_OPTIONS += -fvisibility=hidden -fPIC -fno-semantic-interposition
SANITIZE := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
LIBS := -lchipmunk -lcjson -lyaml -lxxhash -lm -lpthread

# llhttp is a library on some systems, and only sources on others. These are expanded in recipes
# alone, which run after `packages` has installed one or the other.
export LLHTTP_SOURCE_DIR ?= /usr/share/llhttp
LLHTTP_INCLUDE_DIR ?= /usr/share/include/llhttp
LLHTTP_LIBS = $(shell pkg-config --libs libllhttp 2>/dev/null)
LLHTTP_OPTIONS = $(if $(LLHTTP_LIBS),$(shell pkg-config --cflags libllhttp),-isystem $(LLHTTP_INCLUDE_DIR))
SERVER_LIBS = $(or $(LLHTTP_LIBS),$(BUILD)/llhttp/*.o) -luv -lwslay -lmbedtls -lmbedx509 -lmbedcrypto $(LIBS)

find = $(sort $(foreach folder,$(wildcard $(1)),$(shell \
	find $(folder) \( -name node_modules -o -name dist \) -prune -o -type f $(2) -print)))
LIBRARY_SOURCES := $(filter-out protocol/clients/%,$(call find,world diff protocol,-name '*.c'))
SERVER_SOURCES := $(call find,server,-name '*.c')
EMBEDDED_SOURCES := $(filter-out server/main.c server/cli/%,$(SERVER_SOURCES))
SUPPORT_SOURCES := $(wildcard tests/unit/support/*.c)
BENCH_SOURCES := $(wildcard tests/bench/*.c) $(addprefix tests/unit/support/,level.c memory_host.c memory_store.c)
BENCH_SOURCES += protocol/clients/c/livelink_client.c server/disk.c server/section_folder.c \
	server/user_files.c $(wildcard server/journal/*.c)
WEB_SOURCES := $(call find,web protocol/clients/typescript) docs/notices.txt
C_FILES ?= $(call find,world diff protocol server tests examples,-name '*.[ch]')
# Those that build the product start first, to overlap with the rest.
TESTS ?= $(wildcard tests/install/*.test.mjs) \
	$(patsubst tests/unit/%.c,$(BUILD)/tests/%,$(wildcard tests/unit/*_test.c)) \
	$(wildcard tests/e2e/*.test.mjs tests/e2e/*_test.py tests/browser/*.test.mjs)
# The source archive brings the inspector ready made, and so needs no Node.
PREBUILT_INSPECTOR := web/prebuilt/inspector.c
INSPECTOR := $(or $(wildcard $(PREBUILT_INSPECTOR)),$(BUILD)/inspector.c)

plain = $(1:%.c=$(BUILD)/obj/%.o)
sanitized = $(1:%.c=$(BUILD)/asan/%.o)
# Links all of the public API into a program and exports it, for the modules that it loads.
exporting = -rdynamic -Wl,--whole-archive $(1) -Wl,--no-whole-archive

.PHONY: all run test bench clean packages format lint lint-format lint-tidy lint-web lint-includes
.PHONY: client generated screenshot lint-python
.SECONDARY: $(call sanitized,$(wildcard tests/unit/*_test.c))
.DELETE_ON_ERROR:

all: $(BUILD)/livelink

run: $(BUILD)/livelink
	@exec $(BUILD)/livelink serve "$(SCENE)" --port $(PORT) --play

test: $(BUILD)/asan/livelink $(filter %_test,$(TESTS)) tests/node_modules/.package-lock.json
	@LIVELINK_BINARY=$(BUILD)/asan/livelink node .scripts/run-tests.mjs $(TESTS)
test: $(BUILD)/livelink-client.tgz
test: export LIVELINK_CLIENT = $(BUILD)/livelink-client.tgz

bench: $(BUILD)/bench $(BUILD)/livelink
	@LIVELINK_BINARY=$(BUILD)/livelink $(BUILD)/bench $(ROWS)

clean:
	rm -rf $(BUILD) web/dist protocol/clients/typescript/dist

# --- Packages ---

# One step for all the goals, since two package managers cannot run at once.
wanted = $(if $(filter $(2),$(MAKECMDGOALS)),$(1))
packages:
	@.scripts/packages.sh system build $(call wanted,unit,test %_test lint lint-tidy) \
		$(call wanted,browser,test screenshot) $(call wanted,lint,lint lint-% format) \
		$(call wanted,clients,test lint lint-python) $(call wanted,install,test) \
		$(call wanted,games,test lint lint-tidy) $(call wanted,fuzz,fuzz) \
		$(if $(wildcard $(PREBUILT_INSPECTOR)),$(call wanted,web,test lint lint-% format client generated),web)

%/node_modules/.package-lock.json: %/package-lock.json | packages
	@.scripts/packages.sh npm $*
	@touch $@

# --- C ---

$(BUILD)/obj/server/%.o $(BUILD)/asan/server/%.o: LAYER_OPTIONS = $(LLHTTP_OPTIONS)

$(BUILD)/obj/%.o: %.c | packages
	@mkdir -p $(@D)
	$(call say,CC) $(CC) $(C_OPTIONS) $(LAYER_OPTIONS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/asan/%.o: %.c | packages
	@mkdir -p $(@D)
	$(call say,CC) $(CC) $(C_OPTIONS) $(LAYER_OPTIONS) $(CPPFLAGS) $(SANITIZE) -MMD -MP -c $< -o $@

$(BUILD)/internal.a: $(call plain,$(LIBRARY_SOURCES))
$(BUILD)/asan/internal.a: $(call sanitized,$(LIBRARY_SOURCES))
$(BUILD)/asan/libsupport.a: $(call sanitized,$(SUPPORT_SOURCES))
# Appending, unlike replacing, keeps objects of one name from different folders.
$(BUILD)/%.a:
	@mkdir -p $(@D) && rm -f $@
	$(call say,AR) $(AR) qcs $@ $^

$(BUILD)/llhttp/ready: | packages
	@mkdir -p $(@D)
	$(if $(LLHTTP_LIBS),,$(call say,CC) for name in api http llhttp; do \
		$(CC) $(LLHTTP_OPTIONS) -DLLHTTP_STRICT_MODE=1 -fvisibility=hidden -fPIC $(CFLAGS) \
			-c $(LLHTTP_SOURCE_DIR)/$$name.c -o $(@D)/$$name.o || exit; done)
	@touch $@

$(BUILD)/livelink: $(call plain,$(SERVER_SOURCES)) $(BUILD)/inspector.o $(BUILD)/internal.a \
		| $(BUILD)/llhttp/ready
	$(call say,LINK) $(CC) $(CFLAGS) $(LDFLAGS) $(call exporting,$^) $(SERVER_LIBS) -o $@

$(BUILD)/asan/livelink: $(call sanitized,$(SERVER_SOURCES)) $(BUILD)/inspector.o \
		$(BUILD)/asan/internal.a | $(BUILD)/llhttp/ready
	$(call say,LINK) $(CC) $(SANITIZE) $(LDFLAGS) $(call exporting,$^) $(SERVER_LIBS) -o $@

$(BUILD)/tests/%_test: $(BUILD)/asan/tests/unit/%_test.o $(BUILD)/asan/libsupport.a \
		$(BUILD)/asan/internal.a
	@mkdir -p $(@D)
	$(call say,LINK) $(CC) $(SANITIZE) $(LDFLAGS) $(filter-out %/internal.a,$^) \
		$(call exporting,$(filter %/internal.a,$^)) -lcmocka $(LIBS) -o $@

# These tests hold a server, as a game does.
$(BUILD)/tests/embed_%_test: $(BUILD)/asan/tests/unit/embed_%_test.o $(call sanitized,$(EMBEDDED_SOURCES)) \
		$(BUILD)/inspector.o $(BUILD)/asan/libsupport.a $(BUILD)/asan/internal.a | $(BUILD)/llhttp/ready
	@mkdir -p $(@D)
	$(call say,LINK) $(CC) $(SANITIZE) $(LDFLAGS) $(filter-out %/internal.a,$^) \
		$(call exporting,$(filter %/internal.a,$^)) -lcmocka $(SERVER_LIBS) -o $@

$(BUILD)/bench: $(call plain,$(BENCH_SOURCES)) $(BUILD)/internal.a
	$(call say,LINK) $(CC) $(CFLAGS) $(LDFLAGS) $^ -luv $(LIBS) -o $@

-include $(call find,$(BUILD)/obj $(BUILD)/asan,-name '*.d')

# --- The inspector ---

$(BUILD)/inspector.c: $(WEB_SOURCES) web/node_modules/.package-lock.json .scripts/embed.mjs
	@mkdir -p $(@D)
	$(call say,WEB) cd web && npm run --silent build
	@node .scripts/embed.mjs web/dist > $@

$(BUILD)/inspector.o: $(INSPECTOR) server/inspector.h | packages
	@mkdir -p $(@D)
	$(call say,CC) $(CC) $(C_OPTIONS) -c $< -o $@

screenshot: $(BUILD)/livelink tests/node_modules/.package-lock.json
	@LIVELINK_BINARY=$< node tests/browser/screenshot.mjs

include .scripts/install.mk .scripts/fuzz.mk

# --- Clients ---

client: $(BUILD)/livelink-client.tgz

$(BUILD)/livelink-client.tgz: $(call find,protocol/clients/typescript) web/node_modules/.package-lock.json
	@mkdir -p $(@D) && rm -rf protocol/clients/typescript/dist
	$(call say,PACK) packed=$$(cd protocol/clients/typescript && \
		PATH="$(CURDIR)/web/node_modules/.bin:$$PATH" npm pack --silent --pack-destination "$(abspath $(@D))") && \
		mv "$(@D)/$$packed" $@ || { echo "$$packed" >&2; exit 1; }

generated: $(BUILD)/asan/livelink tests/node_modules/.package-lock.json
	@LIVELINK_BINARY=$< node .scripts/generate/index.mjs

# --- Format and lint ---

BIOME := tests/node_modules/.bin/biome

format: tests/node_modules/.package-lock.json | packages
	clang-format -i $(C_FILES)
	$(BIOME) check --write --linter-enabled=false

lint: lint-format lint-tidy lint-web lint-python lint-includes

lint-format: | packages
	@clang-format --dry-run --Werror $(C_FILES)

# The states that the analyser explores in one function. Its own default, 225000, takes ten times as long.
TIDY_NODES ?= 25000
TIDY_OPTIONS = $(C_OPTIONS) -Iprotocol/clients/c $(LLHTTP_OPTIONS) \
	-Xclang -analyzer-config -Xclang max-nodes=$(TIDY_NODES)

lint-tidy: $(patsubst %,tidy/%,$(filter %.c,$(C_FILES)))
tidy/%: % | packages
	@report=$$(clang-tidy --quiet $< -- $(TIDY_OPTIONS) 2>&1) || \
		{ printf '%s\n' "$$report"; exit 1; }

lint-web: tests/node_modules/.package-lock.json web/node_modules/.package-lock.json
	@$(BIOME) check --error-on-warnings
	@cd web && npm run --silent typecheck

lint-python: | packages
	@$(PYTHON) -m flake8 --config protocol/clients/python/.flake8 protocol tests examples
	@$(PYTHON) -m mypy --strict --no-error-summary --cache-dir $(BUILD)/mypy protocol/clients/python/livelink

lint-includes: | packages
	@node .scripts/check-includes.mjs
