#include "diff/files/scene_text.h"

#include "world/base/error.h"
#include "world/scene/scene.h"

uint64_t ll__owner_key(const char *id) {
    return ll_hash_bytes(id, strcspn(id, "/"));
}

const ll_entry *ll_scene_text_find(const ll_scene_text *text, const char *id) {
    const ll_map_entry *found = id ? ll_map_find(&text->by_id, ll__owner_key(id)) : NULL;
    return found ? &text->entries.items[found->number] : NULL;
}

bool ll_scene_text_locate(const ll_scene_text *text, ll_span within, ll_error *error) {
    error->line = error->column = 1;
    ll_json_advance(text->source.data, ll_json_locate(within, error->path, false), &error->line,
                    &error->column);
    return false;
}

static bool blame(const ll_scene_text *text, const ll_entry *entry, const char *path,
                  ll_error *error) {
    ll_error_at(error, path);
    return ll_scene_text_locate(text, entry->text, error);
}

static ll_span between(const char *from, const char *to) {
    return (ll_span){from, (size_t)(to - from)};
}

/* NULL unless the value is a string. */
static const char *keep_string(ll_scene_text *text, ll_span value) {
    if (value.data[0] != '"') return NULL;
    cJSON *string = ll__parse_span(value);
    const char *kept = ll_arena_text(&text->names, string->valuestring);
    cJSON_Delete(string);
    return kept;
}

static bool add_entry(ll_scene_text *text, ll_entry entry, ll_error *error) {
    if (text->entries.count >= LL_OBJECTS_MAX)
        return ll_fail(error, LL_ERROR_LIMIT, "a scene may have at most %d objects",
                       LL_OBJECTS_MAX);
    if (entry.text.data[0] == '{') {
        for (ll_json_cursor key = ll_json_enter(entry.text); ll_json_next(&key);) {
            if (ll_json_key_is(&key, "id"))
                entry.id = keep_string(text, key.value);
            else if (ll_json_key_is(&key, "parent"))
                entry.parent = keep_string(text, key.value);
            else if (ll_json_key_is(&key, "prefab"))
                entry.instance = key.value.data[0] == '"';
        }
    }
    if (!entry.id || !ll_id_valid(entry.id)) {
        ll_fail(error, LL_ERROR_INVALID,
                "expected an object with an \"id\" of 1 to %d of A-Z a-z 0-9 _ -", LL_ID_BYTES_MAX);
    } else if (ll_scene_text_find(text, entry.id)) {
        ll_fail(error, LL_ERROR_INVALID, "the id \"%s\" is taken by an earlier object", entry.id);
    } else {
        ll_map_insert(&text->by_id, ll__owner_key(entry.id))->number = text->entries.count;
        ll_vec_push(&text->entries, entry);
        return true;
    }
    return blame(text, &entry, "/id", error);
}

static bool read_entries(ll_scene_text *text, ll_span objects, ll_error *error) {
    const char *end = objects.data + 1;
    for (ll_json_cursor cursor = ll_json_enter(objects); ll_json_next(&cursor);) {
        ll_entry entry = {.text = cursor.value};
        *(text->entries.count ? &entry.gap : &text->opening) = between(end, cursor.value.data);
        if (!add_entry(text, entry, error)) return false;
        end = cursor.value.data + cursor.value.size;
    }
    text->closing = between(end, objects.data + objects.size - 1);
    return true;
}

static bool check_parents(const ll_scene_text *text, ll_error *error) {
    LL_VEC_EACH (const ll_entry, entry, &text->entries) {
        const ll_entry *parent = ll_scene_text_find(text, entry->parent);
        if (!entry->parent || (parent && (parent->instance || !strchr(entry->parent, '/'))))
            continue;
        ll_fail(error, LL_ERROR_INVALID, "there is no object \"%s\" in this file to be the parent",
                entry->parent);
        return blame(text, entry, "/parent", error);
    }
    return true;
}

/* Climbs to an entry whose depth is known, then numbers those on the way. */
static bool measure_depth(ll_scene_text *text, ll_entry *entry, ll_error *error) {
    uint32_t steps = 0;
    const ll_entry *above = entry;
    for (; above && !above->depth; above = ll_scene_text_find(text, above->parent)) {
        if (++steps <= text->entries.count) continue;
        ll_fail(error, LL_ERROR_INVALID, "the parents of \"%s\" form a cycle", above->id);
        return blame(text, above, "/parent", error);
    }
    for (uint32_t known = above ? above->depth : 0; steps > 0; steps--) {
        entry->depth = known + steps;
        entry = (ll_entry *)ll_scene_text_find(text, entry->parent);
    }
    return true;
}

static bool check_format(ll_span version, ll_error *error) {
    cJSON *number = ll__parse_span(version);
    bool known = cJSON_IsNumber(number) && number->valuedouble == LL_SCENE_FORMAT;
    cJSON_Delete(number);
    if (known) return true;
    ll_fail(error, LL_ERROR_SYNTAX,
            "this is not a scene file that this livelink reads: expected \"livelink\": %d",
            LL_SCENE_FORMAT);
    return ll_error_at(error, "/livelink");
}

static void cut_frame(ll_scene_text *text, ll_span objects, const char *members_end) {
    const char *start = text->source.data;
    const char *from = objects.data ? objects.data : members_end;
    const char *to = from + objects.size;
    ll_text_append(&text->frame, start, (size_t)(from - start));
    ll_text_add(&text->frame, objects.data ? "[]" : ", \"objects\": []");
    ll_text_append(&text->frame, to, text->source.size - (size_t)(to - start));
}

bool ll_scene_text_read(ll_scene_text *text, ll_span source, ll_error *error) {
    *text = (ll_scene_text){.source = source};
    if (!ll_json_validate(source, error)) return false;
    ll_span root = ll_json_root(source), version = {0}, objects = {0};
    const char *members_end = root.data;
    if (root.data[0] == '{') {
        for (ll_json_cursor cursor = ll_json_enter(root); ll_json_next(&cursor);) {
            if (ll_json_key_is(&cursor, "livelink")) version = cursor.value;
            if (ll_json_key_is(&cursor, "objects")) objects = cursor.value;
            members_end = cursor.value.data + cursor.value.size;
        }
    }
    if (!check_format(version, error)) return ll_scene_text_locate(text, source, error);
    if (objects.data && objects.data[0] != '[') {
        ll_fail(error, LL_ERROR_INVALID, "expected an array of objects");
        return ll_scene_text_locate(text, objects, error);
    }
    cut_frame(text, objects, members_end);
    if (objects.data && !(read_entries(text, objects, error) && check_parents(text, error)))
        return false;
    LL_VEC_EACH (ll_entry, entry, &text->entries) {
        if (!measure_depth(text, entry, error)) return false;
    }
    return true;
}

void ll_scene_text_free(ll_scene_text *text) {
    ll_text_free(&text->frame);
    ll_vec_free(&text->entries);
    ll_map_free(&text->by_id);
    ll_arena_free(&text->names);
}

bool ll__same_meaning(ll_span a, ll_span b) {
    if (ll__same_bytes(a, b)) return true;
    cJSON *left = ll__parse_span(a), *right = ll__parse_span(b);
    bool same = ll_json_equal(left, right);
    cJSON_Delete(left);
    cJSON_Delete(right);
    return same;
}

/* A longest rising subsequence, by patience sorting. Entries that are in order cost no search. */
bool *ll__find_unmoved(const ll_scene_text *before, const ll_scene_text *after,
                       const ll_scene_text *also) {
    typedef struct run_end {
        uint32_t old_index, number; /* An entry's number is its index plus one. */
    } run_end;
    size_t count = after->entries.count;
    run_end *ends = ll_alloc((count + 1) * sizeof *ends); /* By the run's length. */
    uint32_t *previous = ll_alloc((count + 1) * sizeof *previous);
    uint32_t longest = 0;
    for (uint32_t i = 0; i < count; i++) {
        const char *id = after->entries.items[i].id;
        const ll_entry *old = ll_scene_text_find(before, id);
        if (!old || (also && !ll_scene_text_find(also, id))) continue;
        uint32_t old_index = ll__entry_index(before, old);
        uint32_t low = ends[longest].old_index < old_index ? longest : 0;
        for (uint32_t high = longest; low < high;) {
            uint32_t middle = (low + high + 1) / 2;
            if (ends[middle].old_index < old_index)
                low = middle;
            else
                high = middle - 1;
        }
        previous[i + 1] = ends[low].number;
        ends[low + 1] = (run_end){old_index, i + 1};
        if (low == longest) longest++;
    }
    bool *unmoved = ll_alloc(count + 1);
    for (uint32_t number = ends[longest].number; number; number = previous[number])
        unmoved[number - 1] = true;
    ll_free(ends);
    ll_free(previous);
    return unmoved;
}
