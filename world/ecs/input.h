/* The keys. Events gather between ticks, and a tick sees them as they stood at its start. Zeroed
 * is no key down. */
#ifndef LL_ECS_INPUT_H
#define LL_ECS_INPUT_H

#include "world/ecs/world.h"

typedef struct ll__key {
    char name[LL_KEY_BYTES_MAX];
    bool down;    /* After its last event. */
    bool pressed; /* Went down since the tick before. */
} ll__key;

/* Only those that are down or pressed. */
typedef struct ll__keys {
    ll__key items[LL_KEYS_HELD_MAX];
    uint32_t count;
} ll__keys;

typedef struct ll__input {
    ll__keys current, next;
} ll__input;

void ll__input_begin_tick(ll__input *input);

#endif
