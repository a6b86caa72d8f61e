# Looking for faults: the fuzzer, ThreadSanitizer and the long soak. See docs/architecture.md.

export FUZZ_CC ?= clang
FUZZ_TARGETS ?= scene request gltf unity journal recording keyframe section wav
FUZZ_SECONDS ?= 180
SOAK_ROUNDS ?= 200

FUZZ_SOURCES := $(filter-out %/fuzzer.c %/replay.c,$(wildcard tests/fuzz/*.c)) tests/unit/support/memory_store.c
# Tracing comparisons and weighing inputs by entropy would take two thirds of the time. The pointer
# check is off since clang's objects to NULL + 0, which is how an empty array ends.
FUZZ_OPTIONS := $(SANITIZE) -fno-sanitize=pointer-overflow -fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp
FUZZ_FLAGS := -entropic=0 -max_len=32768 -timeout=30 -rss_limit_mb=2048
THREADED_TESTS ?= tests/e2e/threads.test.mjs
fuzzed = $(1:%.c=$(BUILD)/fuzz/%.o)

.PHONY: fuzz test-threads soak

# Each target keeps what it has learned in build/fuzz/corpus, and stops at its first find.
fuzz: $(BUILD)/fuzz/fuzzer $(BUILD)/asan/livelink tests/node_modules/.package-lock.json
	@LIVELINK_BINARY=$(BUILD)/asan/livelink node tests/fuzz/seeds.mjs $(BUILD)/fuzz/corpus
	@status=0; for target in $(FUZZ_TARGETS); do \
		log=$(BUILD)/fuzz/$$target.log; \
		if FUZZ_TARGET=$$target UBSAN_OPTIONS=print_stacktrace=1 $< $(FUZZ_FLAGS) -max_total_time=$(FUZZ_SECONDS) \
			-artifact_prefix=$(BUILD)/fuzz/$$target- $(BUILD)/fuzz/corpus/$$target 2>$$log; \
		then echo "$$target: $$(tail -n 1 $$log)"; \
		else status=1; echo "$$target: FAILED, see $$log"; grep 'Test unit written' $$log; fi; \
	done; exit $$status

$(BUILD)/fuzz/%.o: %.c | packages
	@mkdir -p $(@D)
	$(call say,CC) $(FUZZ_CC) $(C_OPTIONS) $(CPPFLAGS) $(FUZZ_OPTIONS) -MMD -MP -c $< -o $@

# The mutator's own branches would only be noise to the search.
$(BUILD)/fuzz/fuzzer: tests/fuzz/fuzzer.c $(call fuzzed,$(FUZZ_SOURCES) $(LIBRARY_SOURCES))
	@$(FUZZ_CC) $(C_OPTIONS) $(CPPFLAGS) $(SANITIZE) -c $< -o $@.o
	$(call say,LINK) $(FUZZ_CC) $(SANITIZE) -fsanitize=fuzzer $(LDFLAGS) $@.o $(filter %.o,$^) $(LIBS) -o $@

$(BUILD)/asan/fuzz-replay: $(call sanitized,tests/fuzz/replay.c $(FUZZ_SOURCES)) $(BUILD)/asan/internal.a
	$(call say,LINK) $(CC) $(SANITIZE) $(LDFLAGS) $^ $(LIBS) -o $@

test: $(if $(filter %/fuzz.test.mjs,$(TESTS)),$(BUILD)/asan/fuzz-replay)

-include $(call find,$(BUILD)/fuzz/world $(BUILD)/fuzz/diff $(BUILD)/fuzz/protocol $(BUILD)/fuzz/tests,-name '*.d')

# ThreadSanitizer cannot join the other two, so it has a build of its own: unoptimised, to be quick.
$(BUILD)/tsan/%.o: %.c | packages
	@mkdir -p $(@D)
	$(call say,CC) $(CC) $(C_OPTIONS) $(LLHTTP_OPTIONS) $(CPPFLAGS) -g1 -fsanitize=thread -MMD -MP -c $< -o $@

$(BUILD)/tsan/livelink: $(patsubst %.c,$(BUILD)/tsan/%.o,$(SERVER_SOURCES) $(LIBRARY_SOURCES)) \
		$(BUILD)/inspector.o | $(BUILD)/llhttp/ready
	$(call say,LINK) $(CC) -fsanitize=thread $(LDFLAGS) -rdynamic $^ $(SERVER_LIBS) -o $@

-include $(call find,$(BUILD)/tsan,-name '*.d')

test-threads: $(BUILD)/tsan/livelink tests/node_modules/.package-lock.json
	@LIVELINK_BINARY=$< node .scripts/run-tests.mjs $(THREADED_TESTS)

soak: $(BUILD)/asan/livelink tests/node_modules/.package-lock.json
	@LIVELINK_BINARY=$< LIVELINK_SOAK_ROUNDS=$(SOAK_ROUNDS) node tests/e2e/soak.test.mjs
