/* The sprite types, and converting a renderer. */
#include "world/features/sprites/sprites.h"

#include <stdio.h>
#include <string.h>

#include "world/features/sprites/atlas.h"

static const char *const shapes[] = {"square", "circle", NULL};
static const char *const masks[] = {"none", "visibleInside", "visibleOutside", NULL};
static const char *const filters[] = {"linear", "nearest", NULL};

/* clang-format off */
#define STYLE_FIELDS(type)                                                                    \
    {LL_NAMED_FIELD("color", type, style.color, LL_COLOR),                                    \
     .description = "Linear RGBA, by which the image is multiplied."},                        \
    {LL_NAMED_FIELD("flipX", type, style.flip_x, LL_BOOL),                                    \
     .description = "Mirrors it left to right, about its pivot."},                            \
    {LL_NAMED_FIELD("flipY", type, style.flip_y, LL_BOOL),                                    \
     .description = "Mirrors it top to bottom, about its pivot."},                            \
    {LL_NAMED_FIELD("maskInteraction", type, style.mask_interaction, LL_ENUM),                \
     .values = masks, .description = "Which side of a game's sprite masks it shows on."},     \
    {LL_NAMED_FIELD("sortingLayer", type, style.sorting_layer, LL_I16),                       \
     .description = "A higher layer is drawn over a lower one."},                             \
    {LL_NAMED_FIELD("sortingOrder", type, style.sorting_order, LL_I16),                       \
     .description = "Within a layer, a higher order is drawn over a lower one."}
/* clang-format on */

static const ll_field_desc renderer_fields[] = {
    {LL_FIELD(ll_sprite_renderer, sprite, LL_ASSET), .initial = "\"square\"", .values = shapes,
     .description = "A built-in shape, an image, or a sprite of a sheet: hero.png#run."},
    STYLE_FIELDS(ll_sprite_renderer),
    {0},
};

static const ll_field_desc render_fields[] = {
    {LL_FIELD(ll_render_sprite, sprite, LL_ENTITY), .description = "An entity with Sprite."},
    STYLE_FIELDS(ll_render_sprite),
    {0},
};

static const ll_field_desc sprite_fields[] = {
    {LL_FIELD(ll_sprite, atlas, LL_ENTITY), .description = "An entity with SpriteAtlas."},
    {LL_FIELD(ll_sprite, index, LL_U32), .description = "Which of its meshes."},
    {0},
};

static const ll_field_desc point = {.kind = LL_VEC2};

static const ll_field_desc mesh_fields[] = {
    {LL_FIELD(ll_sprite_mesh, name, LL_STRING), .description = "The sprite's name."},
    {LL_FIELD(ll_sprite_mesh, vertices, LL_LIST), .of = &point,
     .description = "A convex outline, anticlockwise, in metres from the pivot."},
    {LL_FIELD(ll_sprite_mesh, uvs, LL_LIST), .of = &point,
     .description = "Each vertex's place in the texture, from its bottom left."},
    {0},
};

static const ll_field_desc mesh = {
    .kind = LL_STRUCT, .size = sizeof(ll_sprite_mesh), .fields = mesh_fields};

static const ll_field_desc atlas_fields[] = {
    {LL_FIELD(ll_sprite_atlas, texture, LL_ASSET), .description = "Empty for plain sprites."},
    {LL_FIELD(ll_sprite_atlas, filter, LL_ENUM), .values = filters,
     .description = "Whether pixels are blended, or kept sharp."},
    {LL_FIELD(ll_sprite_atlas, meshes, LL_LIST), .of = &mesh, .description = "One a sprite."},
    {0},
};

static const ll_field_desc index_fields[] = {
    {.name = "entries", .size = sizeof(const ll_blob *), .kind = LL_BLOB},
    {0},
};

static const ll_type_desc types[] = {
    {.name = "SpriteRenderer",
     .size = sizeof(ll_sprite_renderer),
     .fields = renderer_fields,
     .flags = LL_TYPE_AUTHORING_ONLY,
     .description = "Draws a picture in the object's XY plane. Becomes RenderSprite."},
    {.name = "RenderSprite",
     .size = sizeof(ll_render_sprite),
     .fields = render_fields,
     .flags = LL_TYPE_RUNTIME_ONLY,
     .description = "The sprite to draw, and how."},
    {.name = "Sprite",
     .size = sizeof(ll_sprite),
     .fields = sprite_fields,
     .flags = LL_TYPE_RUNTIME_ONLY,
     .description = "One picture of an atlas."},
    {.name = "SpriteAtlas",
     .size = sizeof(ll_sprite_atlas),
     .fields = atlas_fields,
     .flags = LL_TYPE_RUNTIME_ONLY,
     .description = "A texture, with the meshes of all its sprites."},
    {.name = LL__SPRITE_INDEX,
     .size = sizeof(const ll_blob *),
     .fields = index_fields,
     .flags = LL_TYPE_RUNTIME_ONLY | LL_TYPE_BAKE_ONLY,
     .description = "Leads from a name to a sprite, during conversion."},
};

/* Returns the sprite's name, or "" for the first, or NULL if `sprite` names no image. A file's
 * name may have a '#' of its own. */
static const char *split_sprite(const char *sprite, char file[LL_PATH_BYTES_MAX]) {
    snprintf(file, LL_PATH_BYTES_MAX, "%s", sprite);
    char *mark = strrchr(file, '#');
    if (mark) {
        *mark = '\0';
        if (strchr(file, '.') && ll__is_sprite_source(file)) return sprite + (mark - file) + 1;
        *mark = '#';
    }
    return ll__is_sprite_source(file) ? "" : NULL;
}

static bool declare_image(ll_convert *context, const void *value) {
    const ll_sprite_renderer *renderer = value;
    char file[LL_PATH_BYTES_MAX];
    if (split_sprite(ll_string_text(renderer->sprite), file))
        ll_convert_declare_asset(context, renderer->sprite);
    return true;
}

static bool convert_renderer(ll_convert *context, const void *value) {
    const ll_sprite_renderer *renderer = value;
    const char *sprite = ll_string_text(renderer->sprite);
    char file[LL_PATH_BYTES_MAX];
    const char *part = split_sprite(sprite, file);
    ll_render_sprite render = {.style = renderer->style};
    if (part) {
        ll_guid atlas = ll_convert_asset_entity(context, renderer->sprite);
        const ll_blob *const *index = ll_convert_output(context, atlas, LL__SPRITE_INDEX);
        if (index) render.sprite = ll__find_sprite(*index, part);
        if (!index) {
            ll_convert_warn(context, "the sprites of \"%s\" could not be made", file);
        } else if (ll_guid_is_null(render.sprite)) {
            ll_convert_warn(context, "\"%s\" has no sprite \"%s\"", file, part);
        }
    } else if (file[0]) {
        return ll_convert_fail(
            context, "the sprite \"%s\" is neither an image file nor one of square and circle",
            sprite);
    }
    ll_convert_add(context, ll_convert_self(context), "RenderSprite", &render);
    return true;
}

static const ll_counterpart counterparts[] = {{.type = "RenderSprite"}, {0}};

static const ll_converter_desc converters[] = {
    {.type = "SpriteRenderer", .phase = LL_PHASE_DECLARE, .convert = declare_image},
    {.type = "Asset", .phase = LL_PHASE_BEFORE, .convert = ll__convert_atlas},
    {.type = "SpriteRenderer", .convert = convert_renderer, .counterparts = counterparts},
};

void ll_sprites_module(ll_module *module) {
    for (size_t i = 0; i < sizeof types / sizeof *types; i++)
        ll_module_add_type(module, &types[i]);
    for (size_t i = 0; i < sizeof converters / sizeof *converters; i++)
        ll_module_add_converter(module, &converters[i]);
}
