/* What the systems that make voices share. "Sound" empties the mix each tick; each of the others
 * then opens a desk on it, and adds its own. */
#ifndef LL_FEATURES_SOUND_DESK_H
#define LL_FEATURES_SOUND_DESK_H

#include "world/features/sound/sound.h"
#include "world/features/viewer/viewer.h"

typedef struct ll__desk {
    ll_query *mixes, *viewers;
    ll_type_id mix_type, state_type;
    /* While it is open; until the next structural change. */
    ll_sound_mix *mix;
    void *state; /* The system's own component, which is beside the mix. */
} ll__desk;

/* `state_type` may be NULL. These and the systems' other queries name built-in types alone, and so
 * cannot fail. */
void ll__desk_init(ll__desk *desk, ll_world *world, const char *state_type, ll_error *error);
void ll__desk_free(ll__desk *desk);
/* False if no mix has been started for this tick. */
bool ll__desk_open(ll__desk *desk, const ll_tick *tick);
/* Applies the master volume and the bounds. The voice only lends its clip. */
void ll__desk_add(ll__desk *desk, ll_voice voice);
/* A silent voice of a clip that has been looping since tick 0. */
ll_voice ll__desk_loop(const ll__desk *desk, int32_t kind, uint32_t key, const ll_string *clip);

/* The first entity that matches; null if none does. */
ll_entity ll__first_entity(ll_query *query);

/* From 0 to 1: always the same for one entity, in one world's seed. */
static inline float ll__lot(ll_world *world, ll_guid guid, uint32_t salt) {
    return ll_random(&(ll_tick){.world = world}, guid, salt);
}

static inline uint32_t ll__pick(float lot, uint32_t count) {
    uint32_t index = (uint32_t)(lot * (float)count);
    return index < count ? index : count - 1;
}

void ll__mix_module(ll_module *module);
void ll__music_module(ll_module *module);
void ll__traffic_sound_module(ll_module *module);
void ll__fields_module(ll_module *module);

#endif
