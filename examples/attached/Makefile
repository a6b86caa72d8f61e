# make             builds coins, which attaches to `livelink serve coins.scene.json`
# make shipping    builds coins-shipping, with the client compiled out
#
# CLIENT is the folder of livelink_client.c: in livelink's sources, or else where it is installed.

CLIENT ?= $(or $(wildcard ../../protocol/clients/c),$(shell pkg-config --variable=clientdir livelink))
CFLAGS ?= -O2 -g

FILES := main.c game.c editing.c game.h editing.h $(CLIENT)/livelink_client.c $(CLIENT)/livelink_client.h
BUILD_GAME = $(CC) -std=c11 -Wall -Wextra $(CPPFLAGS) $(CFLAGS) -I$(CLIENT) $(LDFLAGS) \
	$(filter %.c,$^) -o $@ $(shell pkg-config --cflags --libs sdl2) -lm

coins: $(FILES)
	$(BUILD_GAME) $(shell pkg-config --cflags --libs libcjson) -pthread

coins-shipping: $(FILES)
	$(BUILD_GAME) -DLL_CLIENT_DISABLED

.PHONY: shipping clean
shipping: coins-shipping

clean:
	rm -f coins coins-shipping
