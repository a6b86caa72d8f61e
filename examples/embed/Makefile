# Builds against an installed livelink: `game` can be edited live, and `game-shipping` cannot.
CFLAGS ?= -O2 -g -Wall -Wextra

all: game game-shipping

game: game.c
	$(CC) $(CFLAGS) $< $$(pkg-config --cflags --libs livelink) \
		-Wl,-rpath,"$$(pkg-config --variable=libdir livelink)" -o $@

game-shipping: game.c
	$(CC) $(CFLAGS) -DSHIPPING $< $$(pkg-config --cflags livelink-core) \
		$$(pkg-config --variable=static_libs livelink-core) -o $@

clean:
	rm -f game game-shipping

.PHONY: all clean
