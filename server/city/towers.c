/* The prefabs of buildings. A tower is a stack of `storeys` prefabs, of six floors each.
 *
 * Windows cost little: one glowing bar goes right through a tower and shows on two faces, and dark
 * piers that run the height of the walls cut each bar into panes. */
#include "server/city/writer.h"
#include "world/base/vec.h"

enum {
    STOREYS_KINDS = 6,
    FLOORS = 6,
    FLOOR_METRES = 4,
    STOREYS_METRES = FLOORS * FLOOR_METRES,
    WALL_METRES = 40,
    BAYS = 10,
    BAY_METRES = WALL_METRES / BAYS,
    STACK_MAX = 16,
    FITTINGS_A_DETAIL = 18,
    FAR_BAYS_MIN = 3, /* Narrower bars are left out of the view from afar. */
};

static const ll__paint WALLS[] = {
    {0.1F, 0.11F, 0.15F, 0}, {0.14F, 0.12F, 0.13F, 0}, {0.07F, 0.1F, 0.13F, 0}};
static const ll__paint METAL = {0.2F, 0.21F, 0.24F, 0}, BEACON = {1, 0.05F, 0.03F, 2};
/* Bright and dim, for homes and for offices. */
static const ll__paint GLASS[2][2] = {{{1, 0.62F, 0.25F, 1}, {0.42F, 0.2F, 0.07F, 1}},
                                      {{0.6F, 0.82F, 1, 1}, {0.09F, 0.2F, 0.34F, 1}}};
static const ll__paint NEON[] = {{1, 0.04F, 0.4F, 1.5F},
                                 {0.02F, 0.75F, 1, 1.5F},
                                 {1, 0.25F, 0.02F, 1.5F},
                                 {0.4F, 0.1F, 1, 1.5F}};

/* A run of lit windows. */
typedef struct bar {
    uint32_t floor, first, bays;
    bool sideways;
    const ll__paint *paint;
} bar;

typedef struct storeys {
    bar bars[2 * FLOORS * BAYS];
    uint32_t count;
} storeys;

typedef struct tower {
    const ll__paint *wall, *neon;
    uint32_t stack;
    uint32_t kinds[STACK_MAX];
    float scales[STACK_MAX]; /* Of each level's footprint. */
    bool spire;
} tower;

/* --- Storeys --- */

static void plan_floor(ll__city *city, storeys *plan, uint32_t floor, bool sideways, uint32_t use) {
    for (uint32_t first = ll__city_pick(city, 7); first < BAYS;) {
        uint32_t bays = 1 + ll__city_pick(city, use ? 6 : 3);
        if (bays > BAYS - first) bays = BAYS - first;
        const ll__paint *paint = &GLASS[use][ll__city_pick(city, 2)];
        plan->bars[plan->count++] = (bar){floor, first, bays, sideways, paint};
        first += bays + 1 + ll__city_pick(city, 6);
    }
}

static void add_bar(ll__city *city, ll__part part, const bar *lit, float base, float scale) {
    float middle =
        (((float)lit->first + (float)lit->bays / 2) * BAY_METRES - WALL_METRES / 2.0F) * scale;
    float width = ((float)lit->bays * BAY_METRES - 1) * scale, depth = (WALL_METRES + 0.6F) * scale;
    float y = base + ((float)lit->floor + 0.55F) * FLOOR_METRES;
    part.at = lit->sideways ? (ll_vec3){0, y, middle} : (ll_vec3){middle, y, 0};
    part.size = lit->sideways ? (ll_vec3){depth, 1.8F, width} : (ll_vec3){width, 1.8F, depth};
    part.paint = lit->paint;
    ll__city_add(city, part);
}

/* A point that is `out` from the tower's axis on one of its four faces, and `along` that face. */
static ll_vec3 on_face(uint32_t face, float along, float y, float out) {
    if (face & 2) out = -out;
    return face & 1 ? (ll_vec3){out, y, along} : (ll_vec3){along, y, out};
}

static ll_vec3 somewhere_on_a_wall(ll__city *city) {
    uint32_t face = ll__city_pick(city, 4), floor = ll__city_pick(city, FLOORS);
    float along = ll__city_between(city, -18, 18);
    return on_face(face, along, (float)(floor * FLOOR_METRES) + 0.6F, WALL_METRES / 2.0F + 0.7F);
}

static void add_fittings(ll__city *city) {
    uint32_t detail = city->plan->detail;
    if (detail > 1)
        ll__city_add_with(
            city, (ll__part){"fittings", .parent = "storeys"},
            "'LodGroup': {'size': 40, 'levels': [{'height': 0.2, 'objects': ['fittings']}]}");
    for (uint32_t i = 0; i < FITTINGS_A_DETAIL * (detail - 1); i++)
        ll__city_add(city, (ll__part){ll__city_label("fitting-%u", i).text, .parent = "fittings",
                                      .at = somewhere_on_a_wall(city), .size = {1.6F, 1, 1.6F},
                                      .paint = &METAL});
    for (uint32_t i = 0; city->plan->sound && i < 2 * detail - 1; i++)
        ll__city_add_with(city,
                          (ll__part){ll__city_label("vent-%u", i).text, .parent = "storeys",
                                     .at = somewhere_on_a_wall(city)},
                          "'SoundEmitter': {'clips': ['../sounds/vent.wav', '../sounds/air.wav'], "
                          "'volume': %g, 'near': 10, 'far': 120, 'falloff': 1}",
                          0.06 / (2 * detail - 1));
}

static void write_storeys(ll__city *city, uint32_t kind, storeys *plan) {
    for (uint32_t i = 0; i < 2 * FLOORS; i++)
        plan_floor(city, plan, i / 2, i % 2, kind % 2);
    ll__city_add(city, (ll__part){.id = "storeys"});
    for (uint32_t i = 0; i < plan->count; i++)
        add_bar(city, (ll__part){ll__city_label("windows-%u", i).text, .parent = "storeys"},
                &plan->bars[i], 0, 1);
    add_fittings(city);
    ll__city_put(city, ll__city_label("prefabs/storeys-%u.scene.json", kind).text);
}

/* --- Towers --- */

static tower plan_tower(ll__city *city, uint32_t kind) {
    tower plan = {.wall = &WALLS[kind % LL_COUNT(WALLS)],
                  .neon = &NEON[kind % LL_COUNT(NEON)],
                  .stack = 3 + kind + kind / 4,
                  .spire = kind >= 5};
    float scale = 1.15F;
    for (uint32_t level = 0; level < plan.stack; level++) {
        if (level >= 3 && scale > 0.7F && ll__city_pick(city, 4) == 0) scale -= 0.2F;
        uint32_t use = ll__city_pick(city, 8) ? kind % 2 : 1 - kind % 2;
        plan.kinds[level] = 2 * ll__city_pick(city, STOREYS_KINDS / 2) + use;
        plan.scales[level] = scale;
    }
    return plan;
}

static void add_piers(ll__city *city, const ll__part *walls) {
    for (uint32_t i = 0; i < 2 * (BAYS - 1); i++) {
        uint32_t bay = i / 2 + 1;
        float along = ((float)bay / BAYS - 0.5F) * walls->size.x, depth = walls->size.x + 1.2F;
        float height = walls->size.y - 0.4F;
        ll__city_add(
            city,
            (ll__part){ll__city_label("%s-pier-%u", walls->id, i).text, .parent = "piers",
                       .at = on_face(i % 2, along, walls->at.y, 0),
                       .size = i % 2 ? (ll_vec3){depth, height, 1} : (ll_vec3){1, height, depth},
                       .paint = walls->paint});
    }
}

/* What the tower has both near and far: its walls, a band of neon under each roof, and a spire. */
static void add_outline(ll__city *city, const tower *plan, const char *parent, bool piers) {
    for (uint32_t from = 0, to = 0; from < plan->stack; from = to) {
        while (to < plan->stack && plan->scales[to] == plan->scales[from])
            to++;
        float side = WALL_METRES * plan->scales[from], top = (float)(to * STOREYS_METRES) + 3;
        float height = top - (float)(from * STOREYS_METRES);
        ll__label id = ll__city_label("%s-walls-%u", parent, from);
        ll__part walls = {id.text, .parent = parent, .at = {0, top - height / 2, 0},
                          .size = {side, height, side}, .paint = plan->wall};
        ll__city_add(city, walls);
        if (piers) add_piers(city, &walls);
        if (to < plan->stack || plan->stack % 3 == 1) continue;
        ll__city_add(city, (ll__part){ll__city_label("%s-band", parent).text, .parent = parent,
                                      .at = {0, top - 1.8F, 0},
                                      .size = {side + 1.6F, 1, side + 1.6F}, .paint = plan->neon});
    }
    float roof = (float)(plan->stack * STOREYS_METRES) + 3;
    ll__city_add(city, (ll__part){ll__city_label("%s-plant", parent).text, .parent = parent,
                                  .at = {2, roof + 3, -2}, .size = {14, 6, 10}, .paint = &METAL});
    if (!plan->spire) return;
    ll__city_add(city,
                 (ll__part){ll__city_label("%s-spire", parent).text, .parent = parent,
                            .at = {0, roof + 20, 0}, .size = {1.2F, 40, 1.2F}, .paint = &METAL});
    ll__city_add(city,
                 (ll__part){ll__city_label("%s-beacon", parent).text, .parent = parent,
                            .at = {0, roof + 41, 0}, .size = {2.4F, 2.4F, 2.4F}, .paint = &BEACON});
}

/* A column of glowing letters that stands out from a corner, with its light and its buzz. */
static void add_sign(ll__city *city, const tower *plan, uint32_t face) {
    uint32_t level = 1 + ll__city_pick(city, plan->stack < 7 ? plan->stack - 2 : 5);
    uint32_t letters = 3 + ll__city_pick(city, 3);
    const ll__paint *neon = &NEON[ll__city_pick(city, LL_COUNT(NEON))];
    float half = WALL_METRES * plan->scales[level] / 2, y = (float)(level * STOREYS_METRES);
    float along = face & 2 ? 2 - half : half - 2, height = (float)letters * 6;
    ll__label id = ll__city_label("sign-%u", face);
    ll_vec3 size = on_face(face & 1, 1, 4.6F, 5);
    for (uint32_t i = 0; i < letters; i++)
        ll__city_add(city, (ll__part){ll__city_label("%s-%u", id.text, i).text, .parent = "near",
                                      .at = on_face(face, along, y + 3 + (float)i * 6, half + 3.6F),
                                      .size = size, .paint = neon});
    size.y = height;
    ll__part whole = {.at = on_face(face, along, y + height / 2, half + 3.6F)};
    ll__city_add(city, (ll__part){ll__city_label("far-%s", id.text).text, .parent = "far",
                                  .at = whole.at, .size = size, .paint = neon});
    ll__city_add_with(
        city,
        (ll__part){id.text, .parent = "near",
                   .at = on_face(face, along * 0.7F, whole.at.y, half + 12)},
        "'Light': {'color': [%g, %g, %g, 1], 'intensity': 4000, 'range': 90}, 'PooledLight': {}%s",
        neon->red, neon->green, neon->blue,
        city->plan->sound ? ", 'SoundEmitter': {'clips': ['../sounds/neon.wav'], 'volume': 0.15, "
                            "'near': 10, 'far': 100, 'falloff': 1}"
                          : "");
}

static void add_level(ll__city *city, const tower *plan, uint32_t level, const storeys *kinds) {
    float scale = plan->scales[level], base = (float)(level * STOREYS_METRES);
    ll__city_add(
        city, (ll__part){ll__city_label("level-%u", level).text, .parent = "near",
                         .prefab = ll__city_label("storeys-%u.scene.json", plan->kinds[level]).text,
                         .at = {0, base, 0}, .size = {scale, 1, scale}});
    const storeys *near = &kinds[plan->kinds[level]];
    for (uint32_t i = 0; i < near->count; i++)
        if (near->bars[i].bays >= FAR_BAYS_MIN)
            add_bar(city, (ll__part){ll__city_label("far-%u-%u", level, i).text, .parent = "far"},
                    &near->bars[i], base, scale);
}

static void write_tower(ll__city *city, uint32_t kind, const storeys *kinds) {
    tower plan = plan_tower(city, kind);
    uint32_t middle = plan.stack * STOREYS_METRES / 2;
    ll__city_add_with(city, (ll__part){.id = "tower"},
                      "'Hlod': {'size': 100, 'center': [0, %u, 0], 'levels': "
                      "[{'height': 0.14, 'root': 'near'}, {'height': 0, 'root': 'far'}]}",
                      middle);
    ll__city_add(city, (ll__part){"near", .parent = "tower"});
    ll__city_add(city, (ll__part){"far", .parent = "tower"});
    ll__city_add_with(city, (ll__part){"piers", .parent = "near"},
                      "'LodGroup': {'size': 100, 'center': [0, %u, 0], 'levels': [{'height': 0.2, "
                      "'objects': ['piers']}]}",
                      middle);
    add_outline(city, &plan, "near", true);
    add_outline(city, &plan, "far", false);
    for (uint32_t level = 0; level < plan.stack; level++)
        add_level(city, &plan, level, kinds);
    add_sign(city, &plan, kind % 4);
    add_sign(city, &plan, (kind + 1 + kind / 4) % 4);
    ll__city_put(city, ll__city_label("prefabs/tower-%u.scene.json", kind).text);
}

void ll__city_towers(ll__city *city) {
    storeys kinds[STOREYS_KINDS] = {0};
    for (uint32_t kind = 0; kind < STOREYS_KINDS; kind++)
        write_storeys(city, kind, &kinds[kind]);
    for (uint32_t kind = 0; kind < LL__TOWER_KINDS; kind++)
        write_tower(city, kind, kinds);
}
