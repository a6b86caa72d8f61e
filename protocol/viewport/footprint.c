#include "protocol/viewport/footprint.h"

#include <math.h>
#include <string.h>

#include "world/base/hash.h"
#include "world/features/lod/lod.h"
#include "world/features/render/render.h"

/* An overlay is left out while it is still this many times as large as the least mesh. */
static const float OVERLAY_SIZE_RATIO = 16;

/* They only say how something else is drawn. */
static const char *const ADJECTIVES[] = {"RenderGlow", "PooledLight", "LitLight", "ToolCamera"};

static ll_type_id id_of(const ll_schema *schema, const char *name) {
    const ll_type *type = ll_schema_find(schema, name);
    return type ? type->id : 0;
}

static bool is_adjective(const char *name) {
    for (size_t i = 0; i < LL_COUNT(ADJECTIVES); i++)
        if (strcmp(name, ADJECTIVES[i]) == 0) return true;
    return false;
}

void ll__footprint_bind(ll_footprint_rules *rules, const ll_styler *styler,
                        const ll_registry *registry) {
    const ll_schema *schema = registry->schema;
    rules->mesh = rules->merged = rules->light = 0;
    rules->pooled = id_of(schema, "PooledLight");
    rules->lit = id_of(schema, "LitLight");
    rules->lod_hidden = id_of(schema, "LodHidden");
    rules->hlod_member = id_of(schema, "HlodMember");
    rules->others.count = 0;
    LL_VEC_EACH (const char *, name, &styler->types) {
        ll_type_id type = id_of(schema, *name);
        if (strcmp(*name, "RenderMesh") == 0) {
            rules->mesh = type;
        } else if (strcmp(*name, "MergedMesh") == 0) {
            rules->merged = type;
        } else if (strcmp(*name, "Light") == 0) {
            rules->light = type;
        } else if (!is_adjective(*name)) {
            ll_vec_push(&rules->others, (ll_sized_type){type, 0});
        }
    }
    LL_VEC_EACH (const ll_overlay_desc, overlay, &registry->overlays)
        if (ll__styler_wants_overlay(styler, overlay))
            ll_vec_push(&rules->others,
                        (ll_sized_type){id_of(schema, overlay->type), overlay->radius});
}

bool ll__footprint_measure_model(ll_footprint_rules *rules, const char *mesh, float extent) {
    uint32_t bits;
    memcpy(&bits, &extent, sizeof bits);
    uint64_t key = ll_hash_text(mesh);
    const ll_map_entry *known = ll_map_find(&rules->extents, key);
    if (known ? known->number == bits : rules->extents.count == LL_MODELS_MAX) return false;
    ll_map_insert(&rules->extents, key)->number = bits;
    return true;
}

void ll__footprint_free(ll_footprint_rules *rules) {
    ll_vec_free(&rules->others);
    ll_map_free(&rules->extents);
}

static void size_mesh(const ll_footprint_rules *rules, const char *mesh, ll_footprint *footprint) {
    if (!strchr(mesh, '.')) {
        footprint->extent = strcmp(mesh, "capsule") == 0 ? 1 : 0.5F;
        return;
    }
    const ll_map_entry *known = ll_map_find(&rules->extents, ll_hash_text(mesh));
    uint32_t bits = known ? (uint32_t)known->number : 0;
    memcpy(&footprint->extent, &bits, sizeof bits);
    if (!(footprint->extent > 0)) footprint->extent = INFINITY;
}

static const void *get(const ll_world *world, ll_entity entity, ll_type_id type) {
    return type ? ll_entity_get(world, entity, type) : NULL;
}

ll_footprint ll__footprint_of(const ll_footprint_rules *rules, const ll_world *world,
                              ll_entity entity) {
    ll_footprint footprint = {0};
    const ll_type_id *types = NULL;
    uint32_t count = ll_entity_types(world, entity, &types);
    bool light = false, pooled = false, lit = false;
    for (const ll_type_id *type = types; type < types + count; type++) {
        light |= *type == rules->light;
        pooled |= *type == rules->pooled;
        lit |= *type == rules->lit;
        footprint.merged |= *type == rules->merged;
        footprint.mesh_hidden |= *type == rules->lod_hidden;
        footprint.in_hlod |= *type == rules->hlod_member;
        LL_VEC_EACH (const ll_sized_type, other, &rules->others) {
            if (other->type != *type) continue;
            footprint.everywhere |= !(other->radius > 0);
            footprint.overlay_radius = fmaxf(footprint.overlay_radius, other->radius);
        }
    }
    footprint.everywhere |= light && (lit || !pooled);
    footprint.in_hlod &= !footprint.mesh_hidden;
    if (footprint.in_hlod)
        footprint.mesh_hidden = !ll_hlod_shows(world, get(world, entity, rules->hlod_member));
    const ll_render_mesh *mesh = get(world, entity, rules->mesh);
    if (mesh) size_mesh(rules, ll_string_text(mesh->mesh), &footprint);
    return footprint;
}

static float squared(const float v[3]) {
    return v[0] * v[0] + v[1] * v[1] + v[2] * v[2];
}

/* Of a box's longest diagonal, by its three half edges. Their products count only under shear. */
static float half_diagonal(const float *m, ll_vec3 half) {
    const float *x = m, *y = m + 4, *z = m + 8;
    float xy = x[0] * y[0] + x[1] * y[1] + x[2] * y[2],
          yz = y[0] * z[0] + y[1] * z[1] + y[2] * z[2];
    float zx = z[0] * x[0] + z[1] * x[1] + z[2] * x[2];
    return sqrtf(squared(x) * half.x * half.x + squared(y) * half.y * half.y +
                 squared(z) * half.z * half.z +
                 2 * (fabsf(xy * half.x * half.y) + fabsf(yz * half.y * half.z) +
                      fabsf(zx * half.z * half.x)));
}

static ll_ball around_merged(const ll_merged_mesh *merged, const float *m) {
    ll_vec3 low = merged->min, high = merged->max;
    ll_vec3 half = {(high.x - low.x) / 2, (high.y - low.y) / 2, (high.z - low.z) / 2};
    ll_vec3 mid = {low.x + half.x, low.y + half.y, low.z + half.z};
    return (ll_ball){.center = {m[12] + m[0] * mid.x + m[4] * mid.y + m[8] * mid.z,
                                m[13] + m[1] * mid.x + m[5] * mid.y + m[9] * mid.z,
                                m[14] + m[2] * mid.x + m[6] * mid.y + m[10] * mid.z},
                     .radius = half_diagonal(m, half)};
}

ll_ball ll__footprint_ball(const ll_footprint_rules *rules, const ll_footprint *footprint,
                           const ll_world *world, ll_entity entity, const ll_mat4 *matrix) {
    const float *m = matrix->m;
    ll_ball ball = {.center = {m[12], m[13], m[14]}};
    if (!footprint->mesh_hidden) {
        float half = footprint->extent;
        ball.radius = isinf(half) ? half : half_diagonal(m, (ll_vec3){half, half, half});
    }
    ball.size = ball.radius;
    if (footprint->overlay_radius > 0) {
        ball.radius = fmaxf(ball.radius, footprint->overlay_radius);
        ball.size = fmaxf(ball.size, footprint->overlay_radius / OVERLAY_SIZE_RATIO);
    }
    if (!footprint->merged || footprint->mesh_hidden) return ball;

    ll_ball merged = around_merged(get(world, entity, rules->merged), m);
    float apart[3] = {merged.center.x - m[12], merged.center.y - m[13], merged.center.z - m[14]};
    if (ball.radius > 0) merged.radius = fmaxf(merged.radius, sqrtf(squared(apart)) + ball.radius);
    merged.size = merged.radius;
    return merged;
}
