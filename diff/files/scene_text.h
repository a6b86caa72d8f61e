/* A scene file as text: its entries, found by id, and the frame around them. It needs no schema
 * and no other file, so it works on the nameless copies that git hands to a merge driver. */
#ifndef LL_DIFF_FILES_SCENE_TEXT_H
#define LL_DIFF_FILES_SCENE_TEXT_H

#include <string.h>

#include "world/base/arena.h"
#include "world/base/json.h"
#include "world/base/map.h"
#include "world/base/text.h"
#include "world/base/vec.h"

typedef struct ll_entry {
    const char *id;
    const char *parent; /* As written, so perhaps a member: "e1/gun". NULL for a root. */
    ll_span text;
    ll_span gap;    /* The comma and space before it; empty for the first. */
    uint32_t depth; /* From 1, counting entries only. */
    bool instance;
} ll_entry;

/* Zeroed, it is a scene with nothing in it. Spans point into the source. */
typedef struct ll_scene_text {
    ll_span source;
    ll_text frame;            /* The source, with "objects" as []. */
    ll_span opening, closing; /* The space inside the brackets of "objects". */
    LL_VEC(ll_entry) entries;
    ll_map by_id;
    ll_arena names;
} ll_scene_text;

/* Checks the syntax, the format's number, that ids are unique and that parents form a tree. The
 * error has a line and a column. Free the text whether or not this succeeds. */
bool ll_scene_text_read(ll_scene_text *text, ll_span source, ll_error *error);
void ll_scene_text_free(ll_scene_text *text);
/* A member's id finds its instance. NULL if there is none, or `id` is NULL. */
const ll_entry *ll_scene_text_find(const ll_scene_text *text, const char *id);
/* Sets the line and column of error->path, which leads from `within`, a part of the source. */
bool ll_scene_text_locate(const ll_scene_text *text, ll_span within, ll_error *error);

/* --- Shared within this folder --- */

static inline ll_span ll__span_of(const ll_text *text) {
    return (ll_span){ll_text_string(text), text->size};
}

static inline bool ll__same_bytes(ll_span a, ll_span b) {
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

static inline cJSON *ll__parse_span(ll_span text) {
    return text.size ? ll_json_parse_valid(text, LL_JSON_ALL_LITERALS) : NULL;
}

static inline uint32_t ll__entry_index(const ll_scene_text *text, const ll_entry *entry) {
    return (uint32_t)(entry - text->entries.items);
}

/* A map key for an id, which for a member is its instance's. */
uint64_t ll__owner_key(const char *id);
/* Whether two JSON texts differ in layout at most. */
bool ll__same_meaning(ll_span a, ll_span b);
/* For each entry of `after`, whether `before` has it too and it kept its place: the longest run of
 * entries that both have in one order. Unless `also` is NULL, only entries that it has count. The
 * caller frees the result. */
bool *ll__find_unmoved(const ll_scene_text *before, const ll_scene_text *after,
                       const ll_scene_text *also);
/* Writes `value` in the layout of `model`, keeping every part of its text that still holds. What
 * the model lacks is taken from `spare`, where that has it. */
void ll__write_like(const cJSON *value, ll_span model, ll_span spare, ll_text *out);

#endif
