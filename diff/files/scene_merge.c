/* Merging entries and the frame around them, and writing the result. Only what both sides changed
 * is ever parsed. */
#include "diff/files/merger.h"
#include "diff/object_merge.h"

typedef struct spans {
    ll_span base, winner, other;
} spans;

static ll_span pick(spans all) {
    return ll__same_bytes(all.base, all.winner) ? all.other : all.winner;
}

static bool both_changed(spans all) {
    return !ll__same_bytes(all.base, all.winner) && !ll__same_bytes(all.base, all.other) &&
           !ll__same_bytes(all.winner, all.other);
}

static void append(ll_text *out, ll_span text) {
    if (text.size) ll_text_append(out, text.data, text.size);
}

typedef struct clash_site {
    const ll__merger *merger;
    const char *id;
} clash_site;

static void on_clash(void *context, const char *path, const cJSON *base, const cJSON *other,
                     const cJSON *winner) {
    (void)base;
    const clash_site *site = context;
    site->merger->desc.lose(site->merger->desc.context, site->id, path, other, winner);
}

void ll__merger_lose_id(const ll__merger *merger, const ll__merged *entry, const char *path,
                        const char *lost, const char *won) {
    cJSON *other = lost ? cJSON_CreateString(lost) : cJSON_CreateNull();
    cJSON *winner = won ? cJSON_CreateString(won) : cJSON_CreateNull();
    merger->desc.lose(merger->desc.context, entry->id, path, other, winner);
    cJSON_Delete(other);
    cJSON_Delete(winner);
}

static cJSON *merge_values(const ll__merger *merger, const char *id, spans all) {
    cJSON *base = ll__parse_span(all.base), *winner = ll__parse_span(all.winner),
          *other = ll__parse_span(all.other);
    cJSON *merged = ll_object_merge(base, other, winner, on_clash, &(clash_site){merger, id});
    cJSON_Delete(base);
    cJSON_Delete(winner);
    cJSON_Delete(other);
    return merged;
}

/* --- Entries --- */

static ll_span text_of(const ll_entry *entry) {
    return entry ? entry->text : (ll_span){0};
}

void ll__merged_rewrite(ll__merger *merger, ll__merged *entry, const cJSON *value, ll_span model) {
    ll_text text = {0};
    ll__write_like(value, model, text_of(entry->other), &text);
    entry->text = (ll_span){ll_arena_copy(&merger->arena, text.data, text.size), text.size};
    entry->parent = ll_arena_text(&merger->arena, ll_json_text(value, "parent"));
    entry->instance = ll_json_text(value, "prefab") != NULL;
    ll_text_free(&text);
}

static void add_entry(ll__merger *merger, const char *id) {
    const ll_scene_merge_desc *desc = &merger->desc;
    ll__merged entry = {.id = id,
                        .base = ll_scene_text_find(desc->base, id),
                        .winner = ll_scene_text_find(desc->winner, id),
                        .other = ll_scene_text_find(desc->other, id)};
    spans all = {text_of(entry.base), text_of(entry.winner), text_of(entry.other)};
    const ll_entry *taken = ll__same_bytes(all.base, all.winner) ? entry.other : entry.winner;
    if (both_changed(all)) {
        cJSON *value = merge_values(merger, id, all);
        if (value) ll__merged_rewrite(merger, &entry, value, all.winner);
        cJSON_Delete(value);
    } else if (taken) {
        entry.text = taken->text;
        entry.parent = taken->parent;
        entry.instance = taken->instance;
    }
    ll_vec_push(&merger->entries, entry);
}

static void merge_entries(ll__merger *merger) {
    LL_VEC_EACH (const ll_entry, entry, &merger->desc.winner->entries)
        add_entry(merger, entry->id);
    LL_VEC_EACH (const ll_entry, entry, &merger->desc.other->entries) {
        if (!ll_scene_text_find(merger->desc.winner, entry->id)) add_entry(merger, entry->id);
    }
    ll_map_reserve(&merger->by_id, merger->entries.count);
    LL_VEC_EACH (ll__merged, entry, &merger->entries)
        ll_map_put(&merger->by_id, ll__owner_key(entry->id), entry);
}

/* --- Writing --- */

static void write_frame(const ll__merger *merger, ll_text *out) {
    const ll_scene_merge_desc *desc = &merger->desc;
    spans all = {ll__span_of(&desc->base->frame), ll__span_of(&desc->winner->frame),
                 ll__span_of(&desc->other->frame)};
    if (!both_changed(all)) {
        append(out, pick(all));
        return;
    }
    spans roots = {all.base.size ? ll_json_root(all.base) : all.base, ll_json_root(all.winner),
                   ll_json_root(all.other)};
    cJSON *value = merge_values(merger, "", roots);
    ll_text_append(out, all.winner.data, (size_t)(roots.winner.data - all.winner.data));
    ll__write_like(value, roots.winner, roots.other, out);
    ll_text_add(out, roots.winner.data + roots.winner.size);
    cJSON_Delete(value);
}

static ll_span gap_of(const ll_entry *entry) {
    return entry ? entry->gap : (ll_span){0};
}

/* For an entry that was first, and so has no gap of its own. */
static void write_usual_gap(const ll_scene_text *style, ll_text *out) {
    if (style->entries.count > 1) {
        append(out, style->entries.items[1].gap);
    } else {
        ll_text_char(out, ',');
        append(out, style->opening);
    }
}

static void write_entries(const ll__merger *merger, ll_text *out) {
    const ll_scene_text *base = merger->desc.base, *winner = merger->desc.winner,
                        *other = merger->desc.other;
    bool restyled = other->entries.count > 0 && ll__same_bytes(base->opening, winner->opening) &&
                    !ll__same_bytes(base->opening, other->opening);
    const ll_scene_text *style = restyled || winner->entries.count == 0 ? other : winner;
    const ll__merged *start = &merger->start;
    for (const ll__merged *entry = start->next; entry != start; entry = entry->next) {
        ll_span gap =
            pick((spans){gap_of(entry->base), gap_of(entry->winner), gap_of(entry->other)});
        if (entry == start->next)
            append(out, style->opening);
        else if (gap.size)
            append(out, gap);
        else
            write_usual_gap(style, out);
        append(out, entry->text);
    }
    if (start->next != start) append(out, style->closing);
}

static bool has_crlf(const ll_scene_text *text) {
    return text->source.size > 0 && memchr(text->source.data, '\r', text->source.size);
}

/* JSON has line ends only between its tokens, so they can be changed blindly. */
static void append_with_line_ends(ll_span text, bool crlf, ll_text *out) {
    for (size_t i = 0; i < text.size; i++) {
        if (text.data[i] == '\n' && crlf) ll_text_char(out, '\r');
        if (text.data[i] != '\r') ll_text_char(out, text.data[i]);
    }
}

static void write_file(const ll__merger *merger, ll_text *out) {
    ll_text frame = {0}, whole = {0};
    write_frame(merger, &frame);
    ll_span framed = ll__span_of(&frame);
    const char *inside = ll_json_locate(framed, "/objects", false) + 1;
    ll_text_append(&whole, framed.data, (size_t)(inside - framed.data));
    write_entries(merger, &whole);
    ll_text_add(&whole, inside);

    const ll_scene_merge_desc *desc = &merger->desc;
    bool crlf = has_crlf(desc->winner);
    if (crlf == has_crlf(desc->other))
        append(out, ll__span_of(&whole));
    else
        append_with_line_ends(ll__span_of(&whole),
                              desc->base->source.size ? !has_crlf(desc->base) : crlf, out);
    ll_text_free(&frame);
    ll_text_free(&whole);
}

void ll_scene_merge(const ll_scene_merge_desc *desc, ll_text *out) {
    spans sources = {desc->base->source, desc->winner->source, desc->other->source};
    if (!both_changed(sources)) {
        append(out, pick(sources));
        return;
    }
    ll__merger merger = {.desc = *desc};
    merge_entries(&merger);
    ll__merge_tree(&merger);
    ll__merge_order(&merger);
    write_file(&merger, out);
    ll_vec_free(&merger.entries);
    ll_map_free(&merger.by_id);
    ll_arena_free(&merger.arena);
}
