/* An object in brief, as a list shows it. */
#ifndef LL_PROTOCOL_ROWS_H
#define LL_PROTOCOL_ROWS_H

#include "diff/link.h"
#include "protocol/rpc/shape.h"

extern const ll_shape ll__object_shape, ll__row_shape;

/* NULL for no object. */
const char *ll__spell_id(const ll_link *link, const ll_object *object,
                         char text[LL_GUID_BYTES_MAX]);
/* Leaves the row's object open. */
void ll__row_begin(const ll_link *link, const ll_object *object, ll_text *out);
/* An array of ids, from the root down to `youngest`, which may be NULL. */
void ll__write_lineage(const ll_link *link, const ll_object *youngest, ll_text *out);

#endif
