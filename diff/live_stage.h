/* The live world as it would be after some changes, so that all can be checked before any is made.
 *
 * An entity is staged when it is first asked for, and borrows its values from the world until they
 * are written. The world must not change between ll__stage_init and ll__stage_commit. */
#ifndef LL_DIFF_LIVE_STAGE_H
#define LL_DIFF_LIVE_STAGE_H

#include "world/base/arena.h"
#include "world/base/map.h"
#include "world/base/vec.h"
#include "world/ecs/world.h"

/* In one stage, counting each member of each instance. */
enum { LL_STAGE_CREATED_MAX = 1 << 20 };

typedef struct ll__staged_component {
    const ll_type *type;
    const void *value;
    uint32_t era; /* The stage's, if the value may be changed in place; 0 if it is borrowed. */
} ll__staged_component;

typedef struct ll__staged {
    ll_guid guid;
    bool destroyed;
    LL_VEC(ll__staged_component) components;
    uint32_t adoption, walk; /* For the stage's user; both start at 0. */
} ll__staged;

typedef struct ll__stage_step ll__stage_step;

typedef struct ll__stage {
    ll_world *world;
    const ll_schema *schema;
    ll_arena arena;
    ll_map entities;              /* ll__staged, by GUID. */
    LL_VEC(ll__stage_step) steps; /* What committing will do, in order. */
    LL_VEC(ll_component) values;  /* That it owns. */
    LL_VEC(ll_guid) spellings;    /* That it keeps alive. */
    uint64_t next_serial;
    uint32_t entity_count, created_count;
    /* Rises with each instance, which borrows its source's values and so freezes them. */
    uint32_t era;
} ll__stage;

void ll__stage_init(ll__stage *stage, ll_world *world);
void ll__stage_commit(ll__stage *stage); /* Cannot fail. */
void ll__stage_free(ll__stage *stage);

ll__staged *ll__stage_find(ll__stage *stage, ll_guid guid);           /* NULL if there is none. */
const void *ll__stage_get(const ll__staged *entity, ll_type_id type); /* NULL if it is absent. */

/* Those with an error fail only over a limit. */

/* The value to change, which starts as the default if the entity lacks it. */
void *ll__stage_write(ll__stage *stage, ll__staged *entity, const ll_type *type, ll_error *error);
void ll__stage_remove(ll__stage *stage, ll__staged *entity, ll_type_id type);
void ll__stage_rename(ll__stage *stage, ll__staged *entity, const char *name);
bool ll__stage_check_created(uint64_t count, ll_error *error); /* By one edit, in all. */
ll__staged *ll__stage_spawn(ll__stage *stage, ll_error *error);
/* These three act on a group, as the world's functions of the same names do. */
ll__staged *ll__stage_instantiate(ll__stage *stage, ll__staged *source, ll_error *error);
bool ll__stage_enable(ll__stage *stage, ll__staged *entity, bool enabled, ll_error *error);
void ll__stage_destroy(ll__stage *stage, ll__staged *entity);

#endif
