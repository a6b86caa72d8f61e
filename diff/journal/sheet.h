/* A scene file as the disk has it: just the ids, parents and texts of its entries. */
#ifndef LL_DIFF_JOURNAL_SHEET_H
#define LL_DIFF_JOURNAL_SHEET_H

#include "world/base/arena.h"
#include "world/base/host.h"
#include "world/base/json.h"
#include "world/base/map.h"
#include "world/base/vec.h"

typedef struct ll__sheet_entry {
    const char *id, *text;
    uint64_t parent; /* As ll__sheet_parent gives it. */
} ll__sheet_entry;

/* Zeroed is empty. */
typedef struct ll__sheet {
    LL_VEC(ll__sheet_entry) entries; /* In file order, and then its types. */
    ll_map indexes;                  /* By the hash of the id. */
    ll_arena texts;
} ll__sheet;

bool ll__sheet_parse(ll__sheet *sheet, ll_span content, ll_error *error);
bool ll__sheet_read(ll__sheet *sheet, const ll_host *host, const char *path, ll_error *error);
const ll__sheet_entry *ll__sheet_find(const ll__sheet *sheet, const char *id);
void ll__sheet_free(ll__sheet *sheet);

/* The hash of the id of the entry that holds this parent, which may be a member; 0 for NULL. */
uint64_t ll__sheet_parent(const char *parent);

#endif
