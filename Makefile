BUILD ?= build
CFLAGS ?= -O2 -g
PROJECT_CFLAGS := -std=c11 -Wall -Wextra -ffp-contract=off -D_GNU_SOURCE -I. -Iworld/include -MMD -MP
SANITIZE := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
LIBS := -lcjson -lxxhash -lm -lpthread

LIBRARY_SOURCES := $(shell find world diff protocol -name '*.c')
SUPPORT_SOURCES := $(wildcard tests/unit/support/*.c)

$(BUILD)/asan/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(PROJECT_CFLAGS) $(SANITIZE) -c $< -o $@

$(BUILD)/asan/liblivelink.a: $(LIBRARY_SOURCES:%.c=$(BUILD)/asan/%.o) $(SUPPORT_SOURCES:%.c=$(BUILD)/asan/%.o)
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/tests/%_test: $(BUILD)/asan/tests/unit/%_test.o $(BUILD)/asan/liblivelink.a
	@mkdir -p $(@D)
	$(CC) $(SANITIZE) $^ -lcmocka $(LIBS) -o $@

.SECONDARY:
-include $(shell find $(BUILD) -name '*.d' 2>/dev/null)
