/* Reading several objects at once, as an editor does for its selection: what they hold, where they
 * are, and copies of them. */
#include "protocol/methods/rows.h"
#include "protocol/methods/table.h"
#include "protocol/state.h"
#include "world/base/error.h"
#include "world/scene/subscenes.h"

enum { IDS_MAX = 10000, RESULT_BYTES_MAX = 16 << 20 };

typedef LL_VEC(const ll_object *) object_list;

/* Leaves out the ids that name nothing: a selection may outlive its objects. */
static object_list find_objects(const ll_call *call) {
    const ll_scene *scene = ll_link_scene(call->service->link);
    object_list found = {0};
    for (const cJSON *id = ll_json_member(call->params, "ids")->child; id; id = id->next) {
        const ll_object *object = ll_scene_find(scene, ll_guid_parse(id->valuestring));
        if (object) ll_vec_push(&found, object);
    }
    return found;
}

static uint64_t key_of(const ll_object *object) {
    return ll_guid_key(ll_object_guid(object));
}

static bool check_size(ll_call *call) {
    if (call->result.size <= RESULT_BYTES_MAX) return true;
    ll_fail(&call->error, LL_ERROR_LIMIT, "these objects come to more than %d MiB",
            RESULT_BYTES_MAX >> 20);
    return ll_error_at(&call->error, "/ids");
}

/* --- Inspecting --- */

static void write_counterparts(const ll_link *link, ll_text *out) {
    ll_write_begin_array(out);
    LL_VEC_EACH (const ll_converter_desc, converter, &ll_link_registry(link)->converters) {
        for (const ll_counterpart *each = converter->counterparts; each && each->type; each++) {
            ll_write_begin_object(out);
            ll_write_string(ll_write_key(out, "authoring"), converter->type);
            ll_write_string(ll_write_key(out, "runtime"), each->type);
            if (each->field) ll_write_string(ll_write_key(out, "field"), each->field);
            ll_write_end_object(out);
        }
    }
    ll_write_end_array(out);
}

static bool scene_inspect(ll_call *call) {
    const ll_link *link = call->service->link;
    object_list objects = find_objects(call);
    ll_text *out = &call->result;
    ll_write_begin_object(out);
    ll_write_begin_array(ll_write_key(out, "objects"));
    for (uint32_t i = 0; i < objects.count && out->size <= RESULT_BYTES_MAX; i++) {
        const ll_object *object = objects.items[i];
        char id[LL_GUID_BYTES_MAX];
        ll_write_begin_object(out);
        ll_object_write_json(ll_link_scene(link), object, ll_write_key(out, "object"));
        ll_write_string(ll_write_key(out, "source"),
                        ll__spell_id(link, ll_object_source(object), id));
        ll_object_write_overrides(ll_link_scene(link), object, ll_write_key(out, "overridden"));
        ll_write_end_object(out);
    }
    ll_write_end_array(out);
    write_counterparts(link, ll_write_key(out, "counterparts"));
    ll_write_end_object(out);
    ll_vec_free(&objects);
    return check_size(call);
}

/* --- Locating --- */

/* Maps the objects and their ancestors to their places among siblings. Each family is walked once,
 * however many of its members are wanted. */
static ll_map find_indexes(const ll_scene *scene, const object_list *objects) {
    ll_map indexes = {0};
    ll_map seen = {0};
    object_list eldest = {0};
    LL_VEC_EACH (const ll_object *const, object, objects) {
        for (const ll_object *each = *object; each && !ll_map_find(&indexes, key_of(each));
             each = ll_outline_parent(each)) {
            ll_map_insert(&indexes, key_of(each));
            const ll_object *first = each == ll_object_prefab_root(each)
                                         ? each
                                         : ll_outline_first_child(scene, ll_outline_parent(each));
            if (ll_map_insert(&seen, key_of(first))->number++ == 0) ll_vec_push(&eldest, first);
        }
    }
    LL_VEC_EACH (const ll_object *const, first, &eldest) {
        uint64_t index = 0;
        for (const ll_object *each = *first; each; each = ll_outline_next_sibling(each), index++) {
            ll_map_entry *entry = ll_map_find(&indexes, key_of(each));
            if (entry) entry->number = index;
        }
    }
    ll_vec_free(&eldest);
    ll_map_free(&seen);
    return indexes;
}

static void write_indexes(const ll_map *indexes, const ll_object *object, ll_text *out) {
    if (ll_outline_parent(object)) write_indexes(indexes, ll_outline_parent(object), out);
    ll_write_uint(out, ll_map_find(indexes, key_of(object))->number);
}

static bool scene_locate(ll_call *call) {
    const ll_link *link = call->service->link;
    object_list objects = find_objects(call);
    ll_map indexes = find_indexes(ll_link_scene(link), &objects);
    ll_text *out = &call->result;
    ll_write_begin_object(out);
    ll_write_begin_array(ll_write_key(out, "objects"));
    for (uint32_t i = 0; i < objects.count && out->size <= RESULT_BYTES_MAX; i++) {
        ll__row_begin(link, objects.items[i], out);
        ll__write_lineage(link, ll_outline_parent(objects.items[i]),
                          ll_write_key(out, "ancestors"));
        ll_write_begin_array(ll_write_key(out, "indexes"));
        write_indexes(&indexes, objects.items[i], out);
        ll_write_end_array(out);
        ll_write_end_object(out);
    }
    ll_write_end_array(out);
    ll_write_end_object(out);
    ll_map_free(&indexes);
    ll_vec_free(&objects);
    return check_size(call);
}

/* --- Copying --- */

static bool has_ancestor_in(const ll_map *named, const ll_object *object) {
    while ((object = ll_outline_parent(object)))
        if (ll_map_find(named, key_of(object))) return true;
    return false;
}

static bool write_copies(ll_call *call, const object_list *objects, ll_map *named) {
    const ll_link *link = call->service->link;
    LL_VEC_EACH (const ll_object *const, object, objects) {
        bool repeated = ll_map_find(named, key_of(*object))->number++ > 0;
        if (repeated || has_ancestor_in(named, *object)) continue;
        if (ll_object_is_member(*object)) {
            ll_fail(&call->error, LL_ERROR_INVALID,
                    "a member of a prefab instance cannot be copied; do that in the prefab");
            return ll_error_at(&call->error, "/ids");
        }
        ll_object_write_copy(ll_link_scene(link), *object, &call->result);
        if (!check_size(call)) return false;
    }
    return true;
}

static bool scene_copy(ll_call *call) {
    object_list objects = find_objects(call);
    ll_map named = {0};
    LL_VEC_EACH (const ll_object *const, object, &objects) {
        ll_map_insert(&named, key_of(*object));
    }
    ll_text *out = &call->result;
    ll_write_begin_object(out);
    ll_write_string(ll_write_key(out, "folder"),
                    ll_scene_folder(ll_link_scene(call->service->link)));
    ll_write_begin_array(ll_write_key(out, "objects"));
    bool copied = write_copies(call, &objects, &named);
    ll_write_end_array(out);
    ll_write_end_object(out);
    ll_map_free(&named);
    ll_vec_free(&objects);
    return copied;
}

static const ll_shape IDS_PARAMS[] = {
    {LL_REQUIRED("ids", ARRAY, "Those that name no object are passed over."),
     .of = &ll__string_shape, .max = IDS_MAX},
    {0},
};

static const ll_shape INSPECTED[] = {
    {LL_REQUIRED("object", OBJECT, "As scene.get gives it.")},
    {LL_REQUIRED("source", STRING, "The object in a prefab that it follows."), .nullable = true},
    {LL_REQUIRED("overridden", ARRAY, "JSON Pointers to where it differs from that."),
     .of = &ll__string_shape},
    {0},
};

static const ll_shape COUNTERPART[] = {
    {LL_REQUIRED("authoring", STRING, "A type of the scene's.")},
    {LL_REQUIRED("runtime", STRING, "A type that holds its values in the live world.")},
    {LL_OPTIONAL("field", STRING, "The one field that it stands for; else each, by name.")},
    {0},
};

static const ll_shape INSPECT_RESULT[] = {
    {LL_REQUIRED("objects", ARRAY, "In the order asked for."), .of = LL_OBJECT_OF(INSPECTED)},
    {LL_REQUIRED("counterparts", ARRAY, "For the types that conversion gives another form."),
     .of = LL_OBJECT_OF(COUNTERPART)},
    {0},
};

static const ll_shape LOCATE_RESULT[] = {
    {LL_REQUIRED("objects", ARRAY, "In the order asked for."), .of = &ll__row_shape},
    {0},
};

static const ll_shape COPY_RESULT[] = {
    {LL_REQUIRED("folder", STRING, "Where their paths start, from the project root.")},
    {LL_REQUIRED("objects", ARRAY, "As written in the file, parents first."),
     .of = LL_OBJECT_OF(NULL)},
    {0},
};

const ll_method ll__selection_methods[] = {
    {"scene.inspect", "Returns objects, and where each differs from its prefab.", IDS_PARAMS,
     LL_OBJECT_OF(INSPECT_RESULT), scene_inspect},
    {"scene.locate", "Says where objects are in the hierarchy.", IDS_PARAMS,
     LL_OBJECT_OF(LOCATE_RESULT), scene_locate},
    {"scene.copy", "Returns objects and their descendants, for the operation paste.", IDS_PARAMS,
     LL_OBJECT_OF(COPY_RESULT), scene_copy},
    {0},
};
