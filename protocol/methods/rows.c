#include "protocol/methods/rows.h"

#include "world/scene/subscenes.h"

const char *ll__spell_id(const ll_link *link, const ll_object *object,
                         char text[LL_GUID_BYTES_MAX]) {
    if (!object) return NULL;
    return ll_guid_spell(ll_schema_pool(ll_link_schema(link)), ll_object_guid(object), text);
}

static void write_prefab_facts(const ll_link *link, const ll_object *object, ll_text *out) {
    char id[LL_GUID_BYTES_MAX];
    ll_mode mode = ll_object_mode(object);
    if (mode != LL_MODE_CONVERT)
        ll_write_string(ll_write_key(out, "mode"), mode == LL_MODE_STOP ? "stop" : "inject");
    if (ll_object_prefab(object))
        ll_write_string(ll_write_key(out, "prefab"), ll_object_prefab(object));
    if (ll_object_is_member(object)) ll_write_bool(ll_write_key(out, "member"), true);
    if (ll_object_is_overridden(ll_link_scene(link), object))
        ll_write_bool(ll_write_key(out, "overridden"), true);
    if (ll_object_source(object))
        ll_write_string(ll_write_key(out, "source"),
                        ll__spell_id(link, ll_object_source(object), id));
}

static void write_subscene_facts(const ll_link *link, const ll_object *object, ll_text *out) {
    ll_holding_object holding;
    if (!ll_object_holds_subscene(object, &holding)) return;
    bool open = ll_scene_is_open(ll_link_scene(link), ll_object_guid(object));
    ll_write_string(ll_write_key(out, "subscene"), holding.copy ? "copy"
                                                   : open       ? "open"
                                                                : "closed");
}

static uint32_t count_additional(const ll_link *link, const ll_baked *baked) {
    ll_baked_parts parts = {0};
    ll_baked_list(ll_link_bake(link), baked, &parts);
    uint32_t count = 0;
    LL_VEC_EACH (const ll_baked_part, part, &parts) {
        count += !part->type && !ll_guid_equal(part->entity, ll_baked_guid(baked));
    }
    ll_vec_free(&parts);
    return count;
}

void ll__row_begin(const ll_link *link, const ll_object *object, ll_text *out) {
    char id[LL_GUID_BYTES_MAX];
    ll_write_begin_object(out);
    ll_write_string(ll_write_key(out, "id"), ll__spell_id(link, object, id));
    ll_write_string(ll_write_key(out, "name"), ll_string_text(ll_object_name(object)));
    ll_write_string(ll_write_key(out, "parent"), ll__spell_id(link, ll_outline_parent(object), id));
    ll_write_bool(ll_write_key(out, "active"), ll_object_active(object));
    ll_write_bool(ll_write_key(out, "activeInHierarchy"), ll_object_active_in_hierarchy(object));
    ll_write_uint(ll_write_key(out, "children"),
                  ll_outline_child_count(ll_link_scene(link), object));
    const ll_authored *const *components;
    uint32_t count = ll_object_components(object, &components);
    ll_write_begin_array(ll_write_key(out, "components"));
    for (uint32_t i = 0; i < count; i++)
        ll_write_string(out, ll_string_text(components[i]->key));
    ll_write_end_array(out);
    const ll_baked *baked = ll_bake_find(ll_link_bake(link), ll_object_guid(object));
    ll_write_bool(ll_write_key(out, "problems"),
                  ll_object_has_problems(object) ||
                      (baked && ll_baked_has_problems(ll_link_bake(link), baked)));
    uint32_t additional = count_additional(link, baked);
    if (additional) ll_write_uint(ll_write_key(out, "additional"), additional);
    write_subscene_facts(link, object, out);
    write_prefab_facts(link, object, out);
}

void ll__write_lineage(const ll_link *link, const ll_object *youngest, ll_text *out) {
    LL_VEC(const ll_object *) lineage = {0};
    for (const ll_object *object = youngest; object; object = ll_outline_parent(object))
        ll_vec_push(&lineage, object);
    char id[LL_GUID_BYTES_MAX];
    ll_write_begin_array(out);
    while (lineage.count)
        ll_write_string(out, ll__spell_id(link, lineage.items[--lineage.count], id));
    ll_write_end_array(out);
    ll_vec_free(&lineage);
}

static const ll_shape OBJECT[] = {
    {LL_REQUIRED("id", STRING, "Its lasting name.")},
    {LL_OPTIONAL("name", STRING, "Its id, if absent.")},
    {LL_OPTIONAL("parent", STRING, "Absent on a root.")},
    {LL_OPTIONAL("active", BOOL, "True if absent.")},
    {LL_OPTIONAL("prefab", STRING, "The file that it is an instance of.")},
    {LL_OPTIONAL("components", OBJECT, "By type, without default values.")},
    {LL_OPTIONAL("overrides", OBJECT, "By member of the prefab.")},
    {0},
};

static const ll_shape ROW[] = {
    {LL_REQUIRED("id", STRING, "Its lasting name.")},
    {LL_REQUIRED("name", STRING, "Its name for people.")},
    {LL_REQUIRED("parent", STRING, "Null for a root."), .nullable = true},
    {LL_REQUIRED("active", BOOL, "Its own switch.")},
    {LL_REQUIRED("activeInHierarchy", BOOL, "It and all its ancestors are active.")},
    {LL_REQUIRED("children", COUNT, "How many it has.")},
    {LL_REQUIRED("components", ARRAY, "Their keys."), .of = &ll__string_shape},
    {LL_REQUIRED("problems", BOOL, "An error or a warning is pinned on it.")},
    {LL_OPTIONAL("mode", STRING, "stop or inject; absent for convert.")},
    {LL_OPTIONAL("prefab", STRING, "An instance's prefab, from the scene's folder.")},
    {LL_OPTIONAL("subscene", STRING,
                 "On a SubScene: open, closed or copy. While it is open, its roots follow the "
                 "object's own children.")},
    {LL_OPTIONAL("member", BOOL, "It is a member of an instance.")},
    {LL_OPTIONAL("source", STRING, "The object in a prefab that it follows.")},
    {LL_OPTIONAL("overridden", BOOL, "It differs from that object.")},
    {LL_OPTIONAL("additional", COUNT, "How many entities it converted to besides its own.")},
    {LL_OPTIONAL("ancestors", ARRAY, "When searched for or located: from the root down."),
     .of = &ll__string_shape},
    {LL_OPTIONAL("indexes", ARRAY,
                 "When located: each ancestor's place among siblings, and its own."),
     .of = &(const ll_shape){.kind = LL_SHAPE_COUNT}},
    {0},
};

/* A file's unknown keys are kept, and come back too. */
const ll_shape ll__object_shape = {
    .kind = LL_SHAPE_OBJECT, .members = OBJECT, .of = &(const ll_shape){.kind = LL_SHAPE_ANY}};
const ll_shape ll__row_shape = {.kind = LL_SHAPE_OBJECT, .members = ROW};
