/* Reading an object's JSON into its name, switches and typed components. */
#include <string.h>

#include "world/base/error.h"
#include "world/base/pointer.h"
#include "world/base/pool.h"
#include "world/scene/model.h"
#include "world/schema/value_json.h"

typedef struct content {
    const ll_string *name;
    bool active, odd;
    ll_mode mode;
    uint32_t count;
    const ll_authored *components[LL_OBJECT_COMPONENTS_MAX];
} content;

typedef struct reading {
    ll_scene *scene;
    ll_document *document;
    const ll__warnings *warnings; /* May be NULL. */
    bool odd, refuses_misfits;
} reading;

static ll_authored *authored_create(ll_scene *scene, const char *key, const ll_type *type) {
    ll_authored *component = ll_alloc(sizeof *component + (type ? type->value.size : 0));
    component->holders = 1;
    component->enabled = true;
    component->key = ll_string_make(scene->pool, key);
    component->type = type;
    if (type) ll_value_copy(&type->value, component->value, NULL);
    return component;
}

const ll_authored *ll__authored_default(ll_scene *scene, const ll_type *type) {
    return authored_create(scene, type->name, type);
}

static const ll_authored *authored_retain(const ll_authored *component) {
    ((ll_authored *)component)->holders++;
    return component;
}

void ll__authored_release(const ll_authored *component) {
    ll_authored *owned = (ll_authored *)component;
    if (!owned || --owned->holders > 0) return;
    if (owned->type) ll_value_free(&owned->type->value, owned->value);
    ll_blob_release(owned->key);
    ll_free(owned);
}

static bool authored_equal(const ll_authored *a, const ll_authored *b) {
    return a == b || (a->key == b->key && a->type == b->type && a->enabled == b->enabled &&
                      (!a->type || ll_value_equal(&a->type->value, a->value, b->value)));
}

static void content_free(content *read) {
    ll_blob_release(read->name);
    for (uint32_t i = 0; i < read->count; i++)
        ll__authored_release(read->components[i]);
}

typedef struct referrer {
    ll_index *index;
    uint64_t owner;
    bool (*count)(ll_index *index, uint64_t key, uint64_t member);
} referrer;

static void count_reference(void *context, const ll_field *field, void *part) {
    (void)field;
    const referrer *from = context;
    uint64_t target = ((const ll_guid *)part)->owner;
    if (target && target != from->owner) from->count(from->index, target, from->owner);
}

static void count_references(ll_scene *scene, const ll_object *object, bool add) {
    referrer from = {&scene->referrers, object->guid.owner, add ? ll_index_add : ll_index_remove};
    for (uint32_t i = 0; !object->document->is_prefab && i < object->component_count; i++) {
        const ll_authored *component = ll__components(object)[i];
        if (component->type)
            ll_value_visit(&component->type->value, (void *)component->value,
                           LL_KIND_BIT(LL_ENTITY), count_reference, &from);
    }
}

void ll__content_release(ll_scene *scene, ll_object *object) {
    count_references(scene, object, false);
    ll_blob_assign(&object->name, NULL);
    for (uint32_t i = 0; i < object->component_count; i++)
        ll__authored_release(ll__components(object)[i]);
    if (object->component_count > LL__FEW_COMPONENTS) ll_free((void *)object->components.many);
    object->component_count = 0;
}

static void warn(void *context, const ll_error *warning) {
    reading *read = context;
    read->odd = true;
    if (read->warnings) read->warnings->report(read->warnings->context, warning);
}

static void keep_misfit(void *context, const ll_error *error) {
    reading *read = context;
    read->odd = true;
    if (!read->warnings || !read->warnings->misfit) return;
    ll_error told = *error;
    ll_error_append(&told, " (the value is kept, and the default runs)");
    read->warnings->misfit(read->warnings->context, &told);
}

static bool read_reference(void *context, const ll_field *field, const char *text, ll_guid *guid,
                           ll_error *error) {
    const reading *read = context;
    if (field->kind == LL_ENTITY) return ll__guid_in(read->document, text, guid, error);
    ll_document *prefab = ll__prefab_open(read->scene, read->document->folder.text, text, error);
    return prefab && ll__guid_in(prefab, prefab->root_id, guid, error);
}

static ll_value_reader value_reader(reading *read) {
    return (ll_value_reader){.pool = read->scene->pool,
                             .context = read,
                             .reference = read_reference,
                             .folder = read->document->name_folder.text};
}

bool ll__check_value(ll_scene *scene, ll_document *document, const ll_field *field,
                     const cJSON *json, ll_error *error) {
    reading read = {.scene = scene, .document = document};
    ll_value_reader reader = value_reader(&read);
    reader.confine_from = ll_scene_folder(scene);
    ll_value_buffer value;
    ll_value_copy(field, value.bytes, NULL);
    bool valid = ll_value_read(&reader, field, value.bytes, json, error);
    ll_value_free(field, value.bytes);
    return valid;
}

/* Keys that start with '$' are ours; the value reader passes over them. */
static bool read_switches(reading *read, ll_authored *component, const cJSON *json,
                          ll_error *error) {
    for (const cJSON *member = json->child; member; member = member->next) {
        if (member->string[0] != '$') continue;
        if (strcmp(member->string, "$enabled") == 0) {
            component->enabled = cJSON_IsTrue(member);
            if (cJSON_IsBool(member)) continue;
            ll_json_expected(error, "true or false", member);
            return ll_error_in_key(error, member->string);
        }
        ll_error warning;
        ll_fail(&warning, LL_ERROR_INVALID, "unknown key \"%s\"; did you mean \"$enabled\"?",
                member->string);
        ll_error_in_key(&warning, member->string);
        ll_error_in_key(&warning, json->string);
        ll_error_in_key(&warning, "components");
        warn(read, &warning);
    }
    return true;
}

static bool read_fields(reading *read, ll_authored *component, const cJSON *json, ll_error *error) {
    ll_text path = {0};
    ll_value_reader reader = value_reader(read);
    reader.unknown = warn;
    /* Such a type may have changed since the value was written, even between two runs. */
    if (component->type->changeable && !read->refuses_misfits) reader.misfit = keep_misfit;
    if (read->warnings) {
        reader.path = &path;
        ll_pointer_add_key(&path, "components");
        ll_pointer_add_key(&path, json->string);
    }
    bool valid = ll_value_read(&reader, &component->type->value, component->value, json, error);
    ll_text_free(&path);
    return valid && read_switches(read, component, json, error);
}

static bool read_component(reading *read, content *into, const cJSON *json, ll_error *error) {
    const char *key = json->string;
    const ll_type *transform = read->scene->default_transform->type;
    const ll_type *type = ll__key_type(read->scene, key, NULL);
    const char *suffix = strchr(key, '#');
    if (type && suffix && (type == transform || !ll_id_valid(suffix + 1)))
        return ll_fail(error, LL_ERROR_INVALID,
                       type == transform ? "an object has only one Transform"
                                         : "the key after '#' is 1 to 64 of A-Z a-z 0-9 _ -");
    if (type != transform && into->count == LL_OBJECT_COMPONENTS_MAX)
        return ll_fail(error, LL_ERROR_LIMIT, "an object may have at most %d components",
                       LL_OBJECT_COMPONENTS_MAX);

    ll_authored *component = authored_create(read->scene, key, type);
    if (type == transform) ll__authored_release(into->components[0]);
    into->components[type == transform ? 0 : into->count++] = component;
    if (type) return read_fields(read, component, json, error);

    ll_error warning = {0};
    if (read->warnings) ll__key_type(read->scene, key, &warning);
    ll_error_in_key(&warning, key);
    ll_error_in_key(&warning, "components");
    warn(read, &warning);
    return true;
}

static bool read_components(reading *read, content *into, const cJSON *json, ll_error *error) {
    if (!cJSON_IsObject(json)) return ll_json_expected(error, "an object of components", json);
    for (const cJSON *component = json->child; component; component = component->next)
        if (!read_component(read, into, component, error))
            return ll_error_in_key(error, component->string);
    return true;
}

bool ll__read_mode(const cJSON *json, ll_mode *mode, ll_error *error) {
    static const char *const NAMES[] = {"convert", "stop", "inject", NULL};
    static const ll_field MODE = {.kind = LL_ENUM, .count = 3, .values = NAMES};
    int32_t index = 0;
    bool valid = ll_value_read(&(ll_value_reader){0}, &MODE, &index, json, error);
    *mode = (ll_mode)index;
    return valid;
}

static void warn_of_key(reading *read, const char *key) {
    static const char *const KEYS[] = {"id",   "name",   "parent",     "active",
                                       "mode", "prefab", "components", "overrides"};
    ll_suggestion suggestion = {.given = key};
    for (size_t i = 0; i < LL_COUNT(KEYS); i++) {
        if (strcmp(key, KEYS[i]) == 0) return;
        if (read->warnings) ll_suggestion_offer(&suggestion, KEYS[i]);
    }
    ll_error warning;
    ll_fail(&warning, LL_ERROR_INVALID, "unknown key \"%s\" in an object", key);
    ll_error_suggest(&warning, &suggestion);
    ll_error_in_key(&warning, key);
    warn(read, &warning);
}

/* Most keys differ in their first letter, which then spares a call. */
static bool is(const char *key, const char *name) {
    return *key == *name && strcmp(key, name) == 0;
}

static bool read_member(reading *read, content *into, const cJSON *member, ll_error *error) {
    const char *key = member->string;
    if (is(key, "components")) return read_components(read, into, member, error);
    if (is(key, "mode")) return ll__read_mode(member, &into->mode, error);
    if (is(key, "name"))
        return cJSON_IsString(member) || ll_json_expected(error, "a string", member);
    if (is(key, "active")) {
        into->active = cJSON_IsTrue(member);
        return cJSON_IsBool(member) || ll_json_expected(error, "true or false", member);
    }
    if (!is(key, "id") && !is(key, "parent")) warn_of_key(read, key);
    return true;
}

static bool read_object(reading *read, content *into, const cJSON *json, ll_error *error) {
    const char *name = ll_json_text(json, "name");
    if (!name) name = ll_json_text(json, "id");
    into->name = ll_string_make(read->scene->pool, name ? name : "");
    into->active = true;
    into->mode = LL_MODE_CONVERT;
    into->count = 1;
    into->components[0] = authored_retain(read->scene->default_transform);
    const cJSON *member = NULL;
    cJSON_ArrayForEach (member, json)
        if (!read_member(read, into, member, error)) return ll_error_in_key(error, member->string);
    return true;
}

static bool read_content(ll_scene *scene, const ll_object *object, const cJSON *record,
                         const ll__warnings *warnings, content *into, ll_error *error) {
    reading read = {.scene = scene, .document = object->document, .warnings = warnings};
    read.refuses_misfits = scene->refuses_misfits && record && !object->odd_content &&
                           !ll__source_of(object) && object->document->state == LL__POPULATED;
    cJSON *resolved = NULL;
    if (!record || ll__source_of(object))
        resolved = ll__resolve(scene, object, record, &(ll__warnings){warn, &read, NULL});
    bool valid = read_object(&read, into, resolved ? resolved : record, error);
    cJSON_Delete(resolved);
    into->odd = read.odd;
    if (!valid) content_free(into);
    return valid;
}

void ll__content_inspect(ll_scene *scene, const ll_object *object, const ll__warnings *warnings) {
    content read;
    ll_error error;
    if (read_content(scene, object, NULL, warnings, &read, &error)) content_free(&read);
}

/* Most members are just their source, and need no JSON; references would need new targets. */
static bool share_source(const ll_object *member, content *into) {
    const ll_object *source = ll__source_of(member);
    if (!ll__instance_of(member) || member->overridden) return false;
    for (uint32_t i = 0; i < source->component_count; i++)
        if (ll__components(source)[i]->type && ll__components(source)[i]->type->value.refers)
            return false;

    into->name = ll_blob_retain(source->name);
    into->active = source->active;
    into->odd = false;
    into->mode = source->mode;
    into->count = source->component_count;
    for (uint32_t i = 0; i < into->count; i++)
        into->components[i] = authored_retain(ll__components(source)[i]);
    return true;
}

/* Keeps one copy of each component that an object has in common with its source. */
static void share_equal_components(const ll_object *source, content *read) {
    for (uint32_t i = 0; i < read->count && i < source->component_count; i++) {
        if (!authored_equal(read->components[i], ll__components(source)[i])) continue;
        authored_retain(ll__components(source)[i]);
        ll__authored_release(read->components[i]);
        read->components[i] = ll__components(source)[i];
    }
}

/* A level repeats the same few looks and settings, though seldom a Transform. */
static void share_recent_components(ll_scene *scene, content *read) {
    for (uint32_t i = 1; i < read->count; i++) {
        const ll_authored *own = read->components[i];
        if (!own->type) continue;
        uint64_t hash = ll_value_hash(&own->type->value, own->value, own->type->id);
        const ll_authored **recent = &scene->recent_components[hash % LL__RECENT_COMPONENTS];
        bool same = *recent && authored_equal(*recent, own);
        const ll_authored *dropped = same ? own : *recent;
        read->components[i] = *recent = authored_retain(same ? *recent : own);
        ll__authored_release(dropped);
    }
}

static bool same_content(const ll_object *object, const content *read) {
    if (object->name != read->name || object->active != read->active ||
        object->mode != read->mode || object->component_count != read->count)
        return false;
    for (uint32_t i = 0; i < read->count; i++)
        if (!authored_equal(ll__components(object)[i], read->components[i])) return false;
    return true;
}

static void install(ll_scene *scene, ll_object *object, const content *read) {
    bool mode_changed = object->mode != read->mode;
    ll__content_release(scene, object);
    size_t bytes = read->count * sizeof(const ll_authored *);
    const ll_authored **room = object->components.few;
    if (read->count > LL__FEW_COMPONENTS) room = object->components.many = ll_realloc(NULL, bytes);
    memcpy((void *)room, (const void *)read->components, bytes);
    object->component_count = (uint8_t)read->count;
    object->name = read->name;
    object->active = read->active;
    object->mode = (uint8_t)read->mode;
    count_references(scene, object, true);
    ll__note_markers(scene, object);

    ll__touch(scene, object);
    ll__derive(scene, object);
    for (ll_object *child = object->first_child; mode_changed && child; child = child->next)
        ll__derive(scene, child);
}

bool ll__content_refresh(ll_scene *scene, ll_object *object, const cJSON *record, ll_error *error) {
    content read;
    if (!share_source(object, &read) && !read_content(scene, object, record, NULL, &read, error))
        return false;
    if (object->odd_content != read.odd) {
        object->odd_content = read.odd;
        ll__update_troubled(scene, object);
    }
    if (ll__source_of(object)) share_equal_components(ll__source_of(object), &read);
    if (scene->load_errors && !ll__instance_of(object)) share_recent_components(scene, &read);
    if (same_content(object, &read))
        content_free(&read);
    else
        install(scene, object, &read);
    return true;
}
