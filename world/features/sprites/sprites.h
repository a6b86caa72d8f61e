/* 2D pictures. An image becomes an atlas entity and an entity for each of its sprites, to which
 * renderers link. The server only carries them; a viewport draws them. */
#ifndef LL_FEATURES_SPRITES_H
#define LL_FEATURES_SPRITES_H

#include "livelink/module.h"

enum { LL_MASK_NONE, LL_MASK_VISIBLE_INSIDE, LL_MASK_VISIBLE_OUTSIDE };
enum { LL_FILTER_LINEAR, LL_FILTER_NEAREST };

/* What `SpriteRenderer` and `RenderSprite` have in common. */
typedef struct ll_sprite_style {
    ll_color color;
    int32_t mask_interaction;
    int16_t sorting_layer, sorting_order;
    bool flip_x, flip_y;
} ll_sprite_style;

typedef struct ll_sprite_renderer {
    const ll_string *sprite;
    ll_sprite_style style;
} ll_sprite_renderer;

typedef struct ll_render_sprite {
    ll_guid sprite;
    ll_sprite_style style;
} ll_render_sprite;

typedef struct ll_sprite {
    ll_guid atlas;
    uint32_t index;
} ll_sprite;

/* A convex outline, anticlockwise. */
typedef struct ll_sprite_mesh {
    const ll_string *name;
    ll_list vertices, uvs; /* Of ll_vec2. */
} ll_sprite_mesh;

typedef struct ll_sprite_atlas {
    const ll_string *texture;
    int32_t filter;
    ll_list meshes; /* Of ll_sprite_mesh. */
} ll_sprite_atlas;

void ll_sprites_module(ll_module *module);

#endif
