/* Gravity makes endless rain: wait, fall, and start again from the top. */
#include "world/features/motion/motion.h"
#include "world/features/transform/transform.h"

enum { GRAVITY, TRANSLATION };
enum { DELAY_SALT = 0x67726176 }; /* Keeps its random numbers apart from other systems'. */

static const ll_field_desc settings_fields[] = {
    {LL_FIELD(ll_gravity_settings, acceleration, LL_F32), .initial = "9.81", .min = "-1000000",
     .max = "1000000", .description = "Metres a second squared, downwards."},
    {LL_FIELD(ll_gravity_settings, floor, LL_F32), .initial = "-20",
     .description = "The y below which a body starts again."},
    {LL_FIELD(ll_gravity_settings, top, LL_F32), .initial = "20",
     .description = "The y at which it starts again."},
    {LL_NAMED_FIELD("maxDelay", ll_gravity_settings, max_delay, LL_F32), .initial = "5", .min = "0",
     .description = "Seconds that it may wait there."},
    {0},
};

static const ll_field_desc gravity_fields[] = {
    {LL_FIELD(ll_gravity, mass, LL_F32), .initial = "1", .min = "0",
     .description = "Multiplies the acceleration in GravitySettings."},
    {LL_FIELD(ll_gravity, delay, LL_F32), .min = "0",
     .description = "Seconds left before it falls."},
    {LL_FIELD(ll_gravity, velocity, LL_F32), .description = "Metres a second, upwards."},
    {0},
};

static bool waits(const ll_gravity *body) {
    return body->delay > 0;
}

static bool moves(const ll_gravity_settings *settings, const ll_gravity *body,
                  const ll_translation *translation) {
    return !waits(body) &&
           (body->mass != 0 || body->velocity != 0 || translation->value.y < settings->floor);
}

/* Less than half a tick is nothing, so that rounding never adds a tick to the wait. */
static void count_down(ll_gravity *body, float dt) {
    float left = body->delay - dt;
    body->delay = left < dt / 2 ? 0 : left;
}

static void start_again(const ll_tick *tick, ll_guid guid, ll_gravity *body, float *y) {
    const ll_gravity_settings *settings = tick->settings;
    *y = settings->top;
    body->velocity = 0;
    body->delay = settings->max_delay * ll_random(tick, guid, DELAY_SALT);
}

static void fall(const ll_tick *tick, ll_guid guid, ll_gravity *body, float *y) {
    const ll_gravity_settings *settings = tick->settings;
    body->velocity -= settings->acceleration * body->mass * tick->dt;
    *y += body->velocity * tick->dt;
    if (!(*y >= settings->floor)) start_again(tick, guid, body, y);
}

/* A column is taken for writing only once a row needs it, since that marks it changed. */
static void gravity_chunk(const ll_tick *tick, ll_view *view) {
    const ll_gravity *bodies = ll_view_read(view, GRAVITY);
    const ll_translation *translations = ll_view_read(view, TRANSLATION);
    const ll_guid *guids = ll_view_guids(view);
    ll_gravity *changed = NULL;
    ll_translation *moved = NULL;
    for (uint32_t row = 0, count = ll_view_count(view); row < count; row++) {
        if (waits(&bodies[row])) {
            if (!changed) changed = ll_view_write(view, GRAVITY);
            count_down(&changed[row], tick->dt);
        } else if (moves(tick->settings, &bodies[row], &translations[row])) {
            if (!changed) changed = ll_view_write(view, GRAVITY);
            if (!moved) moved = ll_view_write(view, TRANSLATION);
            fall(tick, guids[row], &changed[row], &moved[row].value.y);
        }
    }
}

static const ll_system_desc gravity_system = {
    .name = "Gravity",
    .description = "Makes bodies fall, and start again from the top.",
    .settings = "GravitySettings",
    .query = {.all = {"Gravity", "Translation"}},
    .each = gravity_chunk,
    .parallel = true,
};

static void restart_chunk(ll_view *view, void *tick) {
    ll_gravity *bodies = ll_view_write(view, GRAVITY);
    ll_translation *translations = ll_view_write(view, TRANSLATION);
    for (uint32_t row = 0; row < ll_view_count(view); row++)
        start_again(tick, ll_view_guids(view)[row], &bodies[row], &translations[row].value.y);
}

static bool restart(const ll_tick *tick, const void *params, void *result, ll_error *error) {
    (void)params, (void)result;
    ll_query *bodies = ll_query_create(tick->world, &gravity_system.query, error);
    if (!bodies) return false;
    ll_query_each(bodies, restart_chunk, (void *)tick);
    ll_query_destroy(bodies);
    return true;
}

void ll__gravity_module(ll_module *module) {
    ll_module_add_type(
        module,
        &(ll_type_desc){.name = "Gravity",
                        .size = sizeof(ll_gravity),
                        .fields = gravity_fields,
                        .description = "Falls after a delay; below the floor, starts again."});
    ll_module_add_type(module, &(ll_type_desc){.name = "GravitySettings",
                                               .size = sizeof(ll_gravity_settings),
                                               .fields = settings_fields,
                                               .description = "How all that has Gravity falls."});
    ll_module_add_system(module, &gravity_system);
    ll_module_add_method(module,
                         &(ll_method_desc){.name = "Gravity.restart",
                                           .description = "Sends every body back to the top.",
                                           .system = "Gravity",
                                           .run = restart});
}
