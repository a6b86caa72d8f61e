/* A Unity file as a scene file: parents first, and a component or a member's overrides to a line.
 */
#include "world/base/error.h"
#include "world/base/hash.h"
#include "world/base/json_write.h"
#include "world/base/letter_case.h"
#include "world/import/unity/writer.h"
#include "world/scene/object_json.h"
#include "world/scene/save.h"

/* --- Records --- */

static const cJSON *defaults_of(ll__unity *unity, const ll_type *type) {
    ll_map_entry *known = ll_map_insert(&unity->defaults, type->name_hash);
    if (!known->pointer) known->pointer = ll__value_json(&type->value, type->value.initial);
    return known->pointer;
}

/* A script keeps all its fields, since its type has no defaults of its own. */
static void drop_defaults(ll__unity_writer *writer, cJSON *components) {
    for (cJSON *component = components->child; component; component = component->next) {
        const ll_type *type = ll__unity_type_of_key(writer, component->string);
        const cJSON *defaults = type->declared ? NULL : defaults_of(writer->unity, type);
        for (cJSON *field = component->child, *next = NULL; defaults && field; field = next) {
            next = field->next;
            if (ll_json_equal(field, ll_json_member(defaults, field->string)))
                cJSON_Delete(cJSON_DetachItemViaPointer(component, field));
        }
    }
    cJSON *transform = ll_json_member(components, "Transform");
    if (transform && !transform->child)
        cJSON_Delete(cJSON_DetachItemViaPointer(components, transform));
}

static void write_group(ll_text *out, const char *key, const cJSON *group, const char *indent) {
    if (!group || !group->child) return;
    ll_text_printf(out, "\"%s\": {", key);
    for (const cJSON *each = group->child; each; each = each->next) {
        ll_text_printf(out, "\n%s  ", indent);
        ll_text_char(ll_write_key(out, each->string), ' ');
        ll_write_json_spaced(out, each);
        if (each->next) ll_text_char(out, ',');
    }
    ll_text_printf(out, "\n%s}", indent);
}

static void write_part(ll_text *out, const char *key, const cJSON *group) {
    if (group && group->child) ll_text_add(out, ", ");
    write_group(out, key, group, "    ");
}

static void write_text(ll_text *out, const char *key, const char *text) {
    ll_text_printf(out, ", \"%s\": ", key);
    ll_write_string(out, text);
}

static void write_head(ll_text *out, const char *id, const char *name, const char *parent) {
    ll_text_printf(out, "%s\n    {\"id\": \"%s\"", out->size ? "," : "", id);
    write_text(out, "name", name);
    if (parent) write_text(out, "parent", parent);
}

static void write_instance(ll__unity_writer *writer, ll__unity_object *root, ll_text *out) {
    cJSON *record = cJSON_CreateObject();
    ll__unity_add_overrides(writer, root->instance, record);
    write_text(out, "prefab", ll__unity_name_file(writer, root->instance->prefab));
    write_part(out, "components", ll_json_member(record, "components"));
    write_part(out, "overrides", ll_json_member(record, "overrides"));
    cJSON_Delete(record);
}

static void write_object(ll__unity_writer *writer, ll__unity_object *object, const char *top,
                         ll_text *out) {
    write_head(out, ll__unity_id(object), ll__unity_name(object),
               object->parent ? ll__unity_id(object->parent) : top);
    bool inherits = object->instance ? ll__unity_active(object->item.source->object) : true;
    if (ll__unity_active(object) != inherits)
        ll_text_printf(out, ", \"active\": %s", inherits ? "false" : "true");
    if (object->instance) {
        write_instance(writer, object, out);
    } else {
        cJSON *components = ll__unity_components(writer, object);
        drop_defaults(writer, components);
        write_part(out, "components", components);
        cJSON_Delete(components);
    }
    ll_text_char(out, '}');
}

static void write_siblings(ll__unity_writer *writer, ll__unity_object *first, const char *top,
                           ll_text *out) {
    enum { PROGRESS_OBJECTS = 1024 };
    for (ll__unity_object *each = first; each; each = each->next_sibling) {
        if (each->parent && each->parent->instance && ll__unity_is_gone(&each->parent->item)) {
            ll__unity_note(&writer->report, each->item.line,
                           "this object is left out: its parent has been removed from its prefab");
            continue;
        }
        if (++writer->written % PROGRESS_OBJECTS == 0)
            ll__unity_progress(writer->unity, "converting %s: %u of %u objects", writer->file->path,
                               writer->written, writer->file->objects.count);
        write_object(writer, each, top, out);
        write_siblings(writer, each->first_child, top, out);
    }
}

/* --- Files --- */

static void write_file(ll__unity_writer *writer, bool as_prefab, ll_diagnostics *warnings,
                       ll_text *out) {
    ll__unity_file *file = writer->file;
    ll_path_folder(&writer->folder, writer->export ? file->destination : file->path);
    ll__unity_report_copy(&writer->report, &file->report);
    ll_text objects = {0};
    const char *top = as_prefab && !file->root ? LL__UNITY_ROOT_ID : NULL;
    if (top) {
        write_head(&objects, top, ll__unity_stem(file->unity, file->path), NULL);
        ll_text_char(&objects, '}');
    }
    write_siblings(writer, file->first_top, top, &objects);
    /* Each subscene is imported alone, and they must all agree. */
    for (uint32_t i = 0; writer->holds_subscenes && i < file->unity->script_names.count; i++)
        ll__unity_declare(writer, file->unity->script_names.items[i]);

    ll_text_add(out, "{\n  \"livelink\": 1,\n  ");
    write_group(out, "types", writer->types, "  ");
    if (writer->types && writer->types->child) ll_text_add(out, ",\n  ");
    ll_text_add(out, "\"objects\": [");
    ll_text_append(out, objects.data, objects.size);
    ll_text_add(out, "\n  ]\n}\n");
    if (warnings) ll__unity_report_tell(&writer->report, file->path, warnings);
    ll_text_free(&objects);
    ll__unity_report_free(&writer->report);
    ll__unity_types_free(writer);
}

/* A type that may change must come to hold the values of every file that is open. */
static void open_earlier_imports(ll__unity *unity) {
    LL_MAP_EACH (entry, &unity->imported)
        if (!ll_map_find(&unity->files_by_path, entry->key) &&
            unity->host->exists(unity->host->context, entry->pointer))
            ll__unity_open(unity, entry->pointer);
}

static ll__unity_file *begin(const ll_import_desc *desc) {
    ll__unity *unity = desc->cache;
    unity->host = desc->host;
    unity->schema = desc->schema;
    unity->project_folder = desc->project_folder;
    /* The first decides the order of a type's fields, so it is always the same. */
    if (desc->may_change_types && unity->first_imported)
        ll__unity_open(unity, unity->first_imported);
    ll__unity_observe(unity);
    if (desc->may_change_types) open_earlier_imports(unity);
    ll__unity_file *file = ll__unity_open(unity, desc->path);
    ll__unity_observe(unity);

    ll_map_entry *known = ll_map_insert(&unity->imported, ll_hash_text(desc->path));
    if (!known->pointer) known->pointer = (void *)ll_arena_text(&unity->lasting, desc->path);
    if (!unity->first_imported) unity->first_imported = known->pointer;
    return file;
}

/* A fault would stop the next import too. That is right only while all are imported again, and
 * saves each of them reading the others anew. */
static bool end(const ll_import_desc *desc, const ll__unity_file *file, ll_error *error) {
    const ll_error *fault = file->fault ? file->fault : file->unity->fault;
    if (!fault) return true;
    *error = *fault;
    if (!desc->may_change_types) ll_import_cache_trim(file->unity);
    return false;
}

bool ll__unity_import(const ll_import_desc *desc, ll_text *scene, ll_error *error) {
    /* A prefab that has been deleted or moved is no fault of the files that no longer use it. */
    if (!desc->host->exists(desc->host->context, desc->path))
        return ll_fail(error, LL_ERROR_FILE, "cannot read %s: no such file in the project root",
                       desc->path) ||
               ll_error_other_case(error, desc->host, desc->path);
    ll__unity_file *file = begin(desc);
    ll__unity_writer writer = {desc->cache, file, .may_change_types = desc->may_change_types};
    if (!file->fault) write_file(&writer, desc->as_prefab, desc->warnings, scene);
    return end(desc, file, error);
}

bool ll_import_unity_files(const ll_import_desc *desc, const char *destination, ll_save *save,
                           ll_error *error) {
    ll__unity_file *scene = begin(desc);
    int stem = (int)(strlen(destination) - strlen(".scene.json"));
    ll__unity_export export = {
        ll__unity_print(desc->cache, "%.*s.parts", stem, destination), {0}, {0}};
    scene->destination = destination;
    ll_vec_push(&export.files, scene);
    bool fits = true;
    for (uint32_t i = 0; !scene->fault && i < export.files.count; i++) {
        ll__unity_writer writer = {desc->cache, export.files.items[i], .export = &export};
        ll_save_file written = {0};
        fits &= ll_copy_text(written.path.text, sizeof written.path.text, writer.file->destination);
        write_file(&writer, false, desc->warnings, &written.content);
        ll_vec_push(&save->files, written);
    }
    ll_vec_free(&export.files);
    ll_map_free(&export.taken);
    return end(desc, scene, error) &&
           (fits || ll_fail(error, LL_ERROR_FILE, "a prefab's name is too long"));
}
