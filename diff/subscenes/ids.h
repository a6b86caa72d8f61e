/* The ids in a closed subscene. The table stays on the disk: a count (8 bytes), each id's hash (8),
 * and then the ids, each ended by a NUL. In memory there is only a Bloom filter, two bytes an id,
 * which spares reading it for all but one in some hundreds of the ids that it lacks. */
#ifndef LL_SUBSCENES_IDS_H
#define LL_SUBSCENES_IDS_H

#include "world/base/text.h"
#include "world/scene/scene.h"

/* Replaces `table` and `filter` with those of an open subscene. Returns the table's checksum. */
uint64_t ll_ids_write(const ll_scene *scene, const ll_pool *pool, ll_guid holder, ll_text *table,
                      ll_text *filter);
bool ll_ids_may_have(const ll_text *filter, uint64_t hash);

/* Of a table whose seal has been checked; an empty text has none. */
uint32_t ll_ids_hashes(const ll_text *table, const uint64_t **hashes);
const char *ll_ids_spell(const ll_text *table, uint32_t index);

#endif
