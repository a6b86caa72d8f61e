/* What components link to outside their file: meshes, sprites, materials and other scenes. */
#include <inttypes.h>

#include "world/base/hash.h"
#include "world/base/utf8.h"
#include "world/import/unity/writer.h"

static const char DEFAULT_RESOURCES[] = "0000000000000000e000000000000000";

const char *ll__unity_describe(const ll__yaml_link *link) {
    const char *path = ll__unity_path(link);
    if (path) return path;
    ll__unity *unity = link->origin->unity;
    if (!link->guid[0]) return "one that is stored in the scene";
    if (ll__unity_is_built_in(link->guid))
        return ll__unity_print(unity, "Unity's built-in asset %" PRId64, link->id);
    return ll__unity_print(unity, "the missing asset %s", link->guid);
}

static void stand_in(ll__unity_writer *writer, const char *what, const ll__yaml_link *link) {
    const char *name = ll__unity_describe(link);
    ll__unity_remark(writer, "%s stands for %s", what, name);
    ll__unity_leave_placeholder(writer, name);
}

/* --- Paths --- */

static const char *name_path(ll__unity_writer *writer, const char *path) {
    ll_path name;
    return path && ll_path_relative(&name, writer->folder.text, path)
               ? ll_arena_text(&writer->unity->arena, name.text)
               : NULL;
}

/* Two names that differ only in case are one file on some disks. */
static bool take_name(ll__unity_export *export, const char *path) {
    uint64_t key = 0;
    for (; *path; path++)
        key = ll_hash_mix(key, (uint8_t)ll_ascii_lower(*path));
    return ll_map_insert(&export->taken, key | 1)->number++ == 0;
}

const char *ll__unity_name_file(ll__unity_writer *writer, ll__unity_file *file) {
    ll__unity_export *export = writer->export;
    if (!file || file->state != LL__UNITY_READ) return NULL;
    if (!export) return name_path(writer, file->path);
    for (uint32_t attempt = 1; !file->destination; attempt++) {
        const char *path =
            ll__unity_print(file->unity, "%s/%s%s.scene.json", export->folder,
                            ll__unity_stem(file->unity, file->path),
                            attempt > 1 ? ll__unity_print(file->unity, "-%u", attempt) : "");
        if (!take_name(export, path)) continue;
        file->destination = path;
        ll_vec_push(&export->files, file);
    }
    return name_path(writer, file->destination);
}

/* Unity numbers a file's main asset by its class, times 100,000. */
const char *ll__unity_name_asset(ll__unity_writer *writer, const ll__yaml_link *link) {
    const char *name = name_path(writer, ll__unity_path(link));
    if (!name || (link->id > 0 && link->id % 100000 == 0)) return name;
    return ll__unity_print(writer->unity, "%s#%" PRId64, name, link->id);
}

/* --- Meshes and sprites --- */

const char *ll__unity_mesh(ll__unity_writer *writer, const ll__yaml_link *link) {
    static const struct {
        int64_t id;
        const char *shape;
    } SHAPES[] = {{10202, "cube"},    {10206, "cylinder2m"}, {10207, "sphere"},
                  {10208, "capsule"}, {10209, "plane10m"},   {10210, "quad"}};
    for (size_t i = 0; i < LL_COUNT(SHAPES); i++)
        if (link->id == SHAPES[i].id && strcmp(link->guid, DEFAULT_RESOURCES) == 0)
            return SHAPES[i].shape;
    stand_in(writer, "a cube", link);
    return "cube";
}

static bool is_image(const char *path) {
    static const char *const EXTENSIONS[] = {".png", ".jpg", ".jpeg", ".webp", ".psd", ".psb",
                                             ".tga", ".tif", ".tiff", ".gif",  ".bmp", ".exr"};
    for (size_t i = 0; path && i < LL_COUNT(EXTENSIONS); i++)
        if (ll_path_has_extension(path, EXTENSIONS[i])) return true;
    return false;
}

cJSON *ll__unity_sprite(ll__unity_writer *writer, const ll__yaml_link *link) {
    if (!link) return cJSON_CreateNull();
    /* The editor's own, from a package that projects seldom keep a copy of. */
    if (strcmp(link->guid, "311925a002f4447b3a28927169b83ea6") == 0)
        return cJSON_CreateString("square");
    if (strcmp(link->guid, "a86470a33a6bf42c4b3595704624658b") == 0)
        return cJSON_CreateString("circle");
    const char *path = ll__unity_path(link);
    const char *name = is_image(path) ? name_path(writer, path) : NULL;
    if (name)
        return cJSON_CreateString(ll__unity_print(writer->unity, "%s#%" PRId64, name, link->id));
    stand_in(writer, "a square", link);
    return cJSON_CreateString("square");
}

/* --- Materials --- */

/* It may be stored in the scene itself. */
static const ll__unity_item *find_asset(const ll__yaml_link *link, const char *extension) {
    ll__unity_file *file = link->guid[0] ? ll__unity_open_link(link, extension) : link->origin;
    return file && file->state == LL__UNITY_READ ? ll_map_get(&file->items, (uint64_t)link->id)
                                                 : NULL;
}

/* An entry is `NAME: VALUE`; before Unity 5.6, `first: {name: NAME}` and `second: VALUE`. */
static const ll__yaml *find_property(const ll__unity_item *material, const char *group,
                                     const char *name) {
    const ll__yaml *entries =
        ll__yaml_get(ll__yaml_get(&material->body, "m_SavedProperties"), group);
    LL__YAML_EACH(entry, entries) {
        const ll__yaml *value = ll__yaml_get(entry, name);
        if (value) return value;
        if (strcmp(ll__yaml_text(ll__yaml_get(ll__yaml_get(entry, "first"), "name")), name) == 0)
            return ll__yaml_get(entry, "second");
    }
    return NULL;
}

static bool has_texture(const ll__unity_item *material) {
    static const char *const NAMES[] = {"_BaseMap", "_BaseColorMap", "_MainTex"};
    for (size_t i = 0; i < LL_COUNT(NAMES); i++)
        if (ll__yaml_link_at(find_property(material, "m_TexEnvs", NAMES[i]), "m_Texture"))
            return true;
    return false;
}

/* A variant holds only what it changes. */
static const ll__yaml *find_color(const ll__unity_item *material, const char *name) {
    enum { VARIANTS_MAX = 32 };
    for (int depth = 0; material && depth < VARIANTS_MAX; depth++) {
        const ll__yaml *color = find_property(material, "m_Colors", name);
        const ll__yaml_link *parent = ll__yaml_link_at(&material->body, "m_Parent");
        if (color || !parent) return color;
        material = find_asset(parent, ".mat");
    }
    return NULL;
}

const ll__yaml *ll__unity_material_color(ll__unity_writer *writer, const ll__yaml_link *link) {
    static const char *const NAMES[] = {"_BaseColor", "_Color", "_UnlitColor", "_TintColor"};
    /* The default materials of Unity itself, URP and HDRP are plain. */
    if (!link || ll__unity_is_built_in(link->guid) ||
        strcmp(link->guid, "31321ba15b8f8eb4c954353edc038b1d") == 0 ||
        strcmp(link->guid, "73c176f402d2c2f4d929aa5da7585d17") == 0)
        return NULL;
    const ll__unity_item *material = find_asset(link, ".mat");
    if (!material) {
        stand_in(writer, "white", link);
        return NULL;
    }
    if (has_texture(material))
        ll__unity_remark(writer, "materials keep their colours, but not their textures");
    /* A material keeps the properties of every shader that it has had, and Unity's own shaders have
     * no _BaseColor. */
    const ll__yaml_link *shader = ll__yaml_link_at(&material->body, "m_Shader");
    const ll__yaml *color = NULL;
    for (size_t i = shader && ll__unity_is_built_in(shader->guid); !color && i < LL_COUNT(NAMES);
         i++)
        color = find_color(material, NAMES[i]);
    return color;
}

const ll__yaml *ll__unity_physics_material(ll__unity_writer *writer, const ll__yaml_link *link) {
    const ll__unity_item *material = link ? find_asset(link, ".physicsMaterial2D") : NULL;
    if (link && !material) stand_in(writer, "the default physics material", link);
    return material ? &material->body : NULL;
}
