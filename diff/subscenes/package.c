#include "diff/subscenes/package.h"

#include "diff/subscenes/image.h"
#include "world/base/error.h"
#include "world/base/hash.h"
#include "world/base/json_write.h"

/* --- Writing --- */

typedef struct packing {
    ll_catalog *catalog;
    const ll_section_store *to;
    ll_map *written;
    ll_package_totals *totals;
    ll_text json, file;
    ll_map used; /* The hashes of the names of types. */
} packing;

static bool ship(packing *work, const ll_outline *section, ll_error *error) {
    ll_depot_want(work->written, LL_BAKED_SECTION, section->file);
    work->totals->sections++;
    work->totals->entities += section->entities;
    work->totals->bytes += work->file.size;
    return work->to->write(work->to->context,
                           ll_baked_file_name(LL_BAKED_SECTION, section->file).text, &work->file,
                           error);
}

static bool ship_main(packing *work, const ll_bake *bake, ll_error *error) {
    ll_section_layout layout = {work->catalog->scene, .bake = bake};
    ll_section_layout_make(&layout);
    LL_VEC_EACH (const ll_baked_part, part, &layout.parts)
        ll_map_insert(&work->used, ll_hash_text(part->type->name));
    layout.sections.items[0].file = ll_section_layout_write(&layout, 0, &work->file);
    ll_write_begin_object(ll_write_key(&work->json, "main"));
    ll_manifest_write_sections(&layout.sections, &work->json);
    ll_write_end_object(&work->json);
    bool shipped = ship(work, &layout.sections.items[0], error);
    ll_section_layout_free(&layout);
    return shipped;
}

static bool ship_subscene(packing *work, const ll_mount *mount, ll_error *error) {
    ll_text *out = &work->json;
    if (!mount->manifest)
        return ll_fail(error, LL_ERROR_INVALID, "the subscene \"%s\" is not baked",
                       ll_string_text(mount->id));
    ll_write_begin_object(out);
    ll_write_string(ll_write_key(out, "id"), ll_string_text(mount->id));
    ll_write_string(ll_write_key(out, "scene"), ll_string_text(mount->file));
    ll_write_bool(ll_write_key(out, "copy"), mount->copy);
    ll_manifest_write_sections(&mount->manifest->sections, out);
    ll_write_end_object(out);
    work->totals->subscenes++;

    const cJSON *use = NULL;
    cJSON_ArrayForEach (use, ll_json_member(mount->manifest->json, "uses"))
        ll_map_insert(&work->used, ll_hash_text(use->string ? use->string : ""));
    LL_VEC_EACH (const ll_outline, section, &mount->manifest->sections)
        if (!ll_catalog_read(work->catalog, mount, LL_BAKED_SECTION, section->file, &work->file,
                             error) ||
            !ship(work, section, error))
            return false;
    return true;
}

static void write_types(packing *work) {
    const ll_schema *schema = work->catalog->oven.registry->schema;
    ll_text *out = &work->json;
    ll_write_begin_object(ll_write_key(out, "types"));
    for (ll_type_id id = 1; id <= ll_schema_count(schema); id++) {
        const ll_type *type = ll_schema_type(schema, id);
        cJSON *json = type->declared && !type->removed ? ll_type_json(type) : NULL;
        if (json) ll_write_json(ll_write_key(out, type->name), ll_json_member(json, "fields"));
        cJSON_Delete(json);
    }
    ll_write_end_object(out);
    ll_write_begin_array(ll_write_key(out, "requires"));
    for (ll_type_id id = 1; id <= ll_schema_count(schema); id++) {
        const ll_type *type = ll_schema_type(schema, id);
        if (!type->declared && ll_type_on_side(type, LL_SIDE_RUNTIME) &&
            !(type->flags & LL_TYPE_BAKE_ONLY) &&
            ll_map_find(&work->used, ll_hash_text(type->name)))
            ll_write_string(out, type->name);
    }
    ll_write_end_array(out);
}

bool ll_package_write(ll_catalog *catalog, const ll_bake *bake, const ll_section_store *to,
                      ll_text *index, ll_map *written, ll_package_totals *totals, ll_error *error) {
    packing work = {catalog, to, written, .totals = totals};
    ll_write_begin_object(&work.json);
    bool done = ship_main(&work, bake, error);
    ll_write_begin_array(ll_write_key(&work.json, "subscenes"));
    LL_VEC_EACH (const ll_mount, mount, &catalog->mounts.list)
        done = done && ship_subscene(&work, mount, error);
    ll_write_end_array(&work.json);
    write_types(&work);
    ll_write_end_object(&work.json);
    ll_seal_begin(index, LL_BAKED_PACKAGE);
    ll_text_append(index, work.json.data, work.json.size);
    ll_seal_end(index);
    totals->bytes += index->size;
    ll_text_free(&work.json);
    ll_text_free(&work.file);
    ll_map_free(&work.used);
    return done;
}

/* --- Opening --- */

static bool fail_malformed(ll_error *error) {
    return ll_fail(error, LL_ERROR_SYNTAX, "it is damaged: its parts do not fit together");
}

static bool read_types(ll_schema *schema, const cJSON *package, ll_error *error) {
    const cJSON *types = ll_json_member(package, "types"), *name = NULL;
    if (!cJSON_IsObject(types)) return fail_malformed(error);
    for (const cJSON *type = types->child; type; type = type->next)
        if (!ll_schema_declare(schema, type->string, type, "", error)) return false;
    cJSON_ArrayForEach (name, ll_json_member(package, "requires"))
        if (cJSON_IsString(name) && !ll_schema_find(schema, name->valuestring))
            return ll_fail(error, LL_ERROR_INVALID,
                           "it has the type \"%s\", which none of the game's modules defines",
                           name->valuestring);
    return true;
}

static bool read_subscenes(ll_catalog *catalog, const cJSON *package, ll_error *error) {
    ll_pool *pool = ll_schema_pool(catalog->oven.registry->schema);
    const cJSON *each = NULL;
    cJSON_ArrayForEach (each, ll_json_member(package, "subscenes")) {
        ll_mount mount = {.holder = ll_guid_parse(ll_json_text(each, "id"))};
        if (ll_guid_is_null(mount.holder) || ll_mounts_find(&catalog->mounts, mount.holder) ||
            !(mount.manifest = ll_manifest_read(cJSON_Duplicate(each, true), pool)))
            return fail_malformed(error);
        mount.id = ll_string_make(pool, ll_json_text(each, "id"));
        mount.file = ll_string_make(pool, ll_json_text(each, "scene"));
        mount.copy = cJSON_IsTrue(ll_json_member(each, "copy"));
        ll_mounts_add(&catalog->mounts, mount);
    }
    return true;
}

static ll_image *open_copy(const ll_text *file, const ll_schema *schema, ll_error *error) {
    ll_text copy = {0};
    ll_text_append(&copy, file->data, file->size);
    return ll_image_open(&copy, schema, error);
}

static bool read_section(const ll_catalog *catalog, uint64_t key, ll_text *file, ll_error *error) {
    const ll_depot *depot = &catalog->oven.depot;
    if (!ll_depot_get(depot, LL_BAKED_SECTION, key, file, error)) return false;
    ll_image *image = open_copy(file, catalog->oven.registry->schema, error);
    ll_image_close(image);
    return image || ll_store_blame(depot->store, LL_BAKED_SECTION, key, error);
}

static bool read_main(ll_catalog *catalog, const cJSON *package, ll_text *main, ll_error *error) {
    const cJSON *sections = ll_json_member(ll_json_member(package, "main"), "sections");
    uint64_t key = ll_json_hash(ll_json_member(cJSON_GetArrayItem(sections, 0), "file"));
    return read_section(catalog, key, main, error);
}

bool ll_package_open(ll_catalog *catalog, const char *path, ll_text *main, ll_error *error) {
    const ll_host *host = catalog->oven.host;
    ll_text file = {0};
    catalog->shipped = true;
    bool sealed = host->read(host->context, path, &file, error) &&
                  ll_seal_check(&file, LL_BAKED_PACKAGE, error);
    cJSON *package = sealed ? ll_json_parse(ll_sealed(&file), error) : NULL;
    bool opened = package && read_types(catalog->oven.registry->schema, package, error) &&
                  read_subscenes(catalog, package, error) &&
                  read_main(catalog, package, main, error);
    cJSON_Delete(package);
    ll_text_free(&file);
    if (opened) return true;
    error->path[0] = '\0';
    ll_error_prepend(error, "the baked scene does not open: ");
    return ll_error_in_file(error, path);
}

void ll_package_check(const ll_catalog *catalog, ll_diagnostics *problems) {
    LL_VEC_EACH (const ll_mount, mount, &catalog->mounts.list) {
        LL_VEC_EACH (const ll_outline, section, &mount->manifest->sections) {
            ll_text file = {0};
            ll_error error;
            if (!read_section(catalog, section->file, &file, &error)) {
                ll_mount_blame_section(mount, section->number, &error);
                ll_diagnostics_add(problems, LL_ERROR, NULL, &error);
            }
            ll_text_free(&file);
        }
    }
}

static void insert(void *world, const ll_batch *batch) {
    ll_world_insert(world, batch);
}

void ll_package_fill(const ll_text *main, ll_world *world) {
    ll_error checked_already;
    ll_image *image = open_copy(main, ll_world_schema(world), &checked_already);
    while (ll_image_progress(image) < ll_image_entities(image))
        ll_image_next(image, NULL, 0, insert, world);
    ll_image_close(image);
}
