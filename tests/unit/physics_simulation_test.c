/* 2D bodies in motion: against the laws that they should keep, through edits and snapshots, and
 * with values that nobody should send. */
#include <stdlib.h>

#include "tests/unit/support/random.h"
#include "tests/unit/support/studio.h"
#include "world/ecs/snapshot.h"
#include "world/features/physics2d/shapes.h"
#include "world/features/transform/transform.h"

#define AT(x, y) "'Transform': {'position': [" #x ", " #y ", 0]}, "
#define OBJECT(id, components) "{'id': '" id "', 'components': {" components "}},"
#define FLOOR \
    "{'id': 'floor', 'components': {'BoxCollider2D': {'size': [40, 2], 'offset': [0, -1]}}}"

static const float *matrix_of(const studio *s, const char *guid) {
    return ((const ll_local_to_world *)studio_value(s, guid, "LocalToWorld"))->value.m;
}

static ll_physics_velocity velocity_of(const studio *s, const char *guid) {
    return *(const ll_physics_velocity *)studio_value(s, guid, "PhysicsVelocity");
}

#define assert_at(s, guid, x, y, within)                       \
    do {                                                       \
        assert_float_equal(matrix_of(s, guid)[12], x, within); \
        assert_float_equal(matrix_of(s, guid)[13], y, within); \
    } while (0)

static void bodies_fall_by_their_settings(void **state) {
    studio *s = *state;
    studio_open(
        s,
        OBJECT("free", "'Rigidbody2D': {'mass': 9}") OBJECT(
            "light",
            "'Rigidbody2D': {'gravityScale': -0.5}") OBJECT("slow", "'Rigidbody2D': {'linearDrag': "
                                                                    "20, 'angularDrag': 60, "
                                                                    "'angularVelocity': 900}")
            OBJECT(
                "driven",
                "'Rigidbody2D': {'bodyType': 'kinematic', 'velocity': [2, 0], 'angularVelocity': "
                "90}") "{'id': 's', 'components': {'Physics2DSettings': {'gravity': [0, -10]}}}");
    game_tick(s, 60);
    assert_at(s, "free", 0, -10.0 * 61 / 120, 1e-3);
    assert_float_equal(velocity_of(s, "light").linear.y, 5, 1e-3);
    assert_float_equal(velocity_of(s, "slow").linear.y, -0.5, 1e-3);
    assert_float_equal(velocity_of(s, "slow").angular, 0, 1e-3);
    assert_at(s, "driven", 2, 0, 1e-4);
    assert_float_equal(matrix_of(s, "driven")[1], 1, 1e-4);
}

static void shapes_rest_slide_and_bounce(void **state) {
    studio *s = *state;
    studio_open(
        s,
        OBJECT("box", AT(-8, 2) "'Rigidbody2D': {}, 'BoxCollider2D': {'edgeRadius': 0.25}")
            OBJECT("top", AT(-8, 4) "'Rigidbody2D': {}, 'BoxCollider2D': {}") OBJECT(
                "pill",
                AT(-5, 2) "'Rigidbody2D': {}, 'CapsuleCollider2D': {'size': [2, 0.6], 'direction': "
                          "'horizontal'}") OBJECT("shelf", AT(-2, 3) "'EdgeCollider2D': {}")
                OBJECT("ball", AT(-2, 5) "'Rigidbody2D': {}, 'CircleCollider2D': {}") OBJECT(
                    "rubber", AT(0, 5.4) "'Rigidbody2D': {}, 'CircleCollider2D': {'material': "
                                         "{'custom': true, 'bounciness': 0.5}}")
                    OBJECT("sled",
                           AT(2, 0.5) "'Rigidbody2D': {'velocity': [4, 0]}, 'BoxCollider2D': {}")
                        FLOOR);
    game_tick(s, 61);
    assert_float_equal(velocity_of(s, "rubber").linear.y, 9.81 / 2, 0.1);
    game_tick(s, 120);
    assert_at(s, "box", -8, 0.75, 0.02);
    assert_at(s, "top", -8, 2, 0.03);
    assert_at(s, "pill", -5, 0.3, 0.02);
    assert_at(s, "ball", -2, 3.5, 0.02);
    assert_at(s, "sled", 2 + 4 * 4 / (2 * 0.4 * 9.81), 0.5, 0.05);
}

static void a_collision_keeps_momentum_and_twins_come_apart(void **state) {
    studio *s = *state;
    studio_open(
        s,
        OBJECT("a", "'Rigidbody2D': {'mass': 3, 'velocity': [4, 0]}, 'CircleCollider2D': {}")
            OBJECT("b", AT(2, 0) "'Rigidbody2D': {}, 'CircleCollider2D': {}")
                OBJECT("c", AT(0, 9) "'Rigidbody2D': {}, 'BoxCollider2D': {}") OBJECT(
                    "d",
                    AT(0, 9) "'Rigidbody2D': {}, 'BoxCollider2D': {}") "{'id': 's', 'components': "
                                                                       "{'Physics2DSettings': "
                                                                       "{'gravity': [0, 0]}}}");
    game_tick(s, 60);
    assert_float_equal(velocity_of(s, "a").linear.x, 3, 1e-3);
    assert_float_equal(velocity_of(s, "b").linear.x, 3, 1e-3);
    const float *c = matrix_of(s, "c"), *d = matrix_of(s, "d");
    assert_true(hypotf(c[12] - d[12], c[13] - d[13]) > 0.98F);
}

static void a_body_moves_in_the_worlds_space_whatever_its_parent_does(void **state) {
    studio *s = *state;
#define THROWN "'Rigidbody2D': {'velocity': [1, 2], 'angularVelocity': 45, 'angularDrag': 0}"
    studio_open(
        s,
        OBJECT("alone", THROWN) OBJECT(
            "carrier",
            "'Transform': {'scale': [2, -2, 1]}, 'Rigidbody2D': {'bodyType': 'kinematic', "
            "'velocity': [-3, 0], 'angularVelocity': 100}") "{'id': 'child', 'parent': 'carrier', "
                                                            "'components': {" THROWN "}},"
                                                            "{'id': 'fixed', 'parent': 'carrier', "
                                                            "'components': {'Rigidbody2D': "
                                                            "{'bodyType': 'kinematic'}}}");
    game_tick(s, 60);
    const float *alone = matrix_of(s, "alone");
    assert_at(s, "child", alone[12], alone[13], 1e-3);
    assert_float_equal(matrix_of(s, "child")[0], 2 * alone[0], 1e-3);
    assert_float_equal(matrix_of(s, "child")[1], 2 * alone[1], 1e-3);
    assert_at(s, "fixed", -3, 0, 1e-3);
}

static void edits_in_mid_flight_keep_the_motion(void **state) {
    studio *s = *state;
    studio_open(s,
                OBJECT("a", AT(0, 9) "'Rigidbody2D': {'velocity': [1, 0]}, 'CircleCollider2D': {}")
                    FLOOR);
    game_tick(s, 30);
    float falling = velocity_of(s, "a").linear.y, y = matrix_of(s, "a")[13];
    author_set(s, "a", "CircleCollider2D/radius", "2");
    author_set(s, "a", "Rigidbody2D/mass", "50");
    author_set(s, "a", "Transform/position/0", "-5");
    assert_at(s, "a", -5, y, 0);
    game_tick(s, 1);
    assert_float_equal(velocity_of(s, "a").linear.y, falling - 9.81 / 60, 1e-4);
    assert_float_equal(velocity_of(s, "a").linear.x, 1, 0);
    author_set(s, "a", "Rigidbody2D/bodyType", "'kinematic'");
    game_tick(s, 1);
    author_set(s, "a", "Rigidbody2D/bodyType", "'dynamic'");
    author_set(s, "floor", "Transform/position/1", "1");
    game_tick(s, 120);
    assert_float_equal(matrix_of(s, "a")[13], 3, 0.02);
}

/* Appends "enter zone>ball " and the like for each event of some ticks. */
static const char *events_of(studio *s, int ticks) {
    char a[LL_GUID_BYTES_MAX], b[LL_GUID_BYTES_MAX];
    const ll_pool *pool = ll_world_pool(s->world);
    ll_text_truncate(&s->text, 0);
    for (uint32_t count; ticks-- > 0;) {
        game_tick(s, 1);
        const ll_trigger2d *triggers =
            ll_world_events(s->world, ll_world_type(s->world, "Trigger2D"), &count);
        for (uint32_t i = 0; i < count; i++)
            ll_text_printf(&s->text, "%s %s>%s, ", triggers[i].phase ? "exit" : "enter",
                           ll_guid_spell(pool, triggers[i].trigger, a),
                           ll_guid_spell(pool, triggers[i].other, b));
        const ll_contact2d *contacts =
            ll_world_events(s->world, ll_world_type(s->world, "Contact2D"), &count);
        for (const ll_contact2d *it = contacts; it && it < contacts + count; it++) {
            float up = ll_guid_equal(it->a, ll_guid_parse("floor")) ? it->normal.y : -it->normal.y;
            if (it->phase == LL_TOUCH_END)
                ll_text_add(&s->text, "end, ");
            else
                ll_text_printf(&s->text, "begin at %.0f m/s, up %.1f, ", it->speed, up);
        }
    }
    return ll_text_string(&s->text);
}

static void two_bodies_raise_one_event_however_many_parts_touch(void **state) {
    studio *s = *state;
    studio_open(s,
                OBJECT("cart", AT(0, 5.5) "'Rigidbody2D': {}, 'CircleCollider2D': {'offset': [-1, "
                                          "0]}, 'CircleCollider2D#2': {'offset': [1, 0]}")
                    OBJECT("zone", AT(0, 3) "'BoxCollider2D': {'isTrigger': true, 'size': [4, 1]}")
                        FLOOR);
    assert_string_equal(events_of(s, 120),
                        "enter zone>cart, exit zone>cart, begin at 10 m/s, up 1.0, ");
    author_set(s, "cart", "CircleCollider2D/radius", "0.501");
    assert_string_equal(events_of(s, 10), "");
    author_delete(s, "floor");
    assert_string_equal(events_of(s, 10), "end, ");
}

/* Triggers of very different sizes drift through each other, far enough apart to share bands. */
static void every_overlap_is_found_once(void **state) {
    enum { COUNT = 150, TICKS = 40 };
    studio *s = *state;
    test_random random = {7};
    float radii[COUNT];
    char ids[COUNT][8];
    ll_text objects = {0};
    for (int i = 0; i < COUNT; i++) {
        radii[i] = i == 0 ? 1500 : test_float(&random, 0.1F, i % 10 ? 2 : 30);
        snprintf(ids[i], sizeof ids[i], "b%d", i);
        float x = test_float(&random, -5, 5), y = test_float(&random, -1000, 1000);
        float speed = test_float(&random, -200, 200);
        ll_text_printf(&objects,
                       "%s{'id': '%s', 'components': {'Transform': {'position': [%g, %g, 0]}, "
                       "'Rigidbody2D': {'bodyType': 'kinematic', 'velocity': [%g, %g]}, "
                       "'CircleCollider2D': {'isTrigger': true, 'radius': %.9g}}}",
                       i ? "," : "", ids[i], x, y, -3 * x, speed, radii[i]);
    }
    studio_open(s, objects.data);
    ll_text_free(&objects);
    for (int tick = 0, touching = 0; tick < TICKS; tick++) {
        cpVect at[COUNT];
        int overlaps = 0;
        for (int i = 0; i < COUNT; i++) {
            at[i] = cpv(matrix_of(s, ids[i])[12], matrix_of(s, ids[i])[13]);
            for (int k = 0; k < i; k++)
                overlaps += cpvnear(at[i], at[k], (double)radii[i] + radii[k]);
        }
        game_tick(s, 1);
        uint32_t count = 0;
        const ll_trigger2d *events =
            ll_world_events(s->world, ll_world_type(s->world, "Trigger2D"), &count);
        for (uint32_t i = 0; i < count; i++)
            touching += events[i].phase == LL_TOUCH_BEGIN ? 1 : -1;
        assert_true(overlaps > COUNT / 2);
        assert_int_equal(touching, overlaps);
    }
}

static void open_pile(studio *s, int count) {
    static const char *const FORMS[] = {"Box", "Circle", "Capsule", "Polygon"};
    ll_text objects = {0};
    for (int i = 0; i < count; i++)
        ll_text_printf(&objects,
                       "{'id': 'b%d', 'components': {'Transform': {'position': [%g, %d, 0]}, "
                       "'Rigidbody2D': {}, '%sCollider2D': {}}},",
                       i, i % 7 * 1.05 + i % 3 * 0.1, 1 + i / 7, FORMS[i % 4]);
    ll_text_add(&objects, FLOOR);
    studio_open(s, objects.data);
    ll_text_free(&objects);
}

static void disturb(studio *s, int tick) {
    if (tick == 65) game_destroy(s, "b3");
    if (tick == 80) game_instantiate(s, "b5", 2);
    if (tick == 90) game_set(s, "floor", "Translation/value/1", "0.1");
    if (tick == 100) game_enable(s, "b8", false);
    game_tick(s, 1);
}

static void a_pile_goes_on_exactly_from_a_snapshot_of_any_tick(void **state) {
    enum { TICKS = 130, STRIDE = 23 };
    studio *s = *state;
    open_pile(s, 42);
    uint64_t hashes[TICKS];
    ll_text snapshots[TICKS] = {0};
    for (int tick = 0; tick < TICKS; tick++) {
        if (tick % STRIDE == 0) ll_snapshot_save(s->world, &snapshots[tick]);
        disturb(s, tick);
        hashes[tick] = ll_world_hash(s->world);
    }
    for (int from = 0; from < TICKS; from += STRIDE) {
        ll_error error;
        ll_span bytes = {snapshots[from].data, snapshots[from].size};
        assert_true(ll_snapshot_load(s->world, bytes, &error));
        for (int tick = from; tick < TICKS; tick++) {
            disturb(s, tick);
            assert_int_equal(ll_world_hash(s->world), hashes[tick]);
        }
        ll_text_free(&snapshots[from]);
    }
    ll_link_set_state(s->link, LL_STOPPED);
    game_tick(s, 60);
    assert_int_equal(ll_world_hash(s->world), hashes[59]);
}

/* --- Wild values --- */

static const float WILD[] = {0,      1,   -1,    0.5F,  2,     1e-4F, 1e-3F,
                             1e-30F, 999, 99999, -1e6F, 3e38F, NAN,   INFINITY};

static float wild(test_random *random, bool finite) {
    return WILD[test_below(random, LL_COUNT(WILD) - (finite ? 2 : 0))];
}

static void edit_wildly(studio *s, test_random *random, const char *id) {
    static const char *const PATHS[] = {"Transform/position/0",
                                        "Transform/scale/0",
                                        "Transform/scale/1",
                                        "Transform/rotation/1",
                                        "Rigidbody2D/mass",
                                        "Rigidbody2D/gravityScale",
                                        "Rigidbody2D/velocity/1",
                                        "Rigidbody2D/material/friction",
                                        "Rigidbody2D/material/bounciness",
                                        "BoxCollider2D/size/0",
                                        "BoxCollider2D/edgeRadius",
                                        "CircleCollider2D/radius",
                                        "CapsuleCollider2D/size/1",
                                        "CapsuleCollider2D/size/0",
                                        "PolygonCollider2D/paths/0/1/0",
                                        "EdgeCollider2D/points/0/1"};
    char ops[256];
    snprintf(ops, sizeof ops, "{'op': 'set', 'id': '%s', 'path': '/components/%s', 'value': %g}",
             id, PATHS[test_below(random, LL_COUNT(PATHS))], wild(random, true));
    author_try(s, ops, false);
}

/* As a faulty system might. */
static void write_wildly(studio *s, test_random *random, const char *id) {
    static const char *const TYPES[] = {"PhysicsVelocity", "PhysicsMass", "PhysicsDamping",
                                        "PhysicsGravity",  "Rotation",    "Translation"};
    const ll_type *type =
        ll_schema_find(ll_world_schema(s->world), TYPES[test_below(random, LL_COUNT(TYPES))]);
    float *floats = ll_entity_write(s->world, studio_entity(s, id), type->id);
    if (floats) floats[test_below(random, type->value.size / sizeof(float))] = wild(random, false);
}

static void damage_shapes(studio *s, test_random *random, const char *id) {
    const ll_physics_collider *collider = studio_value(s, id, "PhysicsCollider");
    float words[256];
    size_t size = collider ? ll_blob_size(collider->shapes) : 0;
    if (size < 8 || size > sizeof words) return;
    memcpy(words, ll_blob_data(collider->shapes), size);
    words[test_below(random, size / sizeof(float))] = wild(random, false);
    const ll_blob *blob =
        ll_blob_make(ll_world_pool(s->world), words, size - !test_below(random, 8));
    ll_entity_set(s->world, studio_entity(s, id), ll_world_type(s->world, "PhysicsCollider"),
                  &blob);
    ll_blob_release(blob);
}

static void no_value_ends_the_process_or_spreads_to_a_bystander(void **state) {
    static const char *const FORMS[] = {"Box", "Circle", "Capsule", "Polygon", "Edge"};
    studio *s = *state;
    const char *more = getenv("LIVELINK_SEEDS");
    for (uint64_t seed = 1; seed <= (more ? strtoull(more, NULL, 10) : 6); seed++) {
        test_random random = {seed};
        studio_open(s, OBJECT("bystander", "'Rigidbody2D': {}, 'BoxCollider2D': {}") FLOOR);
        char id[] = "w0";
        for (int i = 0; i < 10; i++)
            author_edit(s,
                        "{'op': 'create', 'id': 'w%d', 'components': {'Rigidbody2D': "
                        "{'material': {'custom': true}}, '%sCollider2D': {}}}",
                        i, FORMS[i % 5]);
        for (int round = 0; round < 120; round++) {
            id[1] = (char)('0' + test_below(&random, 10));
            void (*const abuses[])(studio *, test_random *, const char *) = {
                edit_wildly, edit_wildly, write_wildly, damage_shapes};
            abuses[test_below(&random, LL_COUNT(abuses))](s, &random, id);
            if (round % 30 == 29) ll_link_set_state(s->link, LL_STOPPED);
            game_tick(s, (int)test_below(&random, 2));
            for (int i = 0; i < 16; i++)
                assert_true(isfinite(matrix_of(s, "bystander")[i]));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        studio_test(bodies_fall_by_their_settings),
        studio_test(shapes_rest_slide_and_bounce),
        studio_test(a_collision_keeps_momentum_and_twins_come_apart),
        studio_test(a_body_moves_in_the_worlds_space_whatever_its_parent_does),
        studio_test(edits_in_mid_flight_keep_the_motion),
        studio_test(two_bodies_raise_one_event_however_many_parts_touch),
        studio_test(every_overlap_is_found_once),
        studio_test(a_pile_goes_on_exactly_from_a_snapshot_of_any_tick),
        studio_test(no_value_ends_the_process_or_spreads_to_a_bystander),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
