/* Gravity makes endless rain: wait, fall, and start again from the top. */
#include "world/features/motion/motion.h"
#include "world/features/transform/transform.h"
#include "world/features/wide/wide.h"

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
typedef struct chunk {
    const ll_tick *tick;
    ll_view *view;
    const ll_gravity *bodies;
    const ll_translation *translations;
    ll_gravity *changed;
    ll_translation *moved;
} chunk;

static void take_columns(chunk *rows, bool moving) {
    if (!rows->changed) rows->changed = ll_view_write(rows->view, GRAVITY);
    if (moving && !rows->moved) rows->moved = ll_view_write(rows->view, TRANSLATION);
}

static void plain_rows(chunk *rows, uint32_t first, uint32_t end) {
    const ll_guid *guids = ll_view_guids(rows->view);
    for (uint32_t row = first; row < end; row++) {
        if (waits(&rows->bodies[row])) {
            take_columns(rows, false);
            count_down(&rows->changed[row], rows->tick->dt);
        } else if (moves(rows->tick->settings, &rows->bodies[row], &rows->translations[row])) {
            take_columns(rows, true);
            fall(rows->tick, guids[row], &rows->changed[row], &rows->moved[row].value.y);
        }
    }
}

#ifdef LL__WIDE

/* Eight rows of three floats fill three vectors, in which no two rows have the same field in the
 * same lane. So blending alone gathers a field, with its rows in the order of ROW_IN_LANE; the
 * first and the last field come out one lane to either side of that. */
enum { LANES_036 = 0x49, LANES_147 = 0x92, LANES_25 = 0x24 };
static const uint8_t ROW_IN_LANE[LL__LANES] = {5, 0, 3, 6, 1, 4, 7, 2};

typedef struct triples {
    __m256 a, b, c;
} triples;

LL__WIDE static inline triples load(const void *rows) {
    const float *at = rows;
    return (triples){_mm256_loadu_ps(at), _mm256_loadu_ps(at + 8), _mm256_loadu_ps(at + 16)};
}

LL__WIDE static inline void store(void *rows, triples value) {
    float *at = rows;
    _mm256_storeu_ps(at, value.a);
    _mm256_storeu_ps(at + 8, value.b);
    _mm256_storeu_ps(at + 16, value.c);
}

/* From rows to fields, and back. */
LL__WIDE static inline triples regroup(triples in) {
    return (triples){_mm256_blend_ps(_mm256_blend_ps(in.a, in.b, LANES_147), in.c, LANES_25),
                     _mm256_blend_ps(_mm256_blend_ps(in.a, in.b, LANES_25), in.c, LANES_036),
                     _mm256_blend_ps(_mm256_blend_ps(in.a, in.b, LANES_036), in.c, LANES_147)};
}

LL__WIDE static inline __m256 lane_up(__m256 value) {
    return _mm256_permutevar8x32_ps(value, _mm256_setr_epi32(7, 0, 1, 2, 3, 4, 5, 6));
}

LL__WIDE static inline __m256 lane_down(__m256 value) {
    return _mm256_permutevar8x32_ps(value, _mm256_setr_epi32(1, 2, 3, 4, 5, 6, 7, 0));
}

/* As plain_rows, for as many whole eights as there are. Returns how many rows that is. */
LL__WIDE static uint32_t wide_rows(chunk *rows, uint32_t count) {
    const ll_gravity_settings *settings = rows->tick->settings;
    const __m256 zero = _mm256_setzero_ps(), dt = _mm256_set1_ps(rows->tick->dt);
    const __m256 floor = _mm256_set1_ps(settings->floor), half_dt = dt / 2;
    const __m256 acceleration = _mm256_set1_ps(settings->acceleration);
    uint32_t first = 0;
    for (; first + LL__LANES <= count; first += LL__LANES) {
        triples body = regroup(load(&rows->bodies[first]));
        triples place = regroup(load(&rows->translations[first]));
        __m256 mass = lane_up(body.a), delay = body.b, velocity = lane_down(body.c), y = place.b;
        __m256 waiting = _mm256_cmp_ps(delay, zero, _CMP_GT_OQ);
        __m256 restless = _mm256_or_ps(_mm256_cmp_ps(mass, zero, _CMP_NEQ_UQ),
                                       _mm256_cmp_ps(velocity, zero, _CMP_NEQ_UQ));
        __m256 moving =
            _mm256_andnot_ps(waiting, _mm256_or_ps(restless, _mm256_cmp_ps(y, floor, _CMP_LT_OQ)));
        if (!_mm256_movemask_ps(_mm256_or_ps(waiting, moving))) continue;
        if (!rows->moved) take_columns(rows, _mm256_movemask_ps(moving));

        __m256 left = delay - dt;
        left = _mm256_andnot_ps(_mm256_cmp_ps(left, half_dt, _CMP_LT_OQ), left);
        body.b = _mm256_blendv_ps(delay, left, waiting);
        velocity = _mm256_blendv_ps(velocity, velocity - acceleration * mass * dt, moving);
        body.c = lane_up(velocity);
        store(&rows->changed[first], regroup(body));
        if (!rows->moved) continue;

        place.b = _mm256_blendv_ps(y, y + velocity * dt, moving);
        store(&rows->moved[first], regroup(place));
        __m256 below = _mm256_and_ps(moving, _mm256_cmp_ps(place.b, floor, _CMP_NGE_UQ));
        for (int lanes = _mm256_movemask_ps(below); lanes; lanes &= lanes - 1) {
            uint32_t row = first + ROW_IN_LANE[__builtin_ctz((unsigned)lanes)];
            start_again(rows->tick, ll_view_guids(rows->view)[row], &rows->changed[row],
                        &rows->moved[row].value.y);
        }
    }
    return first;
}

#endif

static void gravity_chunk(const ll_tick *tick, ll_view *view) {
    chunk rows = {tick, view, ll_view_read(view, GRAVITY),
                  .translations = ll_view_read(view, TRANSLATION)};
    uint32_t done = 0;
#ifdef LL__WIDE
    if (*(const bool *)tick->state) done = wide_rows(&rows, ll_view_count(view));
#endif
    plain_rows(&rows, done, ll_view_count(view));
}

static void *choose_path(ll_world *world, ll_error *error) {
    (void)world, (void)error;
    bool *wide = ll_alloc(sizeof *wide);
    *wide = ll__wide_usable();
    return wide;
}

static const ll_system_desc gravity_system = {
    .name = "Gravity",
    .description = "Makes bodies fall, and start again from the top.",
    .settings = "GravitySettings",
    .query = {.all = {"Gravity", "Translation"}},
    .each = gravity_chunk,
    .parallel = true,
    .create = choose_path,
    .destroy = ll_free,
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
                        .flags = LL_TYPE_MOVES,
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
