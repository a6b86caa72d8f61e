/* `Spawner`: scatters copies of a prefab when play starts, and more when a key is pressed. */
#ifndef LL_FEATURES_SPAWN_H
#define LL_FEATURES_SPAWN_H

#include "livelink/module.h"

/* For all spawners together, counting each member of each copy. They are what stops a prefab that
 * spawns itself. Copies that do not fit stay owed, and come as soon as they do. */
enum {
    LL_SPAWN_TICK_ENTITIES_MAX = 1 << 18,  /* No copy is begun once a tick has made this many. */
    LL_SPAWN_TOTAL_ENTITIES_MAX = 1 << 20, /* Of ll_world_spawned_count. */
};

typedef struct ll_spawner {
    ll_guid prefab;
    uint32_t count;
    float radius, interval;
    const ll_string *key;
    uint32_t burst;
} ll_spawner;

/* Never baked, so no edit of the scene resets it. It outlasts `Spawner`, so that switching that off
 * and on again spawns nothing twice. */
typedef struct ll_spawner_state {
    uint32_t spawned, queued, index;
} ll_spawner_state;

/* Needs ll_transform_module and ll_motion_module. */
void ll_spawn_module(ll_module *module);

void ll__spawner_system_module(ll_module *module);

#endif
