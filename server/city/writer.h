/* What the parts of the generator share: dice, the city's measures, and writing objects, one to a
 * line. JSON is written here with ' for ". */
#ifndef LL_SERVER_CITY_WRITER_H
#define LL_SERVER_CITY_WRITER_H

#include "livelink/math.h"
#include "server/city/city.h"

enum {
    LL__BLOCK_METRES = 200, /* From the middle of one street to that of the next. */
    LL__STREET_METRES = 76,
    LL__TOWER_KINDS = 10, /* From the lowest to the tallest. */
    LL__CAR_KINDS = 4,
};

typedef struct ll__city {
    const ll_city_plan *plan;
    uint64_t dice;
    ll_text file; /* The one being written. */
    bool failed;
} ll__city;

/* Each throw must be a statement of its own: C leaves the order of arguments open. */
uint32_t ll__city_pick(ll__city *city, uint32_t choices);
float ll__city_between(ll__city *city, float low, float high);

typedef struct ll__label {
    char text[64];
} ll__label;

ll__label ll__city_label(const char *format, ...) LL_PRINTF(1, 2);

typedef struct ll__paint {
    float red, green, blue, emission;
} ll__paint;

/* What is zero is left out. */
typedef struct ll__part {
    const char *id, *name, *parent, *prefab;
    ll_vec3 at, turn, size;
    const ll__paint *paint;
    const char *mesh; /* With `paint`; NULL for a cube. */
} ll__part;

void ll__city_add(ll__city *city, ll__part part);
/* The format gives further components: "'Spin': {'speed': %g}". */
void ll__city_add_with(ll__city *city, ll__part part, const char *format, ...) LL_PRINTF(3, 4);
/* Hands over the objects added since the last file. */
void ll__city_put(ll__city *city, const char *path);
/* Both hand over another file, and empty its text. */
void ll__city_put_json(ll__city *city, const char *path, ll_text *json);
void ll__city_put_bytes(ll__city *city, const char *path, ll_text *content);

static inline float ll__district_metres(const ll__city *city) {
    return (float)(city->plan->blocks * LL__BLOCK_METRES);
}

/* Where the nth border between districts lies, along x or z. The city is centred on the origin. */
static inline float ll__border_at(const ll__city *city, uint32_t n) {
    return ((float)n - (float)city->plan->districts / 2) * ll__district_metres(city);
}

/* Each of these writes whole files, */
void ll__city_towers(ll__city *city);
void ll__city_cars(ll__city *city);
void ll__city_block(ll__city *city);
void ll__city_district(ll__city *city, uint32_t column, uint32_t row);
/* and these add to the main scene. */
void ll__city_roads(ll__city *city);
void ll__city_ship(ll__city *city);

static inline ll__label ll__district_id(uint32_t column, uint32_t row) {
    return ll__city_label("d%u-%u", column, row);
}

#endif
