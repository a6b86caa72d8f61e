/* The main scene: what is always there, and an object for each district. */
#include "server/city/writer.h"

enum { CALM, PULSE, BRIGHT }; /* The layers of the music. */
enum { ROOFTOPS_METRES = 260 };

const char *const ll_city_clips[] = {
    "sounds/air.wav",        "sounds/crowd.wav",         "sounds/neon.wav",
    "sounds/vent.wav",       "sounds/engine-1.wav",      "sounds/engine-2.wav",
    "sounds/engine-3.wav",   "sounds/fly-by-1.wav",      "sounds/fly-by-2.wav",
    "sounds/fly-by-3.wav",   "sounds/fly-by-fast-1.wav", "sounds/fly-by-fast-2.wav",
    "sounds/music-calm.wav", "sounds/music-pulse.wav",   "sounds/music-bright.wav"};

static void add_settings(ll__city *city) {
    /* Detail reaches just past the next district, and the merged towers four times as far. */
    float near = 1.25F * ll__district_metres(city);
    ll__city_add_with(
        city, (ll__part){"night", .name = "Night", .turn = {-35, 140, 0}},
        "'Environment': {'sky': [0.002, 0.003, 0.014, 1], 'horizon': [0.05, 0.028, 0.085, 1], "
        "'ambient': [0.16, 0.17, 0.3, 1], 'fogDistance': 1900}, "
        "'Light': {'type': 'directional', 'color': [0.5, 0.6, 1, 1], 'intensity': 0.6}");
    ll__city_add_with(
        city, (ll__part){"systems", .name = "Settings"},
        "'Streaming': {'loadDistance': %g, 'unloadDistance': %g, 'baseScale': 4}, "
        "'LightPoolSettings': {'lights': 16}, "
        "'TrafficSettings': {'maxVehicles': %u, 'vehicles': ['prefabs/car-0.scene.json', "
        "'prefabs/car-1.scene.json', 'prefabs/car-2.scene.json', 'prefabs/car-3.scene.json'], "
        "'followDistance': 24, 'closingSpeed': 6, 'vehicleWidth': 8, 'laneChangeDistance': 40, "
        "'agility': 1.6}",
        near, near + 50, city->plan->vehicles);
    if (!city->plan->sound) return;
    ll__city_add_with(
        city, (ll__part){"sound", .name = "Sound"},
        "'TrafficSoundSettings': {'engines': ['sounds/engine-1.wav', 'sounds/engine-2.wav', "
        "'sounds/engine-3.wav'], "
        "'flyBys': ['sounds/fly-by-1.wav', 'sounds/fly-by-2.wav', 'sounds/fly-by-3.wav'], "
        "'fastFlyBys': ['sounds/fly-by-fast-1.wav', 'sounds/fly-by-fast-2.wav'], 'volume': 1.5, "
        "'flyByRange': 30}, "
        "'MusicSettings': {'layers': [{'clip': 'sounds/music-calm.wav', 'volume': 0.4}, "
        "{'clip': 'sounds/music-pulse.wav', 'volume': 0.4}, {'clip': 'sounds/music-bright.wav', "
        "'volume': 0.4}]}");
}

static void add_zone(ll__city *city, const char *id, ll_vec3 at, ll_vec3 size, int layer) {
    ll__city_add_with(
        city, (ll__part){id, .parent = "zones", .at = at}, "'BoxTrigger': {'size': [%g, %g, %g]}%s",
        size.x, size.y, size.z,
        city->plan->sound ? ll__city_label(", 'MusicTrigger': {'layer': %d}", layer).text : "");
}

/* Downtown, four boxes around it, and the sky above them all. */
static void add_zones(ll__city *city) {
    float half = -ll__border_at(city, 0), y = ROOFTOPS_METRES / 2.0F - 10;
    ll__city_add(city, (ll__part){"zones", .name = "Music zones"});
    add_zone(city, "downtown", (ll_vec3){0, y, 0}, (ll_vec3){half, ROOFTOPS_METRES, half}, PULSE);
    ll_vec3 wide = {3 * half, ROOFTOPS_METRES, half}, square = {half, ROOFTOPS_METRES, half};
    add_zone(city, "north-side", (ll_vec3){0, y, -half}, wide, CALM);
    add_zone(city, "south-side", (ll_vec3){0, y, half}, wide, CALM);
    add_zone(city, "west-side", (ll_vec3){-half, y, 0}, square, CALM);
    add_zone(city, "east-side", (ll_vec3){half, y, 0}, square, CALM);
    add_zone(city, "sky", (ll_vec3){0, ROOFTOPS_METRES + 490, 0},
             (ll_vec3){3 * half, 1000, 3 * half}, BRIGHT);
}

static void write_main_scene(ll__city *city) {
    ll__city_ship(city);
    add_settings(city);
    ll__city_add(city, (ll__part){"districts", .name = "Districts"});
    for (uint32_t column = 0; column < city->plan->districts; column++) {
        for (uint32_t row = 0; row < city->plan->districts; row++) {
            ll__label id = ll__district_id(column, row);
            ll__city_add_with(city, (ll__part){id.text, .parent = "districts"},
                              "'SubScene': {'scene': 'districts/%s.scene.json'}", id.text);
        }
    }
    add_zones(city);
    ll__city_roads(city);
    ll__city_put(city, LL_CITY_SCENE);
}

bool ll_city_generate(const ll_city_plan *plan) {
    ll__city city = {.plan = plan, .dice = plan->seed};
    ll__city_towers(&city);
    ll__city_block(&city);
    ll__city_cars(&city);
    for (uint32_t column = 0; column < plan->districts; column++)
        for (uint32_t row = 0; row < plan->districts; row++)
            ll__city_district(&city, column, row);
    write_main_scene(&city);
    ll_text_free(&city.file);
    return !city.failed;
}
