/* Sound in a city: the listener flies over 100,000 emitters, in sections that come and go, among
 * 5,000 vehicles. The baseline reads every emitter's place once, as any search without an index
 * would. */
#include "world/features/sound/sound.h"

#include "tests/bench/bench.h"
#include "tests/bench/stage.h"
#include "world/ecs/schedule.h"

enum { SIDE = 10, SECTION_METRES = 300, SECTION_EMITTERS = 1000, KINDS = 4, VEHICLES = 5000 };
enum { ROUNDS = 601, TICKS_A_SECTION = 20 };

static const char SCENE[] =
    "{\"livelink\": 1, \"objects\": [{\"id\": \"ears\", \"components\": {\"Viewer\": {}}}]}";
/* The mix needs no samples, so the clips may be missing. */
static const char ENGINES[] =
    "[{\"op\": \"set\", \"id\": \"ears\", \"path\": \"/components/TrafficSoundSettings\", "
    "\"value\": {\"engines\": [\"a.wav\", \"b.wav\", \"c.wav\", \"d.wav\"]}}]";

typedef struct city {
    stage stage;
    ll_world *world;
    ll_entity sections[SIDE * SIDE][SECTION_EMITTERS];
    const ll_string *clips[KINDS];
    ll_query *emitters;
    uint64_t dice;
    uint32_t ticks, sources;
    double times[2 * ROUNDS];
} city;

static float roll(city *self, float most) {
    self->dice = self->dice * 6364136223846793005U + 1442695040888963407U;
    return (float)(self->dice >> 40) * 0x1p-24F * most;
}

static ll_entity spawn(city *self, const char *type, const void *value, ll_vec3 at) {
    ll_world *world = self->world;
    ll_component components[] = {{ll_world_type(world, type), value},
                                 {ll_world_type(world, "Translation"), &at},
                                 {ll_world_type(world, "Rotation"), NULL},
                                 {ll_world_type(world, "LocalToWorld"), NULL}};
    ll_entity made;
    ll_world_spawn(world, &(ll_spawn_desc){.components = components, .component_count = 4}, &made);
    return made;
}

static void load_section(city *self, uint32_t section) {
    uint32_t x = section % SIDE * SECTION_METRES, z = section / SIDE * SECTION_METRES;
    for (uint32_t i = 0; i < SECTION_EMITTERS; i++) {
        uint32_t kind = i % KINDS;
        ll_sound_emitter emitter = {
            {self->clips, kind + 1, kind + 1}, 1, 0.5F, 5, 100, 0.5F, kind ? 360 : 120, 30};
        ll_vec3 at = {(float)x + roll(self, SECTION_METRES), roll(self, 150),
                      (float)z + roll(self, SECTION_METRES)};
        ll_entity_destroy(self->world, self->sections[section][i]);
        self->sections[section][i] = spawn(self, "SoundEmitter", &emitter, at);
    }
}

static uint64_t read_clock(void *context) {
    (void)context;
    return (uint64_t)(bench_cpu_now() * 1e9);
}

static void *open_city(void) {
    city *self = ll_alloc(sizeof *self);
    ll_text scene = {0};
    ll_text_add(&scene, SCENE);
    self->stage = stage_open_text(&scene);
    ll_text_free(&scene);
    stage_edit(&self->stage, ENGINES);
    ll_world *world = self->world = ll_link_world(self->stage.link);
    ll_world_set_clock(world, (ll_clock){.now_ns = read_clock});
    ll_link_tick(self->stage.link); /* The mix is then the first entity to be spawned. */
    const ll_list *engines = ll_entity_field(world, stage_find(&self->stage, "ears"),
                                             "TrafficSoundSettings", "engines", LL_LIST);
    memcpy(self->clips, engines->items, sizeof self->clips);
    for (uint32_t section = 0; section < SIDE * SIDE; section++)
        load_section(self, section);
    for (int i = 0; i < VEHICLES; i++) {
        float metres = SIDE * SECTION_METRES;
        spawn(self, "VehicleSound", NULL,
              (ll_vec3){roll(self, metres), roll(self, 150), roll(self, metres)});
    }
    ll_error error;
    self->emitters =
        ll_query_create(world, &(ll_query_desc){.all = {"LocalToWorld", "SoundEmitter"}}, &error);
    ll_link_tick(self->stage.link);
    return self;
}

static void close_city(void *fixture) {
    city *self = fixture;
    ll_text_printf(bench_notes(), "Sound: p99 %.2f ms a tick, with %u emitters heard on average.\n",
                   1e3 * bench_percentile(self->times, self->ticks, 99),
                   self->sources / self->ticks);
    ll_query_destroy(self->emitters);
    stage_close(&self->stage);
    ll_free(self);
}

static void count_sources(city *self) {
    const ll_sound_mix *mix = ll_entity_get(self->world, stage_find(&self->stage, "~1"),
                                            ll_world_type(self->world, "SoundMix"));
    if (!mix || mix->voices.count != 2 * KINDS) bench_fail("the city is not heard");
    for (uint32_t i = KINDS; i < mix->voices.count; i++)
        self->sources += ((const ll_voice *)mix->voices.items)[i].sources;
}

static double tick(city *self) {
    static const char *const systems[] = {"Sound", "Music", "TrafficSound", "SoundFields"};
    if (self->ticks % TICKS_A_SECTION == 0) load_section(self, (uint32_t)roll(self, SIDE * SIDE));
    float along = 300 + 2 * (float)self->ticks;
    ll_entity_set(self->world, stage_find(&self->stage, "ears"),
                  ll_world_type(self->world, "Translation"), &(ll_vec3){along, 60, along});
    ll_link_tick(self->stage.link);
    count_sources(self);
    double seconds = 0;
    for (size_t i = 0; i < sizeof systems / sizeof *systems; i++) {
        ll_system_info info;
        ll_error error;
        if (!ll_world_find_system(self->world, systems[i], &info, &error))
            bench_fail("%s", error.message);
        seconds += (double)info.last_ns * 1e-9;
    }
    return self->times[self->ticks++] = seconds;
}

static void count_near(ll_view *view, void *near) {
    const ll_mat4 *matrices = ll_view_read(view, 0);
    uint32_t found = 0;
    for (uint32_t row = 0, count = ll_view_count(view); row < count; row++) {
        const float *at = &matrices[row].m[12];
        found += at[0] * at[0] + at[1] * at[1] + at[2] * at[2] < 200 * 200;
    }
    *(uint32_t *)near += found;
}

static double sample(void *fixture, bench_side side, int variant) {
    (void)variant;
    city *self = fixture;
    if (side == BENCH_WORK) return tick(self);
    uint32_t near = 0;
    double started = bench_cpu_now();
    ll_query_each(self->emitters, count_near, &near);
    if (!near) bench_fail("no emitter is near the corner");
    return bench_cpu_now() - started;
}

static const bench_row ROWS[] = {
    {"sound", "Mix 100,000 emitters and 5,000 vehicles", "Find the emitters in range by a scan", 1,
     ROUNDS, sample, 0},
    {0},
};

const bench_suite bench_sound = {.open = open_city, .close = close_city, .rows = ROWS};
