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

/* The rows, with another middle field. */
LL__WIDE static inline triples with_middle(triples rows, __m256 field) {
    return (triples){_mm256_blend_ps(rows.a, field, LANES_147),
                     _mm256_blend_ps(rows.b, field, LANES_25),
                     _mm256_blend_ps(rows.c, field, LANES_036)};
}

LL__WIDE static inline __m256 lane_up(__m256 value) {
    return _mm256_permutevar8x32_ps(value, _mm256_setr_epi32(7, 0, 1, 2, 3, 4, 5, 6));
}

LL__WIDE static inline __m256 lane_down(__m256 value) {
    return _mm256_permutevar8x32_ps(value, _mm256_setr_epi32(1, 2, 3, 4, 5, 6, 7, 0));
}

/* Eight rows, with their fields in the order of ROW_IN_LANE. */
typedef struct eight {
    triples body, places; /* By field, and as they lie. */
    __m256 mass, delay, velocity, y;
    __m256 waiting, moving;
} eight;

LL__WIDE static inline eight load_eight(const ll_gravity *bodies, const ll_translation *places,
                                        __m256 floor) {
    const __m256 zero = _mm256_setzero_ps();
    eight it = {regroup(load(bodies)), .places = load(places)};
    it.mass = lane_up(it.body.a);
    it.delay = it.body.b;
    it.velocity = lane_down(it.body.c);
    it.y = regroup(it.places).b;
    it.waiting = _mm256_cmp_ps(it.delay, zero, _CMP_GT_OQ);
    __m256 restless = _mm256_cmp_ps(_mm256_or_ps(it.mass, it.velocity), zero, _CMP_NEQ_UQ);
    __m256 below = _mm256_cmp_ps(it.y, floor, _CMP_LT_OQ);
    it.moving = _mm256_andnot_ps(it.waiting, _mm256_or_ps(restless, below));
    return it;
}

LL__WIDE static void take_wide_columns(chunk *rows, size_t count, float floor) {
    int waiting = 0, moving = 0;
    for (size_t first = 0; first < count && !moving; first += LL__LANES) {
        eight it =
            load_eight(&rows->bodies[first], &rows->translations[first], _mm256_set1_ps(floor));
        waiting |= _mm256_movemask_ps(it.waiting);
        moving = _mm256_movemask_ps(it.moving);
    }
    if (waiting || moving) take_columns(rows, moving);
}

/* Some of eight rows, which have passed the floor. */
typedef struct fallen {
    uint32_t first, lanes;
} fallen;

enum { RUN_ROWS_MAX = 32 * LL__LANES };

/* It calls nothing, so all stays in registers. Returns the end of the list. */
LL__WIDE static fallen *move_eights(chunk rows, size_t first, size_t end, fallen *list) {
    const ll_gravity_settings *settings = rows.tick->settings;
    const __m256 dt = _mm256_set1_ps(rows.tick->dt), half_dt = dt / 2;
    const __m256 floor = _mm256_set1_ps(settings->floor);
    const __m256 acceleration = _mm256_set1_ps(settings->acceleration);
    for (; first < end; first += LL__LANES) {
        eight it = load_eight(&rows.bodies[first], &rows.translations[first], floor);
        __m256 left = it.delay - dt;
        left = _mm256_andnot_ps(_mm256_cmp_ps(left, half_dt, _CMP_LT_OQ), left);
        it.body.b = _mm256_blendv_ps(it.delay, left, it.waiting);
        __m256 velocity = it.velocity - acceleration * it.mass * dt;
        it.body.c = lane_up(_mm256_blendv_ps(it.velocity, velocity, it.moving));
        store(&rows.changed[first], regroup(it.body));
        if (!rows.moved) continue;

        __m256 y = it.y + velocity * dt;
        store(&rows.moved[first], with_middle(it.places, _mm256_blendv_ps(it.y, y, it.moving)));
        __m256 below = _mm256_and_ps(it.moving, _mm256_cmp_ps(y, floor, _CMP_NGE_UQ));
        *list = (fallen){(uint32_t)first, (uint32_t)_mm256_movemask_ps(below)};
        list += list->lanes != 0;
    }
    return list;
}

static void start_fallen_again(const chunk *rows, fallen some) {
    for (; some.lanes; some.lanes &= some.lanes - 1) {
        uint32_t row = some.first + ROW_IN_LANE[__builtin_ctz(some.lanes)];
        start_again(rows->tick, ll_view_guids(rows->view)[row], &rows->changed[row],
                    &rows->moved[row].value.y);
    }
}

/* As plain_rows, for as many whole eights as there are. Returns how many rows that is. */
static uint32_t wide_rows(chunk *rows, uint32_t count) {
    count -= count % LL__LANES;
    take_wide_columns(rows, count, ((const ll_gravity_settings *)rows->tick->settings)->floor);
    for (uint32_t first = 0; rows->changed && first < count; first += RUN_ROWS_MAX) {
        fallen list[RUN_ROWS_MAX / LL__LANES];
        uint32_t end = count - first < RUN_ROWS_MAX ? count : first + RUN_ROWS_MAX;
        for (const fallen *each = list, *last = move_eights(*rows, first, end, list); each < last;
             each++)
            start_fallen_again(rows, *each);
    }
    return count;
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
