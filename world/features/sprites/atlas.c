#include "world/features/sprites/atlas.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "world/features/sprites/sheet.h"
#include "world/features/sprites/sprites.h"

enum {
    PIXELS_PER_UNIT_DEFAULT = 100,
    CIRCLE_SIDES = 48,
    KEY_BYTES_MAX = 64,
    UNITY_WHOLE_IMAGE_ID = 21300000,
};

typedef struct index_entry {
    uint64_t name_hash;
    int64_t unity_id;
    ll_guid sprite;
} index_entry;

typedef struct builder {
    ll_convert *context;
    ll_sprite_atlas atlas;
    ll_list index; /* Of index_entry. */
} builder;

static bool is_shape(const char *file) {
    return strcmp(file, "square") == 0 || strcmp(file, "circle") == 0;
}

bool ll__is_sprite_source(const char *file) {
    /* The first four can be drawn. The rest are common in Unity projects, and get a placeholder. */
    static const char *const extensions[] = {".png", ".jpg", ".jpeg", ".webp", ".psd", ".psb",
                                             ".tga", ".tif", ".tiff", ".gif",  ".bmp", ".exr"};
    const char *dot = strrchr(file, '.');
    for (size_t i = 0; dot && i < sizeof extensions / sizeof *extensions; i++)
        if (strcasecmp(dot, extensions[i]) == 0) return true;
    return is_shape(file);
}

/* FNV-1a. It is part of some sprites' GUIDs, so it must never change. */
static uint64_t hash_name(const char *name) {
    uint64_t hash = 0xcbf29ce484222325U;
    for (; *name; name++)
        hash = (hash ^ (uint8_t)*name) * 0x100000001b3U;
    return hash;
}

ll_guid ll__find_sprite(const ll_blob *index, const char *part) {
    const index_entry *entries = ll_blob_data(index);
    size_t count = ll_blob_size(index) / sizeof *entries;
    uint64_t hash = hash_name(part);
    for (size_t i = 0; i < count; i++)
        if (!*part || entries[i].name_hash == hash) return entries[i].sprite;
    char *end = NULL;
    int64_t id = strtoll(part, &end, 10);
    for (size_t i = 0; id && !*end && i < count; i++)
        if (entries[i].unity_id == id) return entries[i].sprite;
    return (ll_guid){0};
}

/* --- Building --- */

/* Keyed by name, so that a sprite keeps its GUID when the sheet is reordered. */
static ll_guid make_entity(ll_convert *context, const char *name) {
    size_t plain = strspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-");
    if (!name[plain] && plain <= KEY_BYTES_MAX) return ll_convert_entity(context, name);
    char key[KEY_BYTES_MAX + 1];
    snprintf(key, sizeof key, "%.*s-%016" PRIx64, plain < 40 ? (int)plain : 40, name,
             hash_name(name));
    return ll_convert_entity(context, key);
}

static ll_sprite_mesh *add_sprite(builder *build, const char *name, int64_t unity_id) {
    ll_convert *context = build->context;
    ll_guid entity = make_entity(context, name);
    ll_convert_add(context, entity, "Sprite",
                   &(ll_sprite){ll_convert_self(context), build->atlas.meshes.count});
    *(index_entry *)ll_list_push(&build->index, sizeof(index_entry)) =
        (index_entry){hash_name(name), unity_id, entity};
    ll_sprite_mesh *mesh = ll_list_push(&build->atlas.meshes, sizeof *mesh);
    mesh->name = ll_convert_blob(context, name, strlen(name));
    return mesh;
}

static void add_vertex(ll_sprite_mesh *mesh, ll_vec2 position, ll_vec2 uv) {
    *(ll_vec2 *)ll_list_push(&mesh->vertices, sizeof position) = position;
    *(ll_vec2 *)ll_list_push(&mesh->uvs, sizeof uv) = uv;
}

static bool add_slice(builder *build, const ll__slice *slice, ll_vec2 image, float scale) {
    static const ll_vec2 corners[] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
    ll_sprite_mesh *mesh = add_sprite(build, slice->name, slice->unity_id);
    for (const ll_vec2 *at = corners; at < corners + 4; at++) {
        ll_vec2 position = {(at->x - slice->pivot.x) * slice->size.x / scale,
                            (at->y - slice->pivot.y) * slice->size.y / scale};
        ll_vec2 uv = {(slice->corner.x + at->x * slice->size.x) / image.x,
                      (slice->corner.y + at->y * slice->size.y) / image.y};
        if (!isfinite(position.x + position.y + uv.x + uv.y))
            return ll_convert_fail(build->context, "the sprite \"%s\" is too large", slice->name);
        add_vertex(mesh, position, uv);
    }
    return true;
}

static bool add_shape(builder *build, const char *shape) {
    if (strcmp(shape, "square") == 0) {
        ll__slice square = {.name = "square", .size = {1, 1}, .pivot = {0.5F, 0.5F}};
        return add_slice(build, &square, square.size, 1);
    }
    ll_sprite_mesh *mesh = add_sprite(build, shape, 0);
    for (int side = 0; side < CIRCLE_SIDES; side++) {
        double sine = 0, cosine = 0;
        ll_sincos_degrees(360.0 * side / CIRCLE_SIDES, &sine, &cosine);
        ll_vec2 at = {(float)cosine / 2, (float)sine / 2};
        add_vertex(mesh, at, (ll_vec2){at.x + 0.5F, at.y + 0.5F});
    }
    return true;
}

/* Our own sheet comes before Unity's. */
static bool read_sheet(ll_convert *context, const char *image, ll__sheet *sheet) {
    static const struct {
        const char *suffix;
        bool (*read)(ll__sheet *sheet, const ll_blob *text, ll_error *error);
    } formats[] = {{".json", ll__sheet_read_json}, {".meta", ll__sheet_read_unity}};
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
        char path[LL_PATH_BYTES_MAX + sizeof ".json"];
        snprintf(path, sizeof path, "%s%s", image, formats[i].suffix);
        const ll_blob *text =
            ll_convert_asset(context, ll_convert_blob(context, path, strlen(path)));
        ll_error error;
        if (text)
            return formats[i].read(sheet, text, &error) ||
                   ll_convert_fail(context, "in %s, %s", path, error.message);
    }
    return true;
}

/* Named after the file, less its folders and extension. */
static void slice_whole(ll__sheet *sheet, const char *path, ll_vec2 size) {
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    size_t length = (size_t)(strrchr(name, '.') - name);
    ll__slice *whole = ll_list_push(&sheet->slices, sizeof *whole);
    *whole = (ll__slice){"image", UNITY_WHOLE_IMAGE_ID, .size = size, .pivot = sheet->pivot};
    if (length > 0 && length < sizeof whole->name)
        snprintf(whole->name, sizeof whole->name, "%.*s", (int)length, name);
}

static bool add_image(builder *build, const ll_string *asset, ll__sheet *sheet) {
    ll_convert *context = build->context;
    const char *path = ll_string_text(asset);
    const ll_blob *image = ll_convert_asset(context, asset);
    if (!read_sheet(context, path, sheet)) return false;
    ll_vec2 size = {sheet->pixels_per_unit, sheet->pixels_per_unit};
    if (image && ll__image_size(image, &size)) {
        build->atlas.texture = asset;
    } else {
        ll_convert_warn(context, "the image \"%s\" is %s, so its sprites are drawn plain", path,
                        image ? "not a PNG, JPEG or WebP file"
                              : "missing, empty or outside the project root");
    }
    build->atlas.filter = sheet->nearest ? LL_FILTER_NEAREST : LL_FILTER_LINEAR;
    if (sheet->slices.count == 0) slice_whole(sheet, path, size);
    const ll__slice *slices = sheet->slices.items;
    for (uint32_t i = 0; i < sheet->slices.count; i++)
        if (!add_slice(build, &slices[i], size, sheet->pixels_per_unit)) return false;
    return true;
}

static void free_builder(builder *build) {
    ll_sprite_mesh *meshes = build->atlas.meshes.items;
    for (uint32_t i = 0; i < build->atlas.meshes.count; i++) {
        ll_list_free(&meshes[i].vertices);
        ll_list_free(&meshes[i].uvs);
    }
    ll_list_free(&build->atlas.meshes);
    ll_list_free(&build->index);
}

bool ll__convert_atlas(ll_convert *context, const void *path) {
    const ll_string *asset = *(const ll_string *const *)path;
    const char *file = ll_string_text(asset);
    if (!ll__is_sprite_source(file)) return true;
    builder build = {.context = context};
    ll__sheet sheet = {.pixels_per_unit = PIXELS_PER_UNIT_DEFAULT, .pivot = {0.5F, 0.5F}};
    bool built = is_shape(file) ? add_shape(&build, file) : add_image(&build, asset, &sheet);
    if (built) {
        const ll_blob *index =
            ll_convert_blob(context, build.index.items, build.index.count * sizeof(index_entry));
        ll_convert_add(context, ll_convert_self(context), "SpriteAtlas", &build.atlas);
        ll_convert_add(context, ll_convert_self(context), LL__SPRITE_INDEX, (const void *)&index);
    }
    ll_list_free(&sheet.slices);
    free_builder(&build);
    return built;
}
