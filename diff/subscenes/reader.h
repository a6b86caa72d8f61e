/* A thread that reads sections and checks their seals, in the order in which they are asked for.
 * It starts with the first. */
#ifndef LL_SUBSCENES_READER_H
#define LL_SUBSCENES_READER_H

#include "diff/subscenes/store.h"

typedef struct ll_reader ll_reader;
typedef struct ll_reading ll_reading;

ll_reader *ll_reader_create(const ll_section_store *store);
void ll_reader_destroy(ll_reader *reader); /* Every reading must have ended. Takes NULL. */

ll_reading *ll_reading_begin(ll_reader *reader, uint64_t key);
bool ll_reading_ready(ll_reader *reader, const ll_reading *reading);
/* Each ends it. The first waits for it, and returns whether the file is sound. */
bool ll_reading_take(ll_reader *reader, ll_reading *reading, ll_text *file);
void ll_reading_cancel(ll_reader *reader, ll_reading *reading);

#endif
