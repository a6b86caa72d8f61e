/* The mix, against its formulas. The rendered signal is measured in tests/e2e/sound.test.mjs. */
#include "tests/unit/support/feature_scene.h"
#include "tests/unit/support/memory_host.h"
#include "world/ecs/snapshot.h"
#include "world/features/sound/acoustics.h"
#include "world/features/sound/desk.h"

#define EARS "{'id':'ears','components':{'Viewer':{}}}"
#define assert_near(actual, expected) assert_float_equal(actual, expected, 1e-4 * (expected) + 1e-7)

/* The listener is at the origin, and faces -Z. The clips a.wav to c.wav last half a second. */
static feature_scene *open_scene(void **state, uint32_t threads) {
    enum { RATE = 1000, FRAMES = RATE / 2 };
    feature_scene *s = *state = feature_scene_open(EARS, &(scene_file){0}, threads);
    uint8_t file[LL_WAV_HEADER_BYTES + FRAMES * LL_WAV_FRAME_BYTES] = {0};
    ll_wav_write_header(file, RATE, FRAMES);
    for (char name[] = "a.wav"; name[0] <= 'c'; name[0]++)
        memory_host_put_bytes(s->host, name, file, sizeof file);
    return s;
}

static void create(feature_scene *s, const char *id, ll_vec3 at, const char *components) {
    char ops[1024];
    snprintf(ops, sizeof ops,
             "[{'op':'create','id':'%s','components':{'Transform':{'position':[%g,%g,%g]},%s}}]",
             id, at.x, at.y, at.z, components);
    feature_scene_edit(s, ops);
}

static void place(feature_scene *s, const char *id, ll_vec3 at) {
    char position[128];
    snprintf(position, sizeof position, "[%g,%g,%g]", at.x, at.y, at.z);
    feature_scene_set(s, id, "/components/Transform/position", position);
    feature_scene_tick(s, 1);
}

static const ll_sound_mix *mix_of(const feature_scene *s) {
    return feature_scene_get(s, "~1", "SoundMix");
}

/* The nth of its kind; zeroed if there is none. */
static ll_voice voice_of(const feature_scene *s, int32_t kind, int nth) {
    const ll_list *voices = &mix_of(s)->voices;
    for (uint32_t i = 0; i < voices->count; i++) {
        const ll_voice *voice = &((const ll_voice *)voices->items)[i];
        if (voice->kind == kind && nth-- == 0) return *voice;
    }
    return (ll_voice){0};
}

static float right_of_field(const feature_scene *s) {
    ll_voice voice = voice_of(s, LL_VOICE_FIELD, 0);
    return voice.gain.y + voice.muffled.y;
}

static void our_series_agree_with_the_c_library(void **state) {
    (void)state;
    for (int i = 1; i <= 2000; i++) {
        float x = (float)i * 0.731F, cosine = (float)i / 1000 - 1;
        assert_float_equal(ll__power(x, 1.3F) / pow(x, 1.3F), 1, 3e-6);
        assert_float_equal(ll__exp2(-x / 20) / exp2(-x / 20), 1, 1e-6);
        assert_float_equal(ll__acos_degrees(cosine), acos(cosine) * 180 / M_PI, 1e-4);
    }
}

static void a_scene_with_no_sound_gets_no_mix(void **state) {
    feature_scene *s = open_scene(state, 1);
    create(s, "car", (ll_vec3){0}, "'VehicleSound':{}");
    feature_scene_tick(s, 3);
    assert_int_equal(ll_world_spawned_count(s->world), 0);
}

/* --- Fields --- */

static void an_emitter_fades_with_distance(void **state) {
    feature_scene *s = open_scene(state, 1);
    create(s, "e", (ll_vec3){0}, "'SoundEmitter':{'clips':['a.wav'],'falloff':0.25}");
    static const float distances[] = {2, 5, 6, 20, 100, 150};
    for (size_t i = 0; i < sizeof distances / sizeof *distances; i++) {
        double d = distances[i], e = fmax(0, d - 5);
        double gain = 0.75 * 100 / (100 + 5 * e * e) + 0.25 * pow(10, -3 * e / 95);
        place(s, "e", (ll_vec3){distances[i], 0, 0});
        assert_near(right_of_field(s), 1.1 * 0.5 * gain * fmin(1, 2 - d / 100));
    }
    place(s, "e", (ll_vec3){200, 0, 0});
    assert_int_equal(mix_of(s)->voices.count, 0);
}

static void pan_and_muffling_follow_the_listeners_head(void **state) {
    feature_scene *s = open_scene(state, 1);
    create(s, "e", (ll_vec3){0, 0, -4}, "'SoundEmitter':{'clips':['a.wav']}");
    static const struct {
        const char *rotation;
        double left, right, clear;
    } heads[] = {{"[0,0,0]", 0.7625, 0.7625, 1},
                 {"[0,90,0]", 0.2, 1.1, 0.65},
                 {"[0,-90,0]", 1.1, 0.2, 0.65},
                 {"[0,180,0]", 0.5375, 0.5375, 0.2}};
    for (size_t i = 0; i < sizeof heads / sizeof *heads; i++) {
        feature_scene_set(s, "ears", "/components/Transform/rotation", heads[i].rotation);
        feature_scene_tick(s, 1);
        ll_voice voice = voice_of(s, LL_VOICE_FIELD, 0);
        assert_near(voice.gain.x, 0.5 * heads[i].left * heads[i].clear);
        assert_near(voice.gain.y, 0.5 * heads[i].right * heads[i].clear);
        assert_near(voice.muffled.y, 0.5 * heads[i].right * (1 - heads[i].clear));
    }
}

static void a_cone_is_heard_from_in_front(void **state) {
    feature_scene *s = open_scene(state, 1);
    create(s, "e", (ll_vec3){4, 0, 0}, "'SoundEmitter':{'clips':['a.wav'],'cone':90}");
    static const struct {
        const char *rotation;
        double share;
    } turns[] = {{"[0,90,0]", 1}, {"[0,61,0]", 1}, {"[0,52.5,0]", 0.5}, {"[0,44,0]", 0}};
    for (size_t i = 0; i < sizeof turns / sizeof *turns; i++) {
        feature_scene_set(s, "e", "/components/Transform/rotation", turns[i].rotation);
        feature_scene_tick(s, 1);
        assert_near(right_of_field(s), 0.55 * turns[i].share);
    }
}

static void emitters_share_one_voice_a_clip(void **state) {
    feature_scene *s = open_scene(state, 1);
    create(s, "e", (ll_vec3){4, 0, 0},
           "'SoundEmitter':{'clips':['b.wav','a.wav'],'probability':0.5,'volume':0.001}");
    feature_scene_tick(s, 1);
    assert_true(ll_world_instantiate(s->world, feature_scene_find(s, "e"), 999, NULL));
    feature_scene_tick(s, 1);
    ll_voice a = voice_of(s, LL_VOICE_FIELD, 0), b = voice_of(s, LL_VOICE_FIELD, 1);
    assert_int_equal(mix_of(s)->voices.count, 2);
    assert_string_equal(ll_string_text(a.clip), "a.wav");
    assert_in_range(a.sources, 200, 300);
    assert_in_range(b.sources, 200, 300);
    assert_near(right_of_field(s), 0.0011 * a.sources);

    feature_scene_set(s, "ears", "/components/SoundSettings", "{'maxGain':0.1,'volume':0.5}");
    place(s, "e", (ll_vec3){3, 0, 0});
    assert_int_equal(voice_of(s, LL_VOICE_FIELD, 0).sources, a.sources);
    assert_near(right_of_field(s), 0.05);

    feature_scene_set(s, "ears", "/components/Systems", "{'disabled':['Sound']}");
    feature_scene_tick(s, 1);
    assert_int_equal(mix_of(s)->voices.count, 0);
}

/* Rows of emitters come, go and move, as sections and edits make them. */
static void remembered_boxes_hide_no_emitter(void **state) {
    enum { ROWS = 12, EACH = 150, GAP = 30 };
    feature_scene *s = open_scene(state, 1);
    create(s, "e", (ll_vec3){0, 999, 0}, "'SoundEmitter':{'clips':['a.wav'],'far':20}");
    feature_scene_tick(s, 1);
    ll_type_id translation = ll_world_type(s->world, "Translation");
    ll_entity rows[ROWS][EACH] = {0};
    for (uint32_t round = 0; round < 150; round++) {
        uint32_t dice = (round + 1) * 2654435761U >> 8, row = dice % ROWS;
        bool loading = !ll_entity_alive(s->world, rows[row][0]);
        if (loading) ll_world_instantiate(s->world, feature_scene_find(s, "e"), EACH, rows[row]);
        for (uint32_t i = 0; i < EACH; i++) {
            ll_vec3 at = {(float)(GAP * (loading ? row : dice / 64 % ROWS)), 0, 0};
            if (loading || i == dice % EACH)
                ll_entity_set(s->world, rows[row][i], translation, &at);
            if (!loading && dice / 16 % 3 == 0) ll_entity_destroy(s->world, rows[row][i]);
        }
        float x = (float)(GAP * (dice / 1024 % ROWS));
        place(s, "ears", (ll_vec3){x, 0, 0});
        uint32_t within = 0;
        for (uint32_t i = 0; i < ROWS * EACH; i++) {
            const ll_vec3 *at = ll_entity_get(s->world, rows[i / EACH][i % EACH], translation);
            within += at && fabsf(at->x - x) < 40;
        }
        assert_int_equal(voice_of(s, LL_VOICE_FIELD, 0).sources, within);
    }
}

/* --- Traffic --- */

static void the_hum_rises_at_once_and_dies_slowly(void **state) {
    feature_scene *s = open_scene(state, 1);
    feature_scene_set(s, "ears", "/components/TrafficSoundSettings", "{'engines':['a.wav']}");
    create(s, "car", (ll_vec3){0}, "'VehicleSound':{}");
    place(s, "car", (ll_vec3){0, 0, -13});
    ll_voice hum = voice_of(s, LL_VOICE_TRAFFIC, 0);
    assert_near(hum.gain.x, 0.4 * 0.5 / (1.3 * (0.4 + pow(10, 1.3))));
    assert_near(hum.gain.y, hum.gain.x);
    place(s, "car", (ll_vec3){-3.01F, 0, 0});
    assert_near(voice_of(s, LL_VOICE_TRAFFIC, 0).gain.x, 0.4);
    feature_scene_edit(s, "[{'op':'delete','id':'car'}]");
    feature_scene_tick(s, 60);
    assert_near(voice_of(s, LL_VOICE_TRAFFIC, 0).gain.x, 0.4 * 0.002);
    feature_scene_tick(s, 120);
    assert_int_equal(mix_of(s)->voices.count, 0);
}

static feature_scene *open_road(void **state, uint32_t threads) {
    feature_scene *s = open_scene(state, threads);
    create(s, "road", (ll_vec3){0},
           "'GravitySettings':{'floor':-9999},"
           "'TrafficSoundSettings':{'flyBys':['a.wav','b.wav'],'fastFlyBys':['c.wav']}");
    return s;
}

/* It comes straight down at the listener. */
static void drop_car(feature_scene *s, const char *id, float height, int speed) {
    char components[128];
    snprintf(components, sizeof components, "'VehicleSound':{},'Gravity':{'mass':0,'velocity':%d}",
             -speed);
    create(s, id, (ll_vec3){0, height, 0}, components);
}

static void a_fly_by_goes_by_closing_speed(void **state) {
    static const struct {
        int speed;
        const char *clip;
        double pitch, volume;
    } cars[] = {{27, NULL, 0, 0},
                {46, "ab", 0.625, 0.5},
                {100, "c", 0.8, 1},
                {-46, NULL, 0, 0},
                {360, NULL, 0, 0}};
    for (size_t i = 0; i < sizeof cars / sizeof *cars; i++) {
        feature_scene_teardown(state);
        feature_scene *s = open_road(state, 1);
        drop_car(s, "car", 13, cars[i].speed);
        feature_scene_tick(s, 2);
        assert_int_equal(mix_of(s)->voices.count, cars[i].clip != NULL);
        if (!cars[i].clip) continue;
        ll_voice voice = voice_of(s, LL_VOICE_FLY_BY, 0);
        assert_non_null(strchr(cars[i].clip, *ll_string_text(voice.clip)));
        assert_near(voice.pitch, cars[i].pitch * (1 + cars[i].speed / 340.0));
        assert_near(voice.gain.x, 0.65 * 0.6 * cars[i].volume / sqrt(10 - cars[i].speed / 30.0));
    }
}

static void the_nearest_get_the_clips_and_play_them_out(void **state) {
    feature_scene *s = open_road(state, 1);
    drop_car(s, "last", 14, 64);
    drop_car(s, "first", 9, 64);
    drop_car(s, "second", 12, 46);
    feature_scene_tick(s, 2);
    assert_int_equal(mix_of(s)->voices.count, 2);
    ll_voice first = voice_of(s, LL_VOICE_FLY_BY, 0), second = voice_of(s, LL_VOICE_FLY_BY, 1);
    assert_ptr_not_equal(first.clip, second.clip);
    assert_near(first.gain.x, 0.65 * 0.6 * sqrt(0.5) * 0.5);
    assert_true(second.pitch < first.pitch);
    feature_scene_edit(s, "[{'op':'delete','id':'second'}]");
    feature_scene_tick(s, 30);
    assert_int_equal(mix_of(s)->voices.count, 2);
    feature_scene_tick(s, 30);
    assert_int_equal(mix_of(s)->voices.count, 0);
}

/* --- Music --- */

static void expect_layers(const feature_scene *s, double a, double b, double c) {
    assert_near(voice_of(s, LL_VOICE_MUSIC, 0).gain.x, a);
    assert_near(voice_of(s, LL_VOICE_MUSIC, 1).gain.y, b);
    assert_near(voice_of(s, LL_VOICE_MUSIC, 2).gain.x, c);
}

static void add_music(feature_scene *s) {
    create(s, "band", (ll_vec3){0},
           "'MusicSettings':{'volume':1,'fade':1,'layers':"
           "[{'clip':'a.wav'},{'clip':'b.wav','volume':0.5},{'clip':'c.wav'}]}");
    create(s, "one", (ll_vec3){10, 0, 0}, "'BoxTrigger':{},'MusicTrigger':{'layer':1}");
    create(s, "two", (ll_vec3){20, 0, 0}, "'BoxTrigger':{},'MusicTrigger':{'layer':2}");
    create(s, "none", (ll_vec3){30, 0, 0}, "'BoxTrigger':{},'MusicTrigger':{'layer':3}");
}

static void a_trigger_crossfades_the_music(void **state) {
    feature_scene *s = open_scene(state, 1);
    add_music(s);
    create(s, "stranger", (ll_vec3){20, 0, 0}, "'TriggerVisitor':{}");
    feature_scene_tick(s, 90);
    expect_layers(s, 1, 0, 0);
    place(s, "ears", (ll_vec3){10, 0, 0});
    feature_scene_tick(s, 29);
    expect_layers(s, M_SQRT1_2, 0.5 * M_SQRT1_2, 0);

    /* Both wait for this fade, and the later one counts. */
    place(s, "ears", (ll_vec3){30, 0, 0});
    place(s, "ears", (ll_vec3){20, 0, 0});
    feature_scene_tick(s, 28);
    expect_layers(s, 0, 0.5, 0);
    feature_scene_tick(s, 60);
    expect_layers(s, 0, 0, 1);
    assert_true(voice_of(s, LL_VOICE_MUSIC, 0).time == voice_of(s, LL_VOICE_MUSIC, 2).time);

    place(s, "ears", (ll_vec3){20, 9, 0});
    place(s, "ears", (ll_vec3){20, 0, 0});
    expect_layers(s, 0, 0, 1);
    place(s, "ears", (ll_vec3){30, 0, 0});
    feature_scene_tick(s, 59);
    expect_layers(s, 0, 0, 0);
    feature_scene_set(s, "band", "/components/MusicSettings/layer", "1");
    feature_scene_tick(s, 60);
    expect_layers(s, 0, 0.5, 0);
}

/* --- All together --- */

static uint64_t hash_in_mid_fly_by(void **state, uint32_t threads, bool from_keyframe) {
    feature_scene_teardown(state);
    feature_scene *s = open_road(state, threads);
    add_music(s);
    feature_scene_set(s, "road", "/components/TrafficSoundSettings/engines", "['a.wav','b.wav']");
    drop_car(s, "car", 14, 50);
    create(s, "e", (ll_vec3){3, 0, 0}, "'SoundEmitter':{'clips':['a.wav'],'volume':0.0001}");
    feature_scene_tick(s, 1);
    ll_world_instantiate(s->world, feature_scene_find(s, "e"), 5000, NULL);
    feature_scene_tick(s, 5);
    ll_text keyframe = {0};
    ll_error error;
    ll_snapshot_save(s->world, &keyframe);
    if (from_keyframe) {
        feature_scene_tick(s, 70);
        assert_true(ll_snapshot_load(s->world, (ll_span){keyframe.data, keyframe.size}, &error));
    }
    ll_text_free(&keyframe);
    feature_scene_tick(s, 10);
    for (int kind = LL_VOICE_FIELD; kind <= LL_VOICE_MUSIC; kind++)
        assert_true(voice_of(s, kind, 0).gain.x > 0);
    return ll_world_hash(s->world);
}

static void keyframes_and_threads_change_nothing(void **state) {
    uint64_t plain = hash_in_mid_fly_by(state, 1, false);
    assert_int_equal(hash_in_mid_fly_by(state, 3, true), plain);
}

static void mistakes_are_pointed_out(void **state) {
    feature_scene *s = open_scene(state, 1);
    create(s, "e", (ll_vec3){0}, "'SoundEmitter':{'clips':['a.wav'],'near':200}");
    feature_scene_expect_problem(s, LL_WARNING, "far (100) should be more than near (200)");
    memory_host_put(s->host, "a.ogg", "OggS");
    feature_scene_set(s, "e", "/components/SoundEmitter", "{'clips':['a.ogg']}");
    feature_scene_expect_problem(s, LL_ERROR, "\"a.ogg\" is not a .wav file");
    feature_scene_set(s, "e", "/components/SoundEmitter", "{'clips':['gone.wav']}");
    feature_scene_expect_problem(s, LL_WARNING, "gone.wav");
    feature_scene_set(s, "e", "/components/SoundEmitter", "{}");
    feature_scene_set(s, "e", "/components/MusicTrigger", "{}");
    feature_scene_expect_problem(s, LL_WARNING, "without a BoxTrigger");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(our_series_agree_with_the_c_library),
        feature_scene_test(a_scene_with_no_sound_gets_no_mix),
        feature_scene_test(an_emitter_fades_with_distance),
        feature_scene_test(pan_and_muffling_follow_the_listeners_head),
        feature_scene_test(a_cone_is_heard_from_in_front),
        feature_scene_test(emitters_share_one_voice_a_clip),
        feature_scene_test(remembered_boxes_hide_no_emitter),
        feature_scene_test(the_hum_rises_at_once_and_dies_slowly),
        feature_scene_test(a_fly_by_goes_by_closing_speed),
        feature_scene_test(the_nearest_get_the_clips_and_play_them_out),
        feature_scene_test(a_trigger_crossfades_the_music),
        feature_scene_test(keyframes_and_threads_change_nothing),
        feature_scene_test(mistakes_are_pointed_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
