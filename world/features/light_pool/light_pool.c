/* Handing out the pool's slots, and fading. All of its state is in `LitLight`. */
#include "world/features/light_pool/light_pool.h"

#include "world/features/light_pool/nearest.h"

static const ll_field_desc lit_fields[] = {
    {LL_FIELD(ll_lit_light, slot, LL_U32), .description = "Which of the real lights it has."},
    {LL_FIELD(ll_lit_light, brightness, LL_F32),
     .description = "From 0 to 1; multiplies the light's intensity."},
    {0},
};

static const ll_field_desc settings_fields[] = {
    {LL_FIELD(ll_light_pool_settings, lights, LL_U32), .initial = "128", .max = "1024",
     .description = "How many can shine at once."},
    {LL_FIELD(ll_light_pool_settings, fade, LL_F32), .initial = "0.5", .min = "0",
     .description = "Seconds to fade in, and out."},
    {LL_FIELD(ll_light_pool_settings, radius, LL_F32), .initial = "20", .min = "0",
     .description = "Metres outside the view within which a light without a range still counts."},
    {0},
};

static const ll_type_desc types[] = {
    {"PooledLight", .description = "Its Light shines only while the pool has a slot for it."},
    {"LitLight", sizeof(ll_lit_light), lit_fields, .flags = LL_TYPE_RUNTIME_ONLY | LL_TYPE_DERIVED,
     .description = "A pooled light that shines."},
    {"LightPoolSettings", sizeof(ll_light_pool_settings), settings_fields,
     .description = "How pooled lights share the real ones."},
};

typedef struct light_pool {
    ll_roster lights;
    ll_query *viewers, *lit;
    ll_type_id lit_type;
    ll__pick picks[LL_POOL_LIGHTS_MAX];
} light_pool;

/* One run. */
typedef struct turn {
    light_pool *pool;
    ll_world *world;
    uint32_t slot_count, pick_count;
    float step; /* Of brightness. */
    ll_tally picked;
    bool taken[LL_POOL_LIGHTS_MAX];
} turn;

/* Less than half a step is nothing, so that rounding never adds a tick to the fade. */
static float faded(float brightness, float step, bool up) {
    if (up) return brightness + step > 1 - step / 2 ? 1 : brightness + step;
    return brightness - step < step / 2 ? 0 : brightness - step;
}

static void fade(turn *turn, ll_entity entity) {
    const light_pool *pool = turn->pool;
    ll_lit_light lit = *(const ll_lit_light *)ll_entity_get(turn->world, entity, pool->lit_type);
    float brightness = faded(lit.brightness, turn->step, ll_tally_get(&turn->picked, entity.index));
    /* A copy of a lit light comes with a slot that is taken. */
    if (!(brightness > 0) || lit.slot >= turn->slot_count || turn->taken[lit.slot] ||
        !ll_query_matches(pool->lights.query, entity)) {
        ll_entity_remove(turn->world, entity, pool->lit_type);
        return;
    }
    turn->taken[lit.slot] = true;
    if (brightness != lit.brightness)
        ll_entity_set(turn->world, entity, pool->lit_type, &(ll_lit_light){lit.slot, brightness});
}

/* The nearest first; the rest wait for others to fade out. */
static void hand_out_slots(const turn *turn) {
    const light_pool *pool = turn->pool;
    uint32_t slot = 0;
    for (uint32_t i = 0; i < turn->pick_count; i++) {
        if (ll_entity_has(turn->world, pool->picks[i].entity, pool->lit_type)) continue;
        while (slot < turn->slot_count && turn->taken[slot])
            slot++;
        if (slot == turn->slot_count) return;
        ll_entity_set(turn->world, pool->picks[i].entity, pool->lit_type,
                      &(ll_lit_light){slot++, faded(0, turn->step, true)});
    }
}

static void run(const ll_tick *tick) {
    /* Before the game starts there is no time to fade in, so edits show at once. */
    bool at_rest = tick->number == 0;
    if (tick->dt == 0 && !at_rest) return;
    light_pool *pool = tick->state;
    ll_roster_update(&pool->lights);
    if (!pool->lights.records.count && !ll_query_count(pool->lit)) return;

    const ll_light_pool_settings *settings = tick->settings;
    turn turn = {pool, tick->world,
                 settings->lights < LL_POOL_LIGHTS_MAX ? settings->lights : LL_POOL_LIGHTS_MAX,
                 .step = at_rest || !(settings->fade > tick->dt) ? 1 : tick->dt / settings->fade};
    ll_viewpoint view;
    if (ll_viewpoint_find(pool->viewers, &view))
        turn.pick_count =
            ll__lights_pick(&pool->lights, &view, settings->radius, pool->picks, turn.slot_count);
    for (uint32_t i = 0; i < turn.pick_count; i++)
        ll_tally_set(&turn.picked, pool->picks[i].entity.index, 1);

    ll_list lit = {0};
    ll_list_matches(pool->lit, &lit);
    for (uint32_t i = 0; i < lit.count; i++)
        fade(&turn, ((ll_entity *)lit.items)[i]);
    hand_out_slots(&turn);
    ll_roster_pass_over(&pool->lights);
    ll_list_free(&lit);
    ll_tally_free(&turn.picked);
}

static void destroy(void *state) {
    light_pool *pool = state;
    ll_roster_free(&pool->lights);
    ll_query_destroy(pool->viewers);
    ll_query_destroy(pool->lit);
    ll_free(pool);
}

static void *create(ll_world *world, ll_error *error) {
    static const ll_query_desc lit = {.all = {"LitLight"}, .include_disabled = true};
    light_pool *pool = ll_alloc(sizeof *pool);
    pool->viewers = ll_viewers_query(world, error);
    pool->lit = ll_query_create(world, &lit, error);
    pool->lit_type = ll_world_type(world, "LitLight");
    if (ll__lights_init(&pool->lights, world, error) && pool->viewers) return pool;
    destroy(pool);
    return NULL;
}

static void draw_lit(ll_pen *pen, const void *value) {
    const ll_lit_light *lit = value;
    ll_pen_space(pen, LL_PEN_UNSCALED);
    ll_pen_color(pen, (ll_color){1, 0.9F, 0.4F, 1});
    ll_pen_sphere(pen, (ll_vec3){0}, lit->brightness);
}

void ll_light_pool_module(ll_module *module) {
    for (size_t i = 0; i < sizeof types / sizeof *types; i++)
        ll_module_add_type(module, &types[i]);
    ll_module_add_system(
        module, &(ll_system_desc){.name = "LightPool",
                                  .description = "Lights the nearest pooled lights in view.",
                                  .group = LL_GROUP_DERIVE,
                                  .after = {"LocalToWorld"},
                                  .settings = "LightPoolSettings",
                                  .run = run,
                                  .create = create,
                                  .destroy = destroy});
    ll_module_add_overlay(
        module, &(ll_overlay_desc){.title = "Lit lights", .type = "LitLight", .draw = draw_lit});
}
