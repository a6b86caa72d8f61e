/* The real server flies the ship across a generated city of 4.5 million entities, at 60 Hz, while a
 * client edits it. $LIVELINK_CITY_DISTRICTS (10) makes it smaller, for profiling. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "tests/bench/bench.h"
#include "tests/bench/client.h"
#include "tests/bench/remote.h"

enum {
    DISTRICTS = 10,
    ENTITIES = 4500000,
    LOADED = 1000000,
    VEHICLES = 5000,
    EMITTERS = 100000,
    SECONDS_A_DISTRICT = 3,
    FLIGHT_SECONDS_MAX = DISTRICTS * SECONDS_A_DISTRICT,
    EDITS_A_SECOND = 30,
    FLOWN_METRES = 3000, /* At least. */
    LOAD_METRES = 1900,
    LOADING_TICKS_MAX = 6000,
};

enum { TICK, RESPONSE, TRAFFIC, MEMORY, FIGURES };

static const double TARGETS[FIGURES] = {1.0 / 60, 1.0 / 60, 0.002, 2.0 * (1 << 30)};

typedef struct census {
    double entities, vehicles, emitters;
} census;

typedef struct flight {
    client client;
    uint32_t districts, seconds;
    census least;
    double edit_seconds[FLIGHT_SECONDS_MAX * EDITS_A_SECOND];
    double traffic_seconds[FLIGHT_SECONDS_MAX];
} flight;

static double number(const cJSON *object, const char *key) {
    const cJSON *member = ll_json_member(object, key);
    return cJSON_IsNumber(member) ? member->valuedouble : 0;
}

static bool is_text(const cJSON *value, const char *text) {
    return cJSON_IsString(value) && strcmp(value->valuestring, text) == 0;
}

static void call(flight *trip, const char *method, const char *format, ...) LL_PRINTF(3, 4);
static void call(flight *trip, const char *method, const char *format, ...) {
    char params[512];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(params, sizeof params, format, arguments);
    va_end(arguments);
    for (char *quote = params; (quote = strchr(quote, '\''));)
        *quote = '"';
    cJSON_Delete(client_call(&trip->client, method, params));
}

/* --- Counting --- */

static census take_census(flight *trip) {
    census found = {0};
    cJSON *reply = client_call(&trip->client, "world.archetypes", "{}");
    const cJSON *archetype, *type;
    cJSON_ArrayForEach (archetype, ll_json_member(reply, "archetypes")) {
        double entities = number(archetype, "entities");
        found.entities += entities;
        cJSON_ArrayForEach (type, ll_json_member(archetype, "components")) {
            if (is_text(type, "VehicleState")) found.vehicles += entities;
            if (is_text(type, "SoundEmitter")) found.emitters += entities;
        }
    }
    cJSON_Delete(reply);
    return found;
}

/* Returns how many are on their way in or out. */
static uint32_t count_sections(flight *trip, double *entities) {
    uint32_t moving = 0;
    *entities = 0;
    cJSON *reply = client_call(&trip->client, "subscene.list", "{}");
    const cJSON *subscene, *section;
    cJSON_ArrayForEach (subscene, ll_json_member(reply, "subscenes")) {
        cJSON_ArrayForEach (section, ll_json_member(subscene, "sections")) {
            bool wanted = cJSON_IsTrue(ll_json_member(section, "wanted"));
            moving += !is_text(ll_json_member(section, "state"), wanted ? "loaded" : "unloaded");
            *entities += number(section, "entities");
        }
    }
    cJSON_Delete(reply);
    return moving;
}

static double traffic_seconds(flight *trip) {
    double milliseconds = 0;
    cJSON *reply = client_call(&trip->client, "systems.list", "{}");
    const cJSON *system;
    cJSON_ArrayForEach (system, ll_json_member(reply, "systems"))
        if (is_text(ll_json_member(system, "name"), "Traffic"))
            milliseconds = number(ll_json_member(system, "time"), "mean");
    cJSON_Delete(reply);
    return milliseconds / 1000;
}

static double ship_z(flight *trip) {
    cJSON *ship = client_call(&trip->client, "world.get", "{\"entity\":\"ship\"}");
    const cJSON *translation = ll_json_member(ll_json_member(ship, "components"), "Translation");
    double z = cJSON_GetNumberValue(cJSON_GetArrayItem(ll_json_member(translation, "value"), 2));
    cJSON_Delete(ship);
    return z;
}

/* --- Flying --- */

/* Returns the entities of all the sections. A district beside the route is left open. */
static double take_off(flight *trip) {
    call(trip, "systems.edit",
         "{'system':'Streaming','settings':{'loadDistance':%d,'unloadDistance':%d}}", LOAD_METRES,
         LOAD_METRES + 50);
    call(trip, "systems.edit", "{'system':'LightPool','settings':{'lights':128}}");
    double entities;
    uint32_t ticks = 0;
    do {
        if (ticks > LOADING_TICKS_MAX) bench_fail("the city does not finish loading");
        call(trip, "play.step", "{'ticks':60}");
        ticks += 60;
    } while (count_sections(trip, &entities));
    call(trip, "subscene.open", "{'id':'d%u-%u'}", trip->districts / 2, trip->districts / 2);
    call(trip, "play.step", "{'ticks':60}");
    call(trip, "play.input", "{'key':'KeyW','down':true}");
    call(trip, "play.input", "{'key':'ShiftLeft','down':true}");
    call(trip, "play.start", "{}");
    return entities;
}

#define SET(id, path) \
    "{'ops':[{'op':'set','id':'" id "','path':'/components/" path "','value':%g}]}"

/* In turn: a waypoint of the avenue below, a whole tower, one of its lights, and a setting. */
static void edit(flight *trip, uint32_t serial) {
    uint32_t middle = trip->districts / 2;
    double amount = serial % 97 / 10.0;
    switch (serial % 4) {
    case 0:
        call(trip, "scene.edit", SET("north-%u-low-6", "Transform/position/1"), middle,
             58 + amount);
        break;
    case 1:
        call(trip, "scene.edit", SET("d%u-%u-b0-t0", "Transform/position/0"), middle, middle,
             -35 + amount);
        break;
    case 2:
        call(trip, "scene.edit", SET("d%u-%u-b0/lamp-0", "Light/intensity"), middle, middle,
             1000 + 100 * amount);
        break;
    default:
        call(trip, "scene.edit", SET("systems", "TrafficSettings/followDistance"), 20 + amount);
    }
}

static double lesser(double a, double b) {
    return a < b ? a : b;
}

static void fly(flight *trip) {
    double start = bench_now();
    trip->least = take_census(trip);
    for (uint32_t serial = 0; serial < trip->seconds * EDITS_A_SECOND; serial++) {
        double early = start + (double)serial / EDITS_A_SECOND - bench_now();
        if (early > 0) usleep((useconds_t)(early * 1e6));
        double sent = bench_now();
        edit(trip, serial);
        trip->edit_seconds[serial] = bench_now() - sent;
        if ((serial + 1) % EDITS_A_SECOND) continue;
        census now = take_census(trip), *least = &trip->least;
        *least =
            (census){lesser(least->entities, now.entities), lesser(least->vehicles, now.vehicles),
                     lesser(least->emitters, now.emitters)};
        trip->traffic_seconds[serial / EDITS_A_SECOND] = traffic_seconds(trip);
    }
    call(trip, "play.pause", "{}");
}

static void report(flight *trip, const remote *server, double entities, double flown) {
    const census *least = &trip->least;
    uint32_t edits = trip->seconds * EDITS_A_SECOND;
    ll_text_printf(
        bench_notes(),
        "The city has %.0f entities, and was baked and opened in %.3g s. Over %.0f m of flight, at "
        "least %.0f were loaded, with %.0f emitters and %.0f vehicles. A tick took %.3g ms at the "
        "median and %.3g ms at most; an edit %.3g ms at the median and %.3g ms at p99.\n",
        entities, remote_starting_seconds(server), flown, least->entities, least->emitters,
        least->vehicles, 1000 * client_tick_seconds(&trip->client, "work", "p50", 0),
        1000 * client_tick_seconds(&trip->client, "work", "max", 0),
        1000 * bench_percentile(trip->edit_seconds, edits, 50),
        1000 * bench_percentile(trip->edit_seconds, edits, 99));
    if (trip->districts < DISTRICTS) return;
    /* A vehicle that leaves is replaced when a spawner is next free. */
    if (entities < ENTITIES || least->entities < LOADED || least->emitters < EMITTERS ||
        least->vehicles < 0.99 * VEHICLES || flown < FLOWN_METRES)
        bench_fail("the flight fell short of its scale. %s", bench_notes()->data);
}

static void *measure(void) {
    const char *districts = getenv("LIVELINK_CITY_DISTRICTS");
    if (!districts) districts = "10";
    const char *const options[] = {
        "--districts", districts,    "--blocks", "4",        "--detail",
        "5",           "--vehicles", "5000",     "--sounds", "examples/city/sounds",
        NULL};
    remote *server = remote_start_city(options);
    flight trip = {client_open(remote_port(server)),
                   .districts = (uint32_t)strtoul(districts, NULL, 10)};
    if (trip.districts > DISTRICTS)
        bench_fail("the city has at most %d districts a side", DISTRICTS);
    trip.seconds = trip.districts * SECONDS_A_DISTRICT;
    double entities = take_off(&trip), from = ship_z(&trip);
    fly(&trip);
    report(&trip, server, entities, from - ship_z(&trip));

    double *figures = ll_alloc(FIGURES * sizeof *figures);
    figures[TICK] = client_tick_seconds(&trip.client, "work", "p99", 0);
    figures[RESPONSE] = client_tick_seconds(&trip.client, "response", "p99", 0);
    figures[TRAFFIC] = bench_percentile(trip.traffic_seconds, trip.seconds, 50);
    figures[MEMORY] = (double)remote_peak_bytes(server);
    client_close(&trip.client);
    remote_stop(server);
    return figures;
}

static double sample(void *figures, bench_side side, int which) {
    return side == BENCH_WORK ? ((const double *)figures)[which] : TARGETS[which];
}

static const bench_row ROWS[] = {
    {"scale/tick", "A tick of the 4.5 million city, at p99", "A 60th of a second", 1, 1, sample,
     TICK},
    {"scale/response", "The same from when it was due, so with edits and streaming",
     "A 60th of a second", 1, 1, sample, RESPONSE},
    {"scale/traffic", "Its 5,000 vehicles, in a tick", "Their budget", 1, 1, sample, TRAFFIC},
    {"memory/scale", "The server's peak, baking included", "2 GiB", 1, 1, sample, MEMORY},
    {0},
};

const bench_suite bench_scale = {measure, ll_free, .rows = ROWS};
