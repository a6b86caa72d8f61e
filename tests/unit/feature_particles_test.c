/* The particle emitter as a companion: it follows its entity, is cloned with it and dies with it.
 */
#include "tests/unit/support/feature_scene.h"
#include "world/features/particles/particles.h"

static const scene_file prefabs[] = {
    {"torch", "{'id':'torch'},{'id':'flame','parent':'torch','components':{"
              " 'Transform':{'position':[0,1,0]},'ParticleEmitter':{'rate':50}}}"},
    {0},
};

static feature_scene *open_torches(void) {
    return feature_scene_open(
        "{'id':'fire','components':{'ParticleEmitter':{},'ParticleEmitter#smoke':{'rate':3}}},"
        "{'id':'s','components':{'Spawner':{'prefab':'torch.scene.json','count':2}}}",
        prefabs, 1);
}

static float rate_of(const feature_scene *s, const char *id) {
    const ll_particle_emitter *emitter = feature_scene_get(s, id, "ParticleEmitter");
    return emitter ? emitter->rate : -1;
}

static uint32_t count_emitters(const feature_scene *s) {
    ll_error error;
    ll_query *query =
        ll_query_create(s->world, &(ll_query_desc){.all = {"ParticleEmitter"}}, &error);
    uint32_t count = ll_query_count(query);
    ll_query_destroy(query);
    return count;
}

static void it_is_carried_over_with_its_defaults(void **state) {
    feature_scene *s = *state = open_torches();
    const ll_particle_emitter *e = feature_scene_get(s, "fire", "ParticleEmitter");
    assert_true(e->rate == 20 && e->lifetime == 2 && e->speed == 2 && e->spread == 25);
    assert_true(e->size == 0.1F && e->gravity == 0 && e->color.a == 1 && e->end_color.a == 0);
    assert_true(rate_of(s, "fire#smoke") == 3);
}

static void it_follows_its_object_and_its_edits(void **state) {
    feature_scene *s = *state = open_torches();
    feature_scene_set(s, "fire", "/components/Transform/position", "[1,2,3]");
    assert_position(s, "fire", 1, 2, 3);
    assert_position(s, "fire#smoke", 1, 2, 3);
    feature_scene_set(s, "fire", "/components/ParticleEmitter/rate", "8");
    assert_true(rate_of(s, "fire") == 8);
    feature_scene_set(s, "fire", "/components/ParticleEmitter/$enabled", "false");
    assert_null(feature_scene_get(s, "fire", "ParticleEmitter"));
}

static void each_copy_has_its_own(void **state) {
    feature_scene *s = *state = open_torches();
    feature_scene_tick(s, 1);
    ll_particle_emitter *own = ll_entity_write(s->world, feature_scene_find(s, "~1/flame"),
                                               ll_world_type(s->world, "ParticleEmitter"));
    own->rate = 1;
    assert_true(rate_of(s, "~2/flame") == 50);
    feature_scene_set(s, "torch.scene.json:flame", "/components/ParticleEmitter/rate", "60");
    assert_true(rate_of(s, "~1/flame") == 1 && rate_of(s, "~2/flame") == 60);
}

static void it_dies_with_its_entity(void **state) {
    feature_scene *s = *state = open_torches();
    feature_scene_tick(s, 1);
    assert_int_equal(count_emitters(s), 4);
    ll_entity_destroy(s->world, feature_scene_find(s, "~1"));
    assert_int_equal(count_emitters(s), 3);
    feature_scene_edit(s, "[{'op':'delete','id':'fire'}]");
    assert_int_equal(count_emitters(s), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        feature_scene_test(it_is_carried_over_with_its_defaults),
        feature_scene_test(it_follows_its_object_and_its_edits),
        feature_scene_test(each_copy_has_its_own),
        feature_scene_test(it_dies_with_its_entity),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
