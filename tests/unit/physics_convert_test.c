/* What 2D bodies and colliders convert to, and what an edit of one reconverts. */
#include "tests/unit/support/studio.h"
#include "world/features/physics2d/shapes.h"

#define OBJECT(id, components) "{'id': '" id "', 'components': {" components "}}"
#define CHILD(id, parent, components) \
    "{'id': '" id "', 'parent': '" parent "', 'components': {" components "}}"
#define OPEN(s, ...) open_objects(s, (const char *[]){__VA_ARGS__, NULL})

static void open_objects(studio *s, const char *const *objects) {
    ll_text list = {0};
    for (; *objects; objects++)
        ll_text_printf(&list, "%s%s", list.size ? "," : "", *objects);
    studio_open(s, list.data);
    ll_text_free(&list);
}

static const ll_blob *blob_of(const studio *s, const char *guid) {
    const ll_physics_collider *collider = studio_value(s, guid, "PhysicsCollider");
    return collider ? collider->shapes : NULL;
}

/* "r0.5 (1 2) (3 4)" for each, with "; " between. */
static const char *shapes_of(studio *s, const char *guid, bool materials) {
    ll_list shapes = {0};
    ll__shapes_unpack(blob_of(s, guid), &shapes);
    ll_text_truncate(&s->text, 0);
    for (uint32_t i = 0; i < shapes.count; i++) {
        const ll_shape2d *shape = (ll_shape2d *)shapes.items + i;
        ll_text_add(&s->text, i ? "; " : "");
        if (materials)
            ll_text_printf(&s->text, "%g %g%s", shape->friction, shape->bounciness,
                           shape->flags & LL_SHAPE_TRIGGER ? " trigger" : "");
        else
            ll_text_printf(&s->text, "r%.4g", shape->radius);
        for (uint32_t p = 0; !materials && p < shape->count; p++)
            ll_text_printf(&s->text, " (%.4g %.4g)", shape->points[p].x, shape->points[p].y);
    }
    ll_list_free(&shapes);
    return ll_text_string(&s->text);
}

#define assert_shapes(s, guid, text) assert_string_equal(shapes_of(s, guid, false), text)

static void each_kind_of_body_has_its_own_components(void **state) {
    studio *s = *state;
    studio_open(s, OBJECT("a", "'Rigidbody2D': {'mass': 4, 'linearDrag': 2, 'angularDrag': 3, "
                               "'gravityScale': -1}, 'BoxCollider2D': {'size': [3, 3]}"));
    assert_live(s, "a", "PhysicsMass/inverseMass", "0.25");
    assert_live(s, "a", "PhysicsMass/inverseInertia", "0.16666667"); /* m (w² + h²) / 12 is 6. */
    assert_live(s, "a", "PhysicsDamping", "{'linearDrag': 2, 'angularDrag': 3}");
    assert_live(s, "a", "PhysicsGravity", "{'gravityScale': -1}");
    author_set(s, "a", "Rigidbody2D/freezeRotation", "true");
    assert_live(s, "a", "PhysicsMass/inverseInertia", "0");

    author_set(s, "a", "Rigidbody2D/bodyType", "'kinematic'");
    assert_has(s, "a", "PhysicsVelocity");
    assert_lacks(s, "a", "PhysicsMass");
    assert_lacks(s, "a", "PhysicsDamping");
    assert_lacks(s, "a", "PhysicsGravity");
    author_set(s, "a", "Rigidbody2D/bodyType", "'static'");
    assert_lacks(s, "a", "PhysicsVelocity");
    assert_has(s, "a", "PhysicsCollider");
    author_set(s, "a", "Rigidbody2D", "{'simulated': false}");
    assert_lacks(s, "a", "PhysicsVelocity");
    assert_lacks(s, "a", "PhysicsCollider");
    author_set(s, "a", "Rigidbody2D", "{'$enabled': false}");
    assert_lacks(s, "a", "PhysicsVelocity");
    assert_has(s, "a", "PhysicsCollider");
}

static void sizes_and_offsets_follow_the_world_scale(void **state) {
    studio *s = *state;
    OPEN(s, OBJECT("top", "'Transform': {'scale': [2, 3, 1], 'position': [9, 9, 9]}"),
         CHILD("a", "top", "'BoxCollider2D': {'offset': [1, 1], 'edgeRadius': 0.1}"));
    assert_shapes(s, "a", "r0.1 (1 1.5) (3 1.5) (3 4.5) (1 4.5)");
    author_unset(s, "a", "BoxCollider2D");
    author_set(s, "a", "CircleCollider2D", "{'offset': [1, 0]}");
    assert_shapes(s, "a", "r1.5 (2 0)");
    author_set(s, "top", "Transform/scale", "[2, 4, 1]");
    assert_shapes(s, "a", "r2 (2 0)");
    author_unset(s, "a", "CircleCollider2D");
    author_set(s, "a", "CapsuleCollider2D", "{'size': [1, 2]}");
    assert_shapes(s, "a", "r1 (0 -3) (0 3)");
    author_set(s, "a", "CapsuleCollider2D", "{'size': [5, 1], 'direction': 'horizontal'}");
    assert_shapes(s, "a", "r2 (-3 0) (3 0)");
    author_set(s, "a", "CapsuleCollider2D/size", "[1, 1]");
    assert_shapes(s, "a", "r2 (0 0)");
    author_unset(s, "a", "CapsuleCollider2D");
    author_set(s, "a", "EdgeCollider2D", "{'points': [[0, 0], [1, 0], [1, 1]]}");
    assert_shapes(s, "a", "r0 (0 0) (2 0); r0 (2 0) (2 4)");
    author_unset(s, "a", "EdgeCollider2D");
    author_set(s, "top", "Transform/scale", "[1, -1, 1]");
    author_set(s, "a", "PolygonCollider2D", "{'paths': [[[0, 0], [1, 0], [0, 1]]]}");
    assert_shapes(s, "a", "r0 (0 -1) (1 0) (0 0)");
}

static void equal_colliders_share_a_blob_wherever_they_stand(void **state) {
    studio *s = *state;
    OPEN(s, OBJECT("a", "'Transform': {'scale': [0.3, 1.7, 1]}, 'BoxCollider2D': {}"),
         OBJECT("b", "'Transform': {'scale': [0.3, 1.7, 1], 'position': [123.4, 5, "
                     "6]},'BoxCollider2D': {}, 'Rigidbody2D': {}"));
    for (int degrees = 0; degrees < 360; degrees += 17) {
        author_edit(
            s, "{'op': 'set', 'id': 'b', 'path': '/components/Transform/rotation/2', 'value': %d}",
            degrees);
        assert_ptr_equal(blob_of(s, "a"), blob_of(s, "b"));
    }
    author_set(s, "b", "BoxCollider2D/size/0", "2");
    assert_ptr_not_equal(blob_of(s, "a"), blob_of(s, "b"));
}

static void the_material_is_the_colliders_else_the_bodys_else_the_default(void **state) {
    studio *s = *state;
    studio_open(s,
                OBJECT("a", "'Rigidbody2D': {'material': {'friction': 0.9}},'BoxCollider2D': "
                            "{'material': {'custom': true, 'bounciness': 1}},'BoxCollider2D#off': "
                            "{'$enabled': false},'BoxCollider2D#part': {'usedByComposite': "
                            "true},'CircleCollider2D#zone': {'isTrigger': true}"));
    assert_string_equal(shapes_of(s, "a", true), "0.4 1; 0.4 0 trigger");
    author_set(s, "a", "Rigidbody2D/material/custom", "true");
    assert_string_equal(shapes_of(s, "a", true), "0.4 1; 0.9 0 trigger");
    author_unset(s, "a", "Rigidbody2D");
    author_unset(s, "a", "BoxCollider2D");
    assert_string_equal(shapes_of(s, "a", true), "0.4 0 trigger");
    assert_gone(s, "a#zone");
}

static void a_polygon_is_converted_as_it_is_or_reported(void **state) {
    studio *s = *state;
    studio_open(s, OBJECT("a", "'PolygonCollider2D': {}, 'CircleCollider2D': {}"));
    static const char *const REFUSED[][2] = {
        {"[[[0, 0], [2, 0], [1, 0.5], [1, 2]]]", "is not convex"},
        {"[[[0, 3], [2, -3], [-3, 1], [3, 1], [-2, -3]]]", "is not convex"},
        {"[[[0, 0], [1, 1], [1, 0], [0, 1]]]", "is not convex"},
        {"[[[0, 0], [1, 1], [2, 2]]]", "one line"},
        {"[[[0, 0], [1, 1]]]", "fewer than 3"},
        {"[]", "fewer than 3"},
        {"[[[0, 0], [1, 0], [1, 0.00001]]]", "under 0.1 mm"},
        {"[[[0, 0], [1e6, 0], [0, 1e6]]]", "100 km"},
        {"[[[0,0],[1,1],[2,4],[3,9],[4,16],[5,25],[6,36],[7,49],[8,64],[9,81],[10,100],[11,121],["
         "12,144],[13,169],[14,196],[15,225],[16,256]]]",
         "more than 16"},
    };
    for (size_t i = 0; i < LL_COUNT(REFUSED); i++) {
        author_set(s, "a", "PolygonCollider2D/paths", REFUSED[i][0]);
        assert_contains(studio_problems(s), REFUSED[i][1]);
        assert_shapes(s, "a", "r0.5 (0 0)");
    }
    author_set(s, "a", "PolygonCollider2D/paths", "[[[0, 0], [0, 2], [1, 1], [2, 0], [0, 0]]]");
    assert_string_equal(studio_problems(s), "");
    assert_shapes(s, "a", "r0.5 (0 0); r0 (2 0) (0 2) (0 0)");
    author_set(s, "a", "PolygonCollider2D/paths/-", "[[5, 5], [6, 5], [5, 6]]");
    assert_contains(studio_problems(s), "only the first of the polygon's 2 paths");
}

static void a_body_gathers_its_descendants_and_an_edit_reconverts_only_that(void **state) {
    studio *s = *state;
    OPEN(s, OBJECT("a", "'Rigidbody2D': {}, 'CircleCollider2D': {}"),
         CHILD("arm", "a", "'Transform': {'position': [2, 0, 0], 'rotation': [0, 0, 90]}"),
         CHILD("hand", "arm", "'CircleCollider2D': {'offset': [2, 0]}"), CHILD("picture", "a", ""),
         CHILD("rider", "a", "'Rigidbody2D': {}, 'CircleCollider2D': {'radius': 3}"),
         OBJECT("b", "'Rigidbody2D': {}"), OBJECT("ground", "'BoxCollider2D': {}"));
    assert_shapes(s, "a", "r0.5 (0 0); r0.5 (2 2)");
    assert_live(s, "a", "PhysicsMass/center", "[1, 1]");
    assert_live(s, "a", "PhysicsMass/inverseInertia", "0.47058824"); /* r² / 2 + 2 is 2.125. */
    assert_shapes(s, "rider", "r3 (0 0)");
    assert_lacks(s, "hand", "PhysicsCollider");

    author_set(s, "hand", "CircleCollider2D/radius", "1");
    assert_int_equal(s->result.converted, 2);
    author_set(s, "hand", "Transform/scale", "[2, 2, 2]");
    assert_int_equal(s->result.converted, 2);
    assert_shapes(s, "a", "r0.5 (0 0); r2 (2 4)");
    author_set(s, "picture", "Transform/position/0", "5");
    assert_int_equal(s->result.converted, 1);

    author_set(s, "arm", "/active", "false");
    assert_shapes(s, "a", "r0.5 (0 0)");
    author_set(s, "arm", "/active", "true");
    author_set(s, "arm", "/mode", "'stop'");
    assert_shapes(s, "a", "r0.5 (0 0)");
    author_unset(s, "arm", "/mode");

    author_move(s, "hand", "b");
    assert_int_equal(s->result.converted, 3);
    assert_shapes(s, "a", "r0.5 (0 0)");
    assert_shapes(s, "b", "r2 (4 0)");
    author_move(s, "hand", "ground");
    assert_lacks(s, "b", "PhysicsCollider");
    assert_shapes(s, "hand", "r2 (4 0)");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        studio_test(each_kind_of_body_has_its_own_components),
        studio_test(sizes_and_offsets_follow_the_world_scale),
        studio_test(equal_colliders_share_a_blob_wherever_they_stand),
        studio_test(the_material_is_the_colliders_else_the_bodys_else_the_default),
        studio_test(a_polygon_is_converted_as_it_is_or_reported),
        studio_test(a_body_gathers_its_descendants_and_an_edit_reconverts_only_that),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
