/* What an object converted to, and why it last did. */
#include "protocol/methods/shapes.h"
#include "protocol/methods/table.h"
#include "protocol/state.h"
#include "world/base/error.h"

static void write_guid(const ll_link *link, ll_guid guid, ll_text *out) {
    char text[LL_GUID_BYTES_MAX];
    ll_guid_spell(ll_world_pool(ll_link_world(link)), guid, text);
    ll_write_string(out, text[0] ? text : NULL);
}

static void write_entities(const ll_link *link, const ll_baked *baked, ll_text *out) {
    ll_baked_parts parts = {0};
    ll_baked_list(ll_link_bake(link), baked, &parts);
    ll_write_begin_array(out);
    if (baked) write_guid(link, ll_baked_guid(baked), out);
    LL_VEC_EACH (const ll_baked_part, part, &parts) {
        if (!part->type && !ll_guid_equal(part->entity, ll_baked_guid(baked)))
            write_guid(link, part->entity, out);
    }
    ll_write_end_array(out);
    ll_vec_free(&parts);
}

static const char *why_unconverted(const ll_object *object) {
    if (!object) return "it was made at run time";
    return ll_object_converts(object) ? "no field declares its prefab, so that has no template"
                                      : "its mode, or an ancestor's, keeps it for authoring only";
}

/* The object in a prefab that an object or a spawned entity follows; null if there is none. */
static ll_guid find_source(const ll_link *link, const ll_object *object, ll_entity entity) {
    if (object && ll_object_source(object)) return ll_object_guid(ll_object_source(object));
    const ll_baked *origin =
        ll_bake_owner(ll_link_bake(link), ll_entity_origin(ll_link_world(link), entity));
    return origin ? ll_baked_guid(origin) : (ll_guid){0};
}

static bool scene_explain(ll_call *call) {
    const ll_link *link = call->service->link;
    const char *id = ll__param_text(call, "id");
    ll_guid guid = ll_guid_parse(id);
    ll_entity entity = ll_world_find(ll_link_world(link), guid);
    const ll_baked *baked = ll_bake_owner(ll_link_bake(link), guid);
    if (baked) guid = ll_baked_guid(baked);
    const ll_object *object = ll_scene_find(ll_link_scene(link), guid);
    if (!baked && !object && !ll_entity_alive(ll_link_world(link), entity)) {
        ll_fail(&call->error, LL_ERROR_NOT_FOUND, "there is no object or entity \"%s\"", id);
        return ll_error_at(&call->error, "/id");
    }

    ll_text *out = &call->result;
    ll_write_begin_object(out);
    write_guid(link, guid, ll_write_key(out, "id"));
    write_guid(link, find_source(link, object, entity), ll_write_key(out, "source"));
    write_entities(link, baked, ll_write_key(out, "entities"));
    if (baked) {
        ll_baked_explain(ll_link_bake(link), baked, ll_write_key(out, "converters"));
    } else {
        ll_write_raw(ll_write_key(out, "converters"), "[]", 2);
        ll_write_string(ll_write_key(out, "unconverted"), why_unconverted(object));
    }
    ll_write_end_object(out);
    return true;
}

static const ll_shape CONVERTER[] = {
    {LL_REQUIRED("component", STRING, "The key of the component that it converts.")},
    {LL_REQUIRED("phase", STRING, "declare, before, convert, after or export.")},
    {LL_OPTIONAL("revision", COUNT, "The edit that it last ran for.")},
    {LL_REQUIRED("because", STRING, "Why it last ran.")},
    {LL_REQUIRED("reads", ARRAY, "What else would make it run."), .of = &ll__string_shape},
    {LL_OPTIONAL("error", STRING, "Why it is failing.")},
    {0},
};

static const ll_shape EXPLAIN_RESULT[] = {
    {LL_REQUIRED("id", STRING, "The object, also when an additional entity was named.")},
    {LL_REQUIRED("source", STRING, "The object in a prefab that it follows."), .nullable = true},
    {LL_REQUIRED("entities", ARRAY, "All that it converted to, the primary one first."),
     .of = &ll__string_shape},
    {LL_REQUIRED("converters", ARRAY, "In the order in which they run."),
     .of = LL_OBJECT_OF(CONVERTER)},
    {LL_OPTIONAL("unconverted", STRING, "Why it has no entities.")},
    {0},
};

const ll_method ll__explain_methods[] = {
    {"scene.explain", "Says what an object converted to, and why each converter last ran.",
     LL_MEMBERS({LL_REQUIRED("id", STRING, "An object's or an entity's GUID.")}),
     LL_OBJECT_OF(EXPLAIN_RESULT), scene_explain},
    {0},
};
