/* The strings of a section that is being read. They join the pool as blocks come to need them, so
 * that their cost is within the budget too. Each row takes over a count of its three; counting is
 * atomic, so a string gets the counts for all its rows at once, when it joins. */
#ifndef LL_SUBSCENES_STRINGS_H
#define LL_SUBSCENES_STRINGS_H

#include "world/base/json.h"

typedef enum ll__role { LL__OWNER, LL__MEMBER, LL__ROW_NAME, LL__ROLES } ll__role;

typedef struct ll__table_string {
    const ll_blob *blob; /* NULL until it is needed. The table has one count of its own. */
    uint64_t hash;
    uint32_t uses[LL__ROLES]; /* By the rows that have been counted. */
} ll__table_string;

typedef struct ll__strings {
    /* The caller fills in these four. */
    ll_pool *pool;
    const uint32_t *ends;
    const char *bytes;
    uint32_t count;

    ll__table_string *items; /* From 1; number 0 is no string. */
    uint32_t hashed, joined; /* All up to these have their hash, and their blob. */
} ll__strings;

void ll__strings_init(ll__strings *strings);
void ll__strings_free(ll__strings *strings); /* Release them first. */

ll_span ll__strings_text(const ll__strings *strings, uint32_t number);
const ll_blob *ll__strings_blob(ll__strings *strings, uint32_t number); /* NULL if there is none. */

/* `numbers` are a block's: its owners, its members and its names. Returns the highest, and stops
 * at one that is beyond the table. */
uint32_t ll__strings_count(ll__strings *strings, const uint32_t *numbers, uint32_t rows);
void ll__strings_uncount(ll__strings *strings); /* Forgets all uses. */
/* Takes every string out of the pool, with the counts for the uses that are noted now. */
void ll__strings_release(ll__strings *strings);

/* Whether each string can be the halves of a GUID that it is used as. If so, *longest is at least
 * the size of any spelling that the rows have. */
bool ll__strings_check(const ll__strings *strings, size_t *longest);
/* For a block that has been counted, and has not been named since. */
void ll__strings_name_rows(ll__strings *strings, const uint32_t *numbers, uint32_t rows,
                           uint32_t highest, ll_guid *guids, const ll_string **names);

#endif
