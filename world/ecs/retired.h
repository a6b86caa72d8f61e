/* Strings and blobs that the world may have stopped using, kept a little longer for a host that
 * still holds their pointers. They are kept in two generations, each within LL_RETIRED_MAX and
 * LL_RETIRED_BYTES_MAX; a generation that fills up pushes the older one out. Zeroed is empty. */
#ifndef LL_ECS_RETIRED_H
#define LL_ECS_RETIRED_H

#include "world/base/map.h"
#include "world/schema/value.h"

typedef struct ll__retired {
    ll_map recent, older; /* By content hash, with one count of each. */
    size_t recent_bytes;
} ll__retired;

bool ll__field_holds_blobs(const ll_field *field);

/* Both take a count of their own. */
void ll__retire_blob(ll__retired *retired, const ll_blob *blob);
void ll__retire_value(ll__retired *retired, const ll_field *field, void *value);

/* A tick releases at its end what was retired before its start. */
void ll__retired_begin_tick(ll__retired *retired);
void ll__retired_end_tick(ll__retired *retired);
void ll__retired_free(ll__retired *retired);

#endif
