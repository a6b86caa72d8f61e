/* A world as bytes. A snapshot keeps all that decides the future: the order of archetypes, chunks
 * and rows, the free indexes, serials, origins, keys, tick and seed. So a restored world ticks on
 * exactly as the original does. Types are named, not numbered, and equal worlds give equal bytes.
 * Values of a type that has other fields by the time they are loaded are migrated. */
#ifndef LL_ECS_SNAPSHOT_H
#define LL_ECS_SNAPSHOT_H

#include "world/ecs/world.h"

enum { LL_SNAPSHOT_FORMAT = 1 };

/* Appends. Call it between ticks, on a settled world. */
void ll_snapshot_save(const ll_world *world, ll_text *out);
/* Replaces all that is in the world, telling observers, and settles it. Old handles stay stale.
 * Bytes that fail their checksum leave the world alone; any other fault leaves it empty. */
bool ll_snapshot_load(ll_world *world, ll_span bytes, ll_error *error);

#endif
