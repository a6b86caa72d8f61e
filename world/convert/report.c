/* Telling people what converters did: their diagnostics, and why they ran. */
#include <string.h>

#include "world/base/error.h"
#include "world/base/json_write.h"
#include "world/convert/store.h"

/* `key` is the component at fault, or NULL for all of them. */
static void pin(const ll_bake *bake, const ll_baked *baked, const ll_string *key,
                ll_severity severity, ll_error *error, ll_diagnostics *problems) {
    char id[LL_GUID_BYTES_MAX];
    const ll_object *object = ll_scene_find(bake->scene, baked->guid);
    if (key) ll_error_in_key(error, ll_string_text(key));
    ll_error_in_key(error, "components");
    /* Once the list is full the place would not be shown, and finding it is the costly part. */
    if (object && problems->list.count < LL_DIAGNOSTICS_MAX)
        ll_scene_locate(bake->scene, object, error);
    ll_diagnostics_add(problems, severity, ll_guid_spell(bake->pool, baked->guid, id), error);
}

static bool gives(const ll__run *run, const ll_baked_part *part) {
    for (uint32_t i = 0; i < run->item_count; i++) {
        const ll__item *item = &ll__run_items(run)[i];
        if (item->member == part->entity.member && item->type == part->type->id) return true;
    }
    return false;
}

static void report_clash(const ll_bake *bake, const ll_baked *baked, ll_baked_part clash,
                         ll_diagnostics *problems) {
    const ll__run *first = NULL;
    const ll__run *last = NULL;
    for (uint32_t i = 0; i < baked->runs.count; i++) {
        if (!gives(baked->runs.items[i], &clash)) continue;
        last = baked->runs.items[i];
        if (!first) first = last;
    }
    if (!last) return;
    char id[LL_GUID_BYTES_MAX];
    ll_error error;
    ll_fail(&error, LL_ERROR_INVALID, "%s adds %s to \"%s\", which has it from %s already",
            ll_string_text(last->key), clash.type->name,
            ll_guid_spell(bake->pool, clash.entity, id),
            first == last ? "its object" : ll_string_text(first->key));
    pin(bake, baked, last->key, LL_ERROR, &error, problems);
}

static void report_omissions(const ll_bake *bake, const ll_baked *baked, ll_diagnostics *problems) {
    ll_baked_parts parts = {0};
    ll__omissions omitted = ll__list_parts(bake, baked, &parts);
    ll_vec_free(&parts);
    if (omitted.clash.type) report_clash(bake, baked, omitted.clash, problems);
    if (ll_guid_is_null(omitted.overfull)) return;
    char id[LL_GUID_BYTES_MAX];
    ll_error error;
    ll_fail(&error, LL_ERROR_LIMIT, "\"%s\" has more than %d components; the rest are left out",
            ll_guid_spell(bake->pool, omitted.overfull, id), LL_ENTITY_COMPONENTS_MAX);
    pin(bake, baked, NULL, LL_ERROR, &error, problems);
}

bool ll_baked_has_problems(const ll_bake *bake, const ll_baked *baked) {
    return ll_map_find(&bake->troubled, ll_guid_key(baked->guid)) != NULL;
}

void ll_baked_problems(const ll_bake *bake, const ll_baked *baked, ll_diagnostics *problems) {
    if (!ll_baked_has_problems(bake, baked)) return;
    LL_VEC_EACH (ll__run *const, each, &baked->runs) {
        const ll__run *run = *each;
        ll_error error;
        if (ll__run_notes(run)->error) {
            ll_fail(&error, LL_ERROR_INVALID, "cannot convert %s: %s", ll_string_text(run->key),
                    ll_string_text(ll__run_notes(run)->error));
            pin(bake, baked, run->key, LL_ERROR, &error, problems);
        }
        if (ll__run_notes(run)->warning) {
            ll_fail(&error, LL_ERROR_INVALID, "%s", ll_string_text(ll__run_notes(run)->warning));
            pin(bake, baked, run->key, LL_WARNING, &error, problems);
        }
    }
    report_omissions(bake, baked, problems);
}

void ll_bake_problems(const ll_bake *bake, ll_diagnostics *problems) {
    LL_MAP_EACH (entry, &bake->troubled)
        ll_baked_problems(bake, entry->pointer, problems);
}

static const char *cause_of(const ll__run *run) {
    if (ll__run_notes(run)->cause) return ll_string_text(ll__run_notes(run)->cause);
    return ll__run_notes(run)->revision ? "it was converted anew" : "the scene was opened";
}

static void explain_read(const ll_bake *bake, ll__read read, ll_text *out) {
    ll_text text = {0};
    ll__describe_read(bake, &read, &text);
    ll_write_string(out, text.data);
    ll_text_free(&text);
}

static void explain_run(const ll_bake *bake, const ll_baked *baked, const ll__run *run,
                        ll_text *out) {
    enum { READS_LISTED_MAX = 1000 };
    static const char *const PHASES[] = {"declare", "before", "convert", "after", "export"};
    ll_write_begin_object(out);
    ll_write_string(ll_write_key(out, "component"), ll_string_text(run->key));
    ll_write_string(ll_write_key(out, "phase"), PHASES[ll__stage_of(run->converter)]);
    if (ll__run_notes(run)->revision)
        ll_write_uint(ll_write_key(out, "revision"), ll__run_notes(run)->revision);
    ll_write_string(ll_write_key(out, "because"), cause_of(run));
    ll_write_begin_array(ll_write_key(out, "reads"));
    if (run->read_parent) explain_read(bake, ll__read_of_parent(baked), out);
    for (uint32_t i = 0; i < run->read_count && i < READS_LISTED_MAX; i++)
        explain_read(bake, ll__run_reads(run)[i], out);
    ll_write_end_array(out);
    if (ll__run_notes(run)->error)
        ll_write_string(ll_write_key(out, "error"), ll_string_text(ll__run_notes(run)->error));
    ll_write_end_object(out);
}

void ll_baked_explain(const ll_bake *bake, const ll_baked *baked, ll_text *out) {
    ll_write_begin_array(out);
    LL_VEC_EACH (ll__run *const, run, &baked->runs)
        explain_run(bake, baked, *run, out);
    ll_write_end_array(out);
}
