/* A world with a few types of every sort of storage, for the tests of world/ecs. */
#ifndef TESTS_SUPPORT_ECS_FIXTURE_H
#define TESTS_SUPPORT_ECS_FIXTURE_H

#include "tests/unit/support/test.h"
#include "world/base/guid.h"
#include "world/base/pool.h"
#include "world/base/vec.h"
#include "world/ecs/world.h"

/* A, B and the shared Team hold an int32_t; Label holds a string. */
enum { A = LL_TYPE_ASSET + 1, B, TEAM, TAG, LABEL, LINKS };

typedef struct ecs_links {
    ll_guid target, prefab;
    ll_list others; /* Of structs that hold one reference. */
} ecs_links;

#define INT(type, number) ((ll_component){type, &(int32_t){number}})
#define TAGGED(type) ((ll_component){type, NULL})
#define COMPONENTS(...) \
    (ll_component[]){__VA_ARGS__}, sizeof((ll_component[]){__VA_ARGS__}) / sizeof(ll_component)
#define ECS_TEST(test) cmocka_unit_test_setup_teardown(test, ecs_setup, ecs_teardown)

ll_schema *ecs_schema(void);
void ecs_schema_free(ll_schema *schema); /* With its pool, which must be empty by then. */
ll_world *ecs_open(ll_world_desc desc);  /* With a schema of its own. */
void ecs_close(ll_world *world);         /* Validates it first. */
int ecs_setup(void **state);
int ecs_teardown(void **state);
void ecs_validate(const ll_world *world);

ll_entity ecs_create(ll_world *world, const char *guid, const ll_component *components,
                     uint32_t count);
void ecs_spawn(ll_world *world, uint32_t copies, const ll_component *components, uint32_t count);
ll_entity ecs_find(const ll_world *world, const char *guid);
int32_t ecs_int(const ll_world *world, ll_entity entity, ll_type_id type); /* -1 if absent. */
ll_query *ecs_query(ll_world *world, ll_query_desc desc);

#endif
