/* Gravity makes endless rain: wait, fall, and start again from the top. */
#include "world/features/motion/motion.h"
#include "world/features/transform/transform.h"

enum { GRAVITY, TRANSLATION };
enum { DELAY_SALT = 0x67726176 }; /* Keeps its random numbers apart from other systems'. */

static const float ACCELERATION = 9.81F;
static const float FLOOR_Y = -20;
static const float TOP_Y = 20;
static const float DELAY_SECONDS_MAX = 5;

static const ll_field_desc gravity_fields[] = {
    {LL_FIELD(ll_gravity, mass, LL_F32), .initial = "1", .min = "0",
     .description = "Multiplies the acceleration of 9.81 metres a second squared."},
    {LL_FIELD(ll_gravity, delay, LL_F32), .min = "0",
     .description = "Seconds left before it falls."},
    {LL_FIELD(ll_gravity, velocity, LL_F32), .description = "Metres a second, upwards."},
    {0},
};

static bool waits(const ll_gravity *body) {
    return body->delay > 0;
}

static bool moves(const ll_gravity *body, const ll_translation *translation) {
    return !waits(body) &&
           (body->mass != 0 || body->velocity != 0 || translation->value.y < FLOOR_Y);
}

/* Less than half a tick is nothing, so that rounding never adds a tick to the wait. */
static void count_down(ll_gravity *body, float dt) {
    float left = body->delay - dt;
    body->delay = left < dt / 2 ? 0 : left;
}

static void fall(const ll_tick *tick, ll_guid guid, ll_gravity *body, float *y) {
    body->velocity -= ACCELERATION * body->mass * tick->dt;
    *y += body->velocity * tick->dt;
    if (*y >= FLOOR_Y) return;
    *y = TOP_Y;
    body->velocity = 0;
    body->delay = DELAY_SECONDS_MAX * ll_random(tick, guid, DELAY_SALT);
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
        } else if (moves(&bodies[row], &translations[row])) {
            if (!changed) changed = ll_view_write(view, GRAVITY);
            if (!moved) moved = ll_view_write(view, TRANSLATION);
            fall(tick, guids[row], &changed[row], &moved[row].value.y);
        }
    }
}

void ll__gravity_module(ll_module *module) {
    ll_module_add_type(
        module, &(ll_type_desc){.name = "Gravity",
                                .size = sizeof(ll_gravity),
                                .fields = gravity_fields,
                                .description =
                                    "Falls after a delay; below y = -20, starts again at y = 20."});
    ll_module_add_system(module, &(ll_system_desc){.name = "Gravity",
                                                   .query = {.all = {"Gravity", "Translation"}},
                                                   .each = gravity_chunk,
                                                   .parallel = true});
}
