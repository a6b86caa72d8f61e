/* Baking one subscene. Its scene has a stand-in for the main file, with only that one's types, so
 * that paths and GUIDs come out just as they do when it is open. */
#include "diff/recording/lines.h"
#include "diff/subscenes/ids.h"
#include "diff/subscenes/oven.h"
#include "world/base/base64.h"
#include "world/base/hash.h"
#include "world/base/json_write.h"
#include "world/base/path.h"
#include "world/base/pool.h"
#include "world/scene/files.h"
#include "world/scene/listing.h"
#include "world/scene/subscenes.h"
#include "world/scene/types.h"

typedef struct baking {
    ll_oven *oven;
    ll_order order;
    ll_path main;
    ll_tap tap; /* Lists the inputs. */
    ll_host saved, host;
    bool started; /* The stand-in has been read. */

    ll_pool *pool;
    ll_link_modules modules;
    ll_registry registry;
    ll_scene *scene;
    ll_bake *bake;
    ll_section_layout layout;
    ll_map listed; /* The hashes of the names that the manifest has dealt with. */
} baking;

/* --- Its files --- */

static baking *baking_of(const ll_tap *tap) {
    return (baking *)((const char *)tap - offsetof(baking, tap));
}

static bool give_stand_in(void *tap, const char *path, ll_text *content) {
    (void)path;
    baking *work = baking_of(tap);
    if (work->started) return false;
    ll_text_printf(content, "{\"livelink\": %d, \"types\": %s}", LL_SCENE_FORMAT,
                   ll_scene_types_text(work->oven->scene, ""));
    return work->started = true;
}

static bool read_file(void *tap, const char *path, ll_text *content, ll_error *error) {
    return give_stand_in(tap, path, content) ||
           baking_of(tap)->tap.host.read(tap, path, content, error);
}

static void set_up_files(baking *work) {
    work->saved = *work->oven->host;
    if (work->saved.read_saved) work->saved.read = work->saved.read_saved;
    ll_tap_init(&work->tap, &work->saved);
    work->host = work->tap.host;
    work->host.read = read_file;
    work->host.imported = give_stand_in;
    ll_path_join(&work->main, ll_scene_folder(work->oven->scene),
                 ll_path_name(ll_scene_path(work->oven->scene)), &(ll_error){0});
}

/* --- Converting --- */

/* Those that other subscenes and their prefabs declare. */
static bool borrow_types(baking *work, ll_error *error) {
    const ll_schema *running = work->oven->registry->schema;
    for (ll_type_id id = 1; id <= ll_schema_count(running); id++) {
        const ll_type *type = ll_schema_type(running, id);
        if (!type->declared || type->removed || ll_schema_find(work->registry.schema, type->name))
            continue;
        cJSON *json = ll_type_json(type);
        ll_schema_declare(work->registry.schema, type->name, ll_json_member(json, "fields"), "",
                          error);
        cJSON_Delete(json);
    }
    bool applied = ll_scene_apply_types(work->scene, error);
    ll_schema_settle(work->registry.schema);
    return applied;
}

static bool convert(baking *work, ll_diagnostics *problems) {
    ll_error error;
    work->pool = ll_pool_create();
    work->registry.schema = ll_schema_create(work->pool);
    bool loaded = ll__modules_copy(&work->modules, work->oven->modules, &work->registry, &error);
    if (loaded) {
        work->scene = ll_scene_load(
            &(ll_scene_desc){&work->host, work->registry.schema, .path = work->main.text},
            problems);
        if (!work->scene || !ll_scene_open_alone(work->scene, work->order.file, work->order.holder,
                                                 work->order.copy, problems))
            return false;
    }
    if (!loaded || !borrow_types(work, &error)) {
        ll_diagnostics_add(problems, LL_ERROR, NULL, &error);
        return false;
    }
    work->bake = ll_bake_create(&(ll_bake_desc){work->scene, &work->registry, .host = &work->host});
    work->layout = (ll_section_layout){work->scene, work->bake, ll_guid_parse(work->order.holder),
                                       .copy = work->order.copy};
    ll_section_layout_make(&work->layout);
    return true;
}

/* --- The manifest --- */

static bool is_first_mention(baking *work, const char *name) {
    return ll_map_insert(&work->listed, ll_hash_text(name))->number++ == 0;
}

static const ll_object *first_object(const baking *work) {
    return ll_subscene_first_root(work->scene, work->layout.holder);
}

static void write_inputs(const baking *work, ll_text *out) {
    ll_write_begin_array(ll_write_key(out, "inputs"));
    LL_VEC_EACH (const ll_tapped_file, file, &work->tap.files) {
        ll_write_begin_object(out);
        ll__file_members(out, file, NULL);
        ll_write_end_object(out);
    }
    ll_write_end_array(out);
}

static void write_types(baking *work, ll_text *out) {
    ll_write_begin_array(ll_write_key(out, "types"));
    for (uint32_t number = 1; number < ll_listing_count(work->scene); number++) {
        ll_listing file = ll_listing_at(work->scene, number);
        cJSON *types = ll_json_parse_exact(file.types);
        for (const cJSON *type = types->child; type; type = type->next)
            is_first_mention(work, type->string);
        if (types->child) {
            ll_path folder;
            ll_path_folder(&folder, file.name);
            ll_write_begin_object(out);
            ll_write_string(ll_write_key(out, "path"), ll_scene_get_file(work->scene, number).path);
            ll_write_string(ll_write_key(out, "folder"), folder.text);
            ll_write_json(ll_write_key(out, "types"), types);
            ll_write_end_object(out);
        }
        cJSON_Delete(types);
    }
    ll_write_end_array(out);
}

static void write_use(baking *work, const char *key, ll_text *out) {
    char name[LL_POINTER_BYTES_MAX];
    ll_copy_text(name, sizeof name, key);
    name[strcspn(name, "#")] = '\0';
    if (is_first_mention(work, name))
        ll_write_hash(ll_write_key(out, name), ll__oven_type_hash(work->oven, name));
}

/* Unknown components count too: one may be declared later. */
static void write_uses(baking *work, ll_text *out) {
    ll_map seen = {0};
    ll_write_begin_object(ll_write_key(out, "uses"));
    for (const ll_object *each = first_object(work); each; each = ll_object_walk(each, NULL)) {
        const ll_authored *const *components;
        for (uint32_t i = ll_object_components(each, &components); i-- > 0;)
            if (ll_map_insert(&seen, (uintptr_t)components[i]->key | 1)->number++ == 0)
                write_use(work, ll_string_text(components[i]->key), out);
    }
    LL_VEC_EACH (const ll_baked_part, part, &work->layout.parts)
        if (ll_map_insert(&seen, (uintptr_t)part->type)->number++ == 0)
            write_use(work, part->type->name, out);
    ll_write_end_object(out);
    ll_map_free(&seen);
}

static void write_needs(baking *work, ll_text *out) {
    ll_list needs = {0};
    ll_write_begin_array(ll_write_key(out, "needs"));
    for (const ll_object *each = first_object(work); each; each = ll_object_walk(each, NULL)) {
        const ll_baked *baked = ll_bake_find(work->bake, ll_object_guid(each));
        if (baked) ll_baked_declarations(baked, &needs);
        for (; needs.count > 0; needs.count--) {
            char id[LL_GUID_BYTES_MAX];
            ll_guid_spell(work->pool, ((const ll_guid *)needs.items)[needs.count - 1], id);
            if (is_first_mention(work, id)) ll_write_string(out, id);
        }
    }
    ll_write_end_array(out);
    ll_list_free(&needs);
}

static void write_problems(const baking *work, ll_text *out) {
    ll_diagnostics problems = {0};
    ll_bake_problems(work->bake, &problems);
    ll_scene_problems(work->scene, &problems);
    for (const ll_object *each = work->layout.sections.count > 1 ? first_object(work) : NULL; each;
         each = ll_object_walk(each, NULL))
        ll_warn_of_crossings(work->bake, work->scene,
                             ll_bake_find(work->bake, ll_object_guid(each)), &problems);
    ll_diagnostics_sort(&problems);
    ll_manifest_write_problems(&problems, out);
    ll_diagnostics_free(&problems);
}

/* A copy's ids are all under its holder's, so it takes none. */
static void store_ids(baking *work, ll_text *out) {
    if (work->order.copy) return;
    ll_text table = {0}, filter = {0};
    uint64_t key = ll_ids_write(work->scene, work->pool, work->layout.holder, &table, &filter);
    ll_depot_put(&work->oven->depot, LL_BAKED_IDS, key, &table);
    ll_write_hash(ll_write_key(out, "ids"), key);
    ll_text_char(ll_write_key(out, "filter"), '"');
    ll_base64_encode((ll_span){filter.data, filter.size}, out);
    ll_text_char(out, '"');
    ll_text_free(&table);
    ll_text_free(&filter);
}

static void store_sections(baking *work, ll_text *out) {
    ll_text image = {0};
    LL_VEC_EACH (ll_outline, section, &work->layout.sections) {
        section->file = ll_section_layout_write(&work->layout, section->number, &image);
        ll_depot_put(&work->oven->depot, LL_BAKED_SECTION, section->file, &image);
    }
    ll_text_free(&image);
    ll_manifest_write_sections(&work->layout.sections, out);
}

static uint64_t own_content(const baking *work) {
    const char *path = ll_scene_get_file(work->scene, 1).path;
    LL_VEC_EACH (const ll_tapped_file, file, &work->tap.files)
        if (strcmp(file->path, path) == 0) return file->hash;
    return 0;
}

/* The manifest goes last, so that one which is found has all its files. */
static ll_manifest *store(baking *work) {
    ll_oven *oven = work->oven;
    ll_text json = {0}, file = {0};
    ll_write_begin_object(&json);
    write_inputs(work, &json);
    write_types(work, &json);
    write_uses(work, &json);
    ll_write_hash(ll_write_key(&json, "code"), ll__oven_code(oven));
    write_needs(work, &json);
    store_sections(work, &json);
    store_ids(work, &json);
    write_problems(work, &json);
    ll_write_end_object(&json);

    ll_manifest *manifest =
        ll_manifest_read(ll_json_parse_exact(json.data), ll_schema_pool(oven->registry->schema));
    manifest->key = ll__oven_key(oven, work->order, own_content(work));
    ll_seal_begin(&file, LL_BAKED_MANIFEST);
    ll_text_append(&file, json.data, json.size);
    ll_seal_end(&file);
    ll_depot_put(&oven->depot, LL_BAKED_MANIFEST, manifest->key, &file);
    ll_text_free(&json);
    ll_text_free(&file);
    return manifest;
}

ll_manifest *ll_oven_bake(ll_oven *oven, ll_order order, ll_diagnostics *problems) {
    baking work = {.oven = oven, .order = order};
    oven->bakes++;
    set_up_files(&work);
    ll_manifest *manifest = convert(&work, problems) ? store(&work) : NULL;
    LL_VEC_EACH (const ll_tapped_file, file, &work.tap.files)
        ll_map_insert(&oven->asked, ll_hash_text(file->path));
    ll_map_free(&work.listed);
    ll_section_layout_free(&work.layout);
    ll_bake_destroy(work.bake);
    ll_scene_destroy(work.scene);
    ll_schema_destroy(work.registry.schema);
    ll_registry_free(&work.registry);
    ll__modules_free(&work.modules);
    ll_pool_destroy(work.pool);
    ll_tap_free(&work.tap);
    return manifest;
}
