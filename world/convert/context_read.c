/* What a converter can read. Each read is recorded, with a hash of what it saw. */
#include <string.h>

#include "world/convert/context.h"
#include "world/schema/value_json.h"

static uint64_t track(ll_convert *context, ll__aspect aspect, ll_guid object, const char *name) {
    ll__read read = {object, name ? ll_string_make(context->bake->pool, name) : NULL,
                     .aspect = aspect};
    read.seen = ll__look(context->bake, &read, context->stage);
    if (context->reads.count < LL__RUN_READS_MAX) {
        ll_vec_push(&context->reads, read);
    } else {
        ll_blob_release(read.name);
        ll_convert_fail(context, "a converter may read at most %d things", LL__RUN_READS_MAX);
    }
    return read.seen;
}

static const ll_object *find(const ll_convert *context, ll_guid object) {
    return ll__object_of(context->bake, object);
}

ll_guid ll_convert_self(const ll_convert *context) {
    return context->job->baked->guid;
}

const void *ll_convert_read(ll_convert *context, ll_guid object, const char *type) {
    if (!track(context, LL__COMPONENT, object, type)) return NULL;
    return ll__find_component(context->bake, object, type)->value;
}

uint32_t ll_convert_read_all(ll_convert *context, ll_guid object, const char *type,
                             const void *const **values) {
    *values = NULL;
    if (!track(context, LL__ALL_COMPONENTS, object, type)) return 0;
    const ll_authored *found[LL_OBJECT_COMPONENTS_MAX];
    uint32_t count = ll__find_components(context->bake, object, type, found);
    const void **lent = (const void **)ll_arena_alloc(&context->lent, count * sizeof *lent);
    for (uint32_t i = 0; i < count; i++)
        lent[i] = found[i]->value;
    *values = lent;
    return count;
}

ll_guid ll_convert_parent(ll_convert *context, ll_guid object) {
    bool own = ll_guid_equal(object, ll_convert_self(context));
    context->read_parent |= own;
    if (own ? !context->job->baked->parent_key : !track(context, LL__PARENT, object, NULL))
        return (ll_guid){0};
    return ll_object_guid(ll_object_parent(find(context, object)));
}

uint32_t ll_convert_children(ll_convert *context, ll_guid guid, const ll_guid **children) {
    track(context, LL__CHILDREN, guid, NULL);
    const ll_scene *scene = context->bake->scene;
    const ll_object *object = find(context, guid);
    uint32_t count = object ? ll_scene_child_count(scene, object) : 0;
    ll_guid *next = ll_arena_alloc(&context->lent, (count + 1) * sizeof *next);
    *children = next;
    for (const ll_object *child = object ? ll_scene_first_child(scene, object) : NULL; child;
         child = ll_object_next_sibling(child))
        *next++ = ll_object_guid(child);
    return count;
}

const char *ll_convert_name(ll_convert *context, ll_guid object) {
    if (!track(context, LL__NAME, object, NULL)) return NULL;
    return ll_string_text(ll_object_name(find(context, object)));
}

bool ll_convert_active(ll_convert *context, ll_guid object) {
    return track(context, LL__ACTIVE, object, NULL) != 0;
}

bool ll_convert_static(ll_convert *context) {
    context->read_static = true;
    return ll__in_hand_is_static(context->bake);
}

ll_mat4 ll_convert_world_matrix(ll_convert *context, ll_guid object) {
    for (ll_guid each = object; !ll_guid_is_null(each); each = ll_convert_parent(context, each))
        track(context, LL__COMPONENT, each, "Transform");
    return ll_object_world_matrix(find(context, object));
}

const ll_string *ll__asset_file(ll_convert *context, const ll_string *asset) {
    ll_path file;
    ll_asset_file(ll_string_text(asset), &file);
    return ll_convert_blob(context, file.text, strlen(file.text));
}

bool ll_convert_asset_exists(ll_convert *context, const ll_string *asset) {
    const ll_string *file = ll__asset_file(context, asset);
    bool exists = track(context, LL__ASSET_EXISTS, (ll_guid){0}, ll_string_text(file)) != 0;
    context->absent = exists ? NULL : file;
    return exists;
}

const ll_blob *ll_convert_asset(ll_convert *context, const ll_string *asset) {
    const ll_string *file = ll__asset_file(context, asset);
    ll_text content = {0};
    /* First, so that the read records this very content, even if the file has changed unnoticed. */
    bool readable = ll__asset_read(context->bake, file, &content) != 0;
    track(context, LL__ASSET_CONTENT, (ll_guid){0}, ll_string_text(file));
    context->absent = readable ? NULL : file;
    const ll_blob *blob = readable ? ll_convert_blob(context, content.data, content.size) : NULL;
    ll_text_free(&content);
    return blob;
}

const void *ll_convert_output(ll_convert *context, ll_guid object, const char *type) {
    track(context, LL__OUTPUT, object, type);
    return ll__find_output(context->bake, object, ll_schema_find(context->bake->schema, type),
                           context->stage);
}

uint32_t ll_convert_entities(ll_convert *context, ll_guid object, const ll_guid **entities) {
    *entities = NULL;
    if (!track(context, LL__ENTITIES, object, NULL)) return 0;
    ll_list found = {0};
    ll__baked_entities(ll_bake_find(context->bake, object), context->stage, &found);
    uint32_t count = found.count;
    *entities = ll_arena_copy(&context->lent, found.items, count * sizeof(ll_guid));
    ll_list_free(&found);
    return count;
}

bool ll__made_earlier(ll_convert *context, ll_guid entity) {
    const ll_guid *entities = NULL;
    uint32_t count = ll_convert_entities(context, ll_convert_self(context), &entities);
    for (uint32_t i = 0; i < count; i++)
        if (ll_guid_equal(entities[i], entity)) return true;
    return false;
}
