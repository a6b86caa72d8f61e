/* A live world with the built-in features and no scene, and short ways to work with it. */
#ifndef TESTS_SUPPORT_FEATURE_WORLD_H
#define TESTS_SUPPORT_FEATURE_WORLD_H

#include "livelink/math.h"
#include "world/ecs/world.h"

typedef struct feature_world {
    ll_pool *pool;
    ll_schema *schema;
    ll_world *world;
} feature_world;

feature_world *feature_world_create(uint32_t threads);
void feature_world_destroy(feature_world *w);
/* For cmocka: *state is a world with one thread. */
int feature_world_setup(void **state);
int feature_world_teardown(void **state);
#define feature_world_test(test) \
    cmocka_unit_test_setup_teardown(test, feature_world_setup, feature_world_teardown)

/* Entities and types go by name. A new entity has a default Translation, Rotation and
 * LocalToWorld; `parent` may be NULL. A NULL value is the default. */
void feature_add(feature_world *w, const char *id, const char *parent);
ll_entity feature_find(const feature_world *w, const char *id);
void feature_set(feature_world *w, const char *id, const char *type, const void *value);
void feature_set_parent(feature_world *w, const char *id, const char *parent);
void feature_remove(feature_world *w, const char *id, const char *type);
const void *feature_get(const feature_world *w, const char *id, const char *type);
void feature_tick(feature_world *w, int ticks);

/* How many rows of a type may have been written after `since`. */
uint32_t feature_rows_changed(feature_world *w, const char *type, uint64_t since);

#endif
