/* Listing subscenes with their sections, and opening and closing them for editing. */
#include <float.h>
#include <stdlib.h>

#include "diff/subscenes/catalog.h"
#include "protocol/methods/scene_edit.h"
#include "protocol/methods/table.h"
#include "protocol/state.h"
#include "world/base/error.h"

static const char *const STAGES[] = {"unloaded", "loading", "loaded", "unloading", "failed", NULL};

/* --- Listing --- */

typedef struct listed_section {
    ll_guid guid;
    const ll_mount *mount;
    ll_section_info info;
    ll_section_demand demand;
    ll_section_state state;
} listed_section;

typedef struct listing {
    const ll_mounts *mounts;
    LL_VEC(listed_section) sections;
} listing;

static void gather(ll_view *view, void *context) {
    listing *list = context;
    const ll_section_info *infos = ll_view_read(view, 0);
    const ll_section_demand *demands = ll_view_read(view, 1);
    const ll_section_state *states = ll_view_read(view, 2);
    for (uint32_t row = 0; row < ll_view_count(view); row++) {
        listed_section section = {ll_view_guids(view)[row],
                                  ll_mounts_find(list->mounts, infos[row].subscene), infos[row],
                                  demands[row], states[row]};
        if (section.mount) ll_vec_push(&list->sections, section);
    }
}

static int compare_sections(const void *first, const void *second) {
    const listed_section *a = first, *b = second;
    if (a->mount != b->mount) return a->mount < b->mount ? -1 : 1;
    return (a->info.number > b->info.number) - (a->info.number < b->info.number);
}

static void write_section(const ll_pool *pool, const listed_section *section, ll_text *out) {
    const ll_outline *baked = ll_manifest_section(section->mount->manifest, section->info.number);
    char guid[LL_GUID_BYTES_MAX];
    ll_write_begin_object(out);
    ll_write_string(ll_write_key(out, "guid"), ll_guid_spell(pool, section->guid, guid));
    ll_write_uint(ll_write_key(out, "number"), section->info.number);
    ll_write_string(ll_write_key(out, "state"), STAGES[section->state.state]);
    ll_write_bool(ll_write_key(out, "wanted"), section->demand.wanted);
    if (baked) ll_write_uint(ll_write_key(out, "entities"), baked->entities);
    ll_bounds_write(&(ll_extent){section->info.min, section->info.max}, out);
    ll_write_end_object(out);
}

static bool subscene_list(ll_call *call) {
    static const ll_query_desc SECTIONS = {.all = {"SectionInfo", "SectionDemand", "SectionState"},
                                           .include_disabled = true};
    ll_world *world = ll_link_world(call->service->link);
    listing list = {.mounts = &ll_link_catalog(call->service->link)->mounts};
    ll_query *query = ll_query_create(world, &SECTIONS, &call->error);
    ll_query_each(query, gather, &list);
    ll_query_destroy(query);
    if (list.sections.count)
        qsort(list.sections.items, list.sections.count, sizeof(listed_section), compare_sections);

    ll_text *out = &call->result;
    uint32_t next = 0;
    ll_write_begin_object(out);
    ll_write_begin_array(ll_write_key(out, "subscenes"));
    LL_VEC_EACH (const ll_mount, mount, &list.mounts->list) {
        ll_write_begin_object(out);
        ll_write_string(ll_write_key(out, "id"), ll_string_text(mount->id));
        ll_write_string(ll_write_key(out, "scene"), ll_string_text(mount->file));
        ll_write_bool(ll_write_key(out, "open"), mount->open);
        ll_write_bool(ll_write_key(out, "stale"), mount->faults != NULL);
        ll_write_begin_array(ll_write_key(out, "sections"));
        for (; next < list.sections.count && list.sections.items[next].mount == mount; next++)
            write_section(ll_world_pool(world), &list.sections.items[next], out);
        ll_write_end_array(out);
        ll_write_end_object(out);
    }
    ll_write_end_array(out);
    ll_write_uint(ll_write_key(out, "bakes"), ll_link_catalog(call->service->link)->oven.bakes);
    ll_write_end_object(out);
    ll_vec_free(&list.sections);
    return true;
}

/* --- Opening and closing --- */

static bool run_op(ll_call *call, const char *name) {
    cJSON *ops = cJSON_CreateArray();
    ll_ops_add(ops, name, ll__param_text(call, "id"));
    ll_write_begin_object(&call->result);
    bool done = ll__run_edit(call, (ll_edit){.ops = ops});
    cJSON_Delete(ops);
    return done || ll_error_at(&call->error, "/id");
}

static bool subscene_open(ll_call *call) {
    return run_op(call, "open");
}

static bool subscene_close(ll_call *call) {
    return run_op(call, "close");
}

static const ll_shape AXIS = {.kind = LL_SHAPE_NUMBER, .min = -FLT_MAX};

static const ll_shape SECTION[] = {
    {LL_REQUIRED("guid", STRING, "Its entity, which takes a LoadRequest.")},
    {LL_REQUIRED("number", COUNT, "Section 0 loads first and unloads last.")},
    {LL_REQUIRED("state", STRING, "Whether its entities are in the world."), .values = STAGES},
    {LL_REQUIRED("wanted", BOOL, "Whether they should be.")},
    {LL_OPTIONAL("entities", COUNT, "How many it has; absent while the subscene is open.")},
    {LL_REQUIRED("min", ARRAY, "The lowest corner of its bounds."), .of = &AXIS},
    {LL_REQUIRED("max", ARRAY, "The highest corner."), .of = &AXIS},
    {0},
};

static const ll_shape SUBSCENE[] = {
    {LL_REQUIRED("id", STRING, "The object that has the SubScene.")},
    {LL_REQUIRED("scene", STRING, "Its file, from the main scene's folder.")},
    {LL_REQUIRED("open", BOOL, "Its objects can be edited.")},
    {LL_REQUIRED("stale", BOOL, "Its files cannot be used as they are; see scene.problems.")},
    {LL_REQUIRED("sections", ARRAY, "By number."), .of = LL_OBJECT_OF(SECTION)},
    {0},
};

static const ll_shape LIST_RESULT[] = {
    {LL_REQUIRED("subscenes", ARRAY, "By id."), .of = LL_OBJECT_OF(SUBSCENE)},
    {LL_REQUIRED("bakes", COUNT, "How many times one has been baked, and not found in the cache.")},
    {0},
};

static const ll_shape PARAMS[] = {
    {LL_REQUIRED("id", STRING, "The object that has the SubScene.")},
    LL_AUTHOR_PARAM,
    {0},
};

static const ll_shape RESULT[] = {LL_EDIT_RESULT, {0}};

const ll_method ll__subscene_methods[] = {
    {"subscene.list", "Lists the subscenes, and the state of their sections.", NULL,
     LL_OBJECT_OF(LIST_RESULT), subscene_list},
    {"subscene.open", "Opens a subscene for editing, keeping the game's state.", PARAMS,
     LL_OBJECT_OF(RESULT), subscene_open},
    {"subscene.close", "Closes a subscene that has no unsaved edits, keeping the game's state.",
     PARAMS, LL_OBJECT_OF(RESULT), subscene_close},
    {0},
};
