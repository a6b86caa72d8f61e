/* MonoBehaviours as data components. All files that use a script must declare its type alike, so
 * its shape is taken from all of them before any is written. */
#include <inttypes.h>

#include "world/base/hash.h"
#include "world/base/pool.h"
#include "world/import/unity/shape.h"
#include "world/import/unity/writer.h"

enum { NAME_BYTES_MAX = 100 };

static bool is_scripts_own(const ll__yaml *field) {
    static const char *const UNITYS[] = {"m_ObjectHideFlags",
                                         "m_CorrespondingSourceObject",
                                         "m_PrefabInstance",
                                         "m_PrefabAsset",
                                         "m_PrefabParentObject",
                                         "m_PrefabInternal",
                                         "m_GameObject",
                                         "m_Enabled",
                                         "m_EditorHideFlags",
                                         "m_Script",
                                         "m_Name",
                                         "m_EditorClassIdentifier"};
    for (size_t i = 0; field->key[0] == 'm' && i < LL_COUNT(UNITYS); i++)
        if (strcmp(field->key, UNITYS[i]) == 0) return false;
    return true;
}

/* --- Names --- */

/* Those that most scenes have, from packages that a checkout does not include. */
static const char *name_of_packaged(const char *guid) {
    static const char *const SCRIPTS[][2] = {
        {"a79441f348de89743a2939f4d699eac1", "UniversalAdditionalCameraData"},
        {"474bcb49853aa07438625e644c072ee6", "UniversalAdditionalLightData"},
        {"fe87c0e1cc204ed48ad3b37840f39efc", "Image"},
        {"5f7201a12d95ffc409449d95f23cf332", "Text"},
        {"4e29b1a8efbd4b44bb3f3716e73f07ff", "Button"},
        {"0cd44c1031e13a943bb63640046fad76", "CanvasScaler"},
        {"dc42784cf147c0c48a680349fa168899", "GraphicRaycaster"},
        {"76c392e42b5098c458856cdf6ecaaaa1", "EventSystem"},
        {"9541d86e2fd84c1d9990edf0852d74ab", "TextMeshPro"},
        {"f4688fdb7df04437aeb418b961361dc5", "TextMeshProUGUI"},
    };
    for (size_t i = 0; i < LL_COUNT(SCRIPTS); i++)
        if (strcmp(guid, SCRIPTS[i][0]) == 0) return SCRIPTS[i][1];
    return "";
}

/* Unity 6 names the class, as "Assembly::Name.Space.Class", even if its script is not at hand. */
static const char *spell_name(const ll__unity_item *behaviour, const ll__yaml_link *link,
                              const char *path) {
    ll__unity *unity = behaviour->file->unity;
    if (path && ll_path_has_extension(path, ".cs")) {
        const char *stem = ll__unity_stem(unity, path);
        return ll__unity_project_has_namesake(link->origin->project, path)
                   ? ll__unity_print(unity, "%s_%.6s", stem, link->guid)
                   : stem;
    }
    const char *name = ll__yaml_text(ll__yaml_get(&behaviour->body, "m_EditorClassIdentifier"));
    for (const char *mark; (mark = strpbrk(name, ":."));)
        name = mark + 1;
    if (!name[0]) name = name_of_packaged(link->guid);
    if (name[0]) return name;
    /* The classes of a library share its GUID. */
    const int64_t whole_file = 11500000;
    const char *home =
        path ? ll__unity_stem(unity, path) : ll__unity_print(unity, "Script_%.8s", link->guid);
    return link->id == whole_file ? home : ll__unity_print(unity, "%s_%" PRId64, home, link->id);
}

static const char *make_name(ll__unity *unity, const char *wanted) {
    char name[NAME_BYTES_MAX];
    ll_copy_text(name, sizeof name, wanted[0] ? wanted : "_");
    for (char *bad = name; (bad = strpbrk(bad, "#$"));)
        *bad = '_';
    const ll_type *type = ll_schema_find(unity->schema, name);
    bool taken = (type && !type->declared) || strcmp(name, LL__UNITY_UNCONVERTED) == 0;
    return ll__unity_print(unity, "%s%s", name, taken ? "Script" : "");
}

static const char *read_source(ll__unity *unity, const char *path) {
    const ll_host *host = ll_host_plain(unity->host);
    ll_text text = {0};
    ll_error ignored; /* The values alone then decide. */
    if (path && ll_path_has_extension(path, ".cs"))
        host->read(host->context, path, &text, &ignored);
    const char *source = ll_arena_text(&unity->arena, ll_text_string(&text));
    ll_text_free(&text);
    return source;
}

static ll__unity_script *script_of(const ll__unity_item *behaviour) {
    ll__unity *unity = behaviour->file->unity;
    const ll__yaml_link *link = ll__yaml_link_at(&behaviour->body, "m_Script");
    if (!link) return NULL;
    uint64_t key = ll_hash_mix(ll_hash_text(link->guid), (uint64_t)link->id) | 1;
    ll__unity_script *script = ll_map_get(&unity->scripts, key);
    if (script) return script;

    const char *path = ll__unity_path(link);
    const char *name = make_name(unity, spell_name(behaviour, link, path));
    script = ll_map_get(&unity->scripts_by_name, ll_hash_text(name));
    if (!script) {
        script = ll_arena_alloc(&unity->arena, sizeof *script);
        *script =
            (ll__unity_script){{.name = name, .kind = LL_STRUCT}, read_source(unity, path), !path};
        ll_map_put(&unity->scripts_by_name, ll_hash_text(name), script);
        ll_vec_push(&unity->script_names, name);
    }
    ll_map_put(&unity->scripts, key, script);
    return script;
}

const char *ll__unity_script_name(const ll__unity_item *behaviour) {
    const ll__unity_script *script = script_of(behaviour);
    return script ? script->shape.name : NULL;
}

/* --- Observing --- */

static void observe_behaviour(const ll__unity_item *behaviour) {
    const ll__yaml_link *subscene = ll__unity_subscene_of(behaviour);
    ll__unity_open_link(subscene, ".unity");
    ll__unity_script *script = subscene ? NULL : script_of(behaviour);
    LL__YAML_EACH(field, &behaviour->body)
    if (script && field->key && is_scripts_own(field))
        ll__shape_observe(behaviour->file->unity, script, field);
}

/* By number, since it opens more. */
void ll__unity_observe(ll__unity *unity) {
    while (unity->files_observed < unity->files.count) {
        const ll__unity_file *file = unity->files.items[unity->files_observed++];
        for (uint32_t i = 0; file->state == LL__UNITY_READ && i < file->scripts.count; i++)
            observe_behaviour(file->scripts.items[i]);
    }
}

/* --- Types --- */

static cJSON *infer_fields(const ll__unity *unity, const char *name) {
    const ll__unity_script *script = ll_map_get(&unity->scripts_by_name, ll_hash_text(name));
    if (script) return ll__shape_declare_fields(&script->shape);
    return ll_json_parse_exact("{\"what\": {\"type\": \"list\", \"of\": \"string\"}}");
}

/* A type that another file has declared stays as it is. */
static cJSON *choose_fields(const ll__unity_writer *writer, const char *name) {
    const ll_schema *schema = writer->unity->schema;
    const ll_type *running = writer->may_change_types ? NULL : ll_schema_find(schema, name);
    cJSON *fields = infer_fields(writer->unity, name);
    if (!running || ll_schema_agrees(schema, name, fields, "")) return fields;
    cJSON_Delete(fields);
    cJSON *described = ll_type_json(running);
    fields = cJSON_DetachItemFromObjectCaseSensitive(described, "fields");
    cJSON_Delete(described);
    return fields;
}

const ll_type *ll__unity_declare(ll__unity_writer *writer, const char *name) {
    if (!writer->declared) {
        writer->declared = ll_schema_create(ll_pool_create());
        writer->types = cJSON_CreateObject();
    }
    const ll_type *type = ll_schema_find(writer->declared, name);
    if (type) return type;
    ll_error error;
    cJSON *fields = choose_fields(writer, name);
    type = ll_schema_declare(writer->declared, name, fields, "", &error);
    if (type) {
        cJSON_AddItemToObject(writer->types, name, fields);
        return type;
    }
    ll__unity_remark(writer, "the script %s cannot be a type: %s", name, error.message);
    cJSON_Delete(fields);
    return NULL;
}

const ll_type *ll__unity_type_of_key(const ll__unity_writer *writer, const char *key) {
    char name[LL_POINTER_BYTES_MAX];
    ll_copy_text(name, sizeof name, key);
    name[strcspn(name, "#")] = '\0';
    const ll_type *own = writer->declared ? ll_schema_find(writer->declared, name) : NULL;
    return own ? own : ll_schema_find(writer->unity->schema, name);
}

void ll__unity_types_free(ll__unity_writer *writer) {
    if (!writer->declared) return;
    ll_pool *pool = ll_schema_pool(writer->declared);
    ll_schema_destroy(writer->declared);
    ll_pool_destroy(pool);
    cJSON_Delete(writer->types);
}

cJSON *ll__unity_script_value(ll__unity_writer *writer, const ll__yaml *body, const ll_type *type) {
    if (script_of(writer->item)->missing)
        ll__unity_remark(writer, "%s keeps its values, but its script is not in the project",
                         type->name);
    cJSON *json = cJSON_CreateObject();
    LL__YAML_EACH(field, body)
    if (field->key && is_scripts_own(field))
        ll__unity_put(writer, &type->value, field->key, field, json);
    return json;
}
