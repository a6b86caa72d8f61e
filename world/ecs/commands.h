/* Command buffers, from the inside. Each view has its own, so recording needs no lock.
 *
 * A stand-in GUID's owner is LL__STAND_IN, then the buffer's mark from bit 32, then the place of
 * the command that makes the entity. The mark keeps one buffer from mistaking another's. */
#ifndef LL_ECS_COMMANDS_H
#define LL_ECS_COMMANDS_H

#include "world/base/arena.h"
#include "world/ecs/storage.h"

#define LL__STAND_IN (LL_GUID_SPAWNED | UINT64_C(1) << 62)

typedef enum ll__verb {
    LL__SPAWN,
    LL__INSTANTIATE,
    LL__DESTROY,
    LL__ENABLE,
    LL__DISABLE,
    LL__SET,
    LL__REMOVE,
    LL__RAISE,
} ll__verb;

typedef struct ll__command {
    ll__verb verb;
    ll_type_id type;
    ll_guid target; /* Or the source to instantiate. */
    void *data;     /* A value to set or raise, or a name to spawn with; may be NULL. */
    uint64_t made;  /* Once played: the owner of the GUID that it made, or 0. */
} ll__command;

struct ll_commands {
    const ll_schema *schema;
    uint64_t first_stand_in;
    LL_VEC(ll__command) list;
    ll_arena data;
};

ll_commands *ll__commands_create(const ll_schema *schema, uint32_t mark);
void ll__commands_destroy(ll_commands *commands);
/* Plays and frees the walks' buffers, and then the tick's. */
void ll__commands_flush(ll_world *world);
void ll__commands_drop(ll_world *world); /* Frees them unplayed. */

#endif
