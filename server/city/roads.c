/* Avenues run above the streets between districts, each way and on two decks. Those that cross are
 * at different heights, and ramps make right turns from one to the other. */
#include "server/city/writer.h"

enum { DECKS = 2, KEEP_RIGHT_METRES = 15, RAMP_PERCENT = 20 };

/* Each is a right turn from the one before. */
static const struct {
    const char *name;
    float x, z;
} WAYS[] = {{"north", 0, -1}, {"east", 1, 0}, {"south", 0, 1}, {"west", -1, 0}};

typedef struct avenue {
    uint32_t way, border, deck;
} avenue;

static ll__label id_of(avenue road) {
    return ll__city_label("%s-%u-%s", WAYS[road.way].name, road.border, road.deck ? "high" : "low");
}

static float height_of(avenue road) {
    return 62 + (float)(road.way % 2) * 26 + (float)road.deck * 56;
}

/* From `origin`, so far ahead and to the right, for one who travels that way. */
static ll_vec3 from(ll_vec3 origin, uint32_t way, float ahead, float right) {
    return (ll_vec3){origin.x + WAYS[way].x * ahead - WAYS[way].z * right, origin.y,
                     origin.z + WAYS[way].z * ahead + WAYS[way].x * right};
}

/* One is beside the middle of each block, and one more lies beyond each edge of the city. */
static uint32_t count_waypoints(const ll__city *city) {
    return city->plan->districts * city->plan->blocks + 2;
}

/* The last one before a border that it crosses. */
static uint32_t waypoint_before(const ll__city *city, avenue road, uint32_t border) {
    bool ascending = WAYS[road.way].x + WAYS[road.way].z > 0;
    return (ascending ? border : city->plan->districts - border) * city->plan->blocks;
}

static void add_avenue(ll__city *city, avenue road, uint32_t vehicles) {
    ll__label id = id_of(road);
    ll__city_add_with(city, (ll__part){id.text, .parent = "avenues"},
                      "'Road': {'width': 22, 'minSpeed': %u, 'maxSpeed': %u, 'startWith': %u}",
                      11 + 4 * road.deck, 16 + 5 * road.deck, vehicles);
    float across = ll__border_at(city, road.border);
    ll_vec3 middle = road.way % 2 ? (ll_vec3){0, 0, across} : (ll_vec3){across, 0, 0};
    for (uint32_t i = 0; i < count_waypoints(city); i++) {
        middle.y = height_of(road) + (float)ll__city_pick(city, 9) - 4;
        float ahead = ll__border_at(city, 0) + ((float)i - 0.5F) * LL__BLOCK_METRES;
        ll__city_add_with(city,
                          (ll__part){ll__city_label("%s-%u", id.text, i).text, .parent = id.text,
                                     .at = from(middle, road.way, ahead, KEEP_RIGHT_METRES)},
                          "'RoadWaypoint': {}");
    }
}

/* At the crossing of two borders. */
static void add_ramp(ll__city *city, uint32_t column, uint32_t row, uint32_t way, uint32_t deck) {
    static const ll_vec2 CURVE[] = {{-100, 15}, {-58, 17}, {-27, 27}, {-17, 58}, {-15, 100}};
    avenue left = {way, way % 2 ? row : column, deck};
    avenue joined = {(way + 1) % 4, way % 2 ? column : row, deck};
    ll__label id = ll__city_label("ramp-%u-%u-%s", column, row, deck ? "high" : "low");
    ll__city_add_with(
        city, (ll__part){id.text, .parent = "ramps"},
        "'Road': {'lanes': 1, 'minSpeed': 11, 'maxSpeed': 14, 'ramp': true, 'chance': %d}",
        RAMP_PERCENT);
    ll_vec3 crossing = {ll__border_at(city, column), 0, ll__border_at(city, row)};
    for (uint32_t i = 0; i < 5; i++) {
        crossing.y = height_of(left) + (height_of(joined) - height_of(left)) * (float)i / 4;
        ll__label at = {""};
        if (i == 0)
            at = ll__city_label("'at': '%s-%u'", id_of(left).text,
                                waypoint_before(city, left, joined.border));
        if (i == 4)
            at = ll__city_label("'at': '%s-%u'", id_of(joined).text,
                                waypoint_before(city, joined, left.border) + 1);
        ll__city_add_with(city,
                          (ll__part){ll__city_label("%s-%u", id.text, i).text, .parent = id.text,
                                     .at = from(crossing, way, CURVE[i].x, CURVE[i].y)},
                          "'RoadWaypoint': {%s}", at.text);
    }
}

void ll__city_roads(ll__city *city) {
    uint32_t borders = city->plan->districts - 1, avenues = borders * 4 * DECKS;
    ll__city_add(city, (ll__part){"avenues", .name = "Avenues"});
    for (uint32_t i = 0; i < avenues; i++)
        add_avenue(city, (avenue){i % 4, 1 + i / (4 * DECKS), i / 4 % DECKS},
                   (city->plan->vehicles + i) / avenues);
    ll__city_add(city, (ll__part){"ramps", .name = "Ramps"});
    for (uint32_t column = 1; column <= borders; column++)
        for (uint32_t row = 1; row <= borders; row++)
            for (uint32_t deck = 0; deck < DECKS; deck++)
                add_ramp(city, column, row, ll__city_pick(city, 4), deck);
}
