/* A link to a scene in memory, for testing the built-in features from file to live world. JSON is
 * written here with ' for ". Anything that is refused fails the test. */
#ifndef TESTS_SUPPORT_FEATURE_SCENE_H
#define TESTS_SUPPORT_FEATURE_SCENE_H

#include "diff/link.h"
#include "tests/unit/support/test.h"

typedef struct feature_scene {
    ll_host *host;
    ll_link *link;
    ll_world *world;
} feature_scene;

/* NAME.scene.json with these objects; with NULL for them, an empty file called NAME. */
typedef struct scene_file {
    const char *name, *objects;
} scene_file;

/* `files` is ended by a zeroed one. The scene must open without a warning. */
feature_scene *feature_scene_open(const char *objects, const scene_file *files, uint32_t threads);
void feature_scene_close(feature_scene *s);
/* For cmocka: closes the scene that the test has put in *state. */
int feature_scene_teardown(void **state);
#define feature_scene_test(test) cmocka_unit_test_teardown(test, feature_scene_teardown)

/* Both return how many objects were reconverted. */
uint32_t feature_scene_edit(feature_scene *s, const char *ops);
uint32_t feature_scene_set(feature_scene *s, const char *id, const char *path, const char *value);
void feature_scene_tick(feature_scene *s, int ticks);

ll_entity feature_scene_find(const feature_scene *s, const char *id);
const void *feature_scene_get(const feature_scene *s, const char *id, const char *type);
/* It must be the only one. */
void feature_scene_expect_problem(const feature_scene *s, ll_severity severity, const char *part);

/* In the world's space. */
bool feature_scene_is_at(const feature_scene *s, const char *id, ll_vec3 position);
#define assert_position(s, id, x, y, z) assert_true(feature_scene_is_at(s, id, (ll_vec3){x, y, z}))

#endif
