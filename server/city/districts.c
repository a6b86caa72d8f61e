/* A district is a subscene: a square of blocks, each with four towers and the streets around it. */
#include <math.h>

#include "server/city/writer.h"

enum { LOT_METRES = (LL__BLOCK_METRES - LL__STREET_METRES) / 2, LAMPS_A_SIDE = 4 };

static const ll__paint ASPHALT = {0.05F, 0.05F, 0.07F, 0}, PAVING = {0.13F, 0.12F, 0.14F, 0};
static const ll__paint SHOPS = {1, 0.4F, 0.1F, 0.6F}, SODIUM = {1, 0.55F, 0.18F, 2};

void ll__city_block(ll__city *city) {
    float side = 2 * LOT_METRES + 8, kerb = side / 2 + 10;
    ll__city_add(city, (ll__part){.id = "block"});
    ll__city_add(city,
                 (ll__part){"street", .parent = "block", .at = {0, -7, 0},
                            .size = {LL__BLOCK_METRES, 2, LL__BLOCK_METRES}, .paint = &ASPHALT});
    ll__city_add(city, (ll__part){"podium", .parent = "block", .at = {0, -3, 0},
                                  .size = {side, 6, side}, .paint = &PAVING});
    ll__city_add(city, (ll__part){"shops", .parent = "block", .at = {0, -4, 0},
                                  .size = {side + 1, 2.4F, side + 1}, .paint = &SHOPS});
    ll__city_add_with(city, (ll__part){"lamps", .parent = "block"}, "'Section': {'number': 1}");
    for (uint32_t i = 0; i < 4 * LAMPS_A_SIDE; i++) {
        uint32_t place = i / 4;
        float along = ((float)place + 0.5F) / LAMPS_A_SIDE * 2 * kerb - kerb,
              out = i & 2 ? kerb : -kerb;
        ll__city_add_with(
            city,
            (ll__part){ll__city_label("lamp-%u", i).text, .parent = "lamps",
                       .at = i & 1 ? (ll_vec3){out, 4, along} : (ll_vec3){along, 4, out},
                       .size = {1.6F, 0.6F, 1.6F}, .paint = &SODIUM},
            "'Light': {'color': [1, 0.55, 0.18, 1], 'intensity': 1500, 'range': 50}, "
            "'PooledLight': {}");
    }
    if (city->plan->sound)
        ll__city_add_with(city, (ll__part){"crowd", .parent = "lamps", .at = {kerb, 0, kerb}},
                          "'SoundEmitter': {'clips': ['../sounds/crowd.wav'], 'volume': 0.3, "
                          "'near': 25, 'far': 250, 'falloff': 1}");
    ll__city_put(city, "prefabs/block.scene.json");
}

/* Taller towards the middle of the city. */
static uint32_t tower_kind(ll__city *city, ll_vec3 at) {
    float outwards = sqrtf(at.x * at.x + at.z * at.z) / -ll__border_at(city, 0);
    float kind = (1 - 0.55F * outwards) * ll__city_between(city, 1, LL__TOWER_KINDS + 2);
    return (uint32_t)fminf(kind, LL__TOWER_KINDS - 1);
}

static void add_block(ll__city *city, const char *district, uint32_t number, ll_vec3 middle) {
    ll__label id = ll__city_label("%s-b%u", district, number);
    ll__city_add_with(city,
                      (ll__part){id.text, .prefab = "../prefabs/block.scene.json", .at = middle},
                      "'Static': {}");
    for (uint32_t lot = 0; lot < 4; lot++) {
        ll__part tower = {.parent = id.text,
                          .at = {(lot & 1 ? 0.5F : -0.5F) * LOT_METRES, 0,
                                 (lot & 2 ? 0.5F : -0.5F) * LOT_METRES}};
        ll__label name = ll__city_label("%s-t%u", id.text, lot);
        ll__label prefab =
            ll__city_label("../prefabs/tower-%u.scene.json", tower_kind(city, middle));
        tower.id = name.text;
        tower.prefab = prefab.text;
        tower.turn.y = (float)(90 * ll__city_pick(city, 4));
        tower.size.x = ll__city_between(city, 0.85F, 1.15F);
        tower.size.y = ll__city_between(city, 0.9F, 1.2F);
        tower.size.z = ll__city_between(city, 0.85F, 1.15F);
        ll__city_add(city, tower);
    }
}

void ll__city_district(ll__city *city, uint32_t column, uint32_t row) {
    ll__label id = ll__district_id(column, row);
    uint32_t blocks = city->plan->blocks;
    for (uint32_t x = 0; x < blocks; x++)
        for (uint32_t z = 0; z < blocks; z++)
            add_block(city, id.text, x * blocks + z,
                      (ll_vec3){ll__border_at(city, column) + ((float)x + 0.5F) * LL__BLOCK_METRES,
                                0,
                                ll__border_at(city, row) + ((float)z + 0.5F) * LL__BLOCK_METRES});
    ll__city_put(city, ll__city_label("districts/%s.scene.json", id.text).text);
}
