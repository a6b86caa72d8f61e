/* Generates a city at night as scene files. The same plan gives the same bytes on any machine. */
#ifndef LL_SERVER_CITY_H
#define LL_SERVER_CITY_H

#include "world/base/text.h"

#define LL_CITY_SCENE "city.scene.json"
#define LL_CITY_SOUNDS "sounds"

enum { LL_CITY_DISTRICTS_MAX = 32, LL_CITY_BLOCKS_MAX = 6, LL_CITY_DETAIL_MAX = 8 };

enum { LL_CITY_CLIPS = 15 };

/* The files that a city with sound names, from its folder. */
extern const char *const ll_city_clips[LL_CITY_CLIPS];

typedef struct ll_city_plan {
    uint64_t seed;
    uint32_t districts; /* Along each side of the city; at least 2. */
    uint32_t blocks;    /* Along each side of a district. */
    uint32_t detail;    /* From 1: how many fittings and sound emitters a tower has. */
    uint32_t vehicles;
    bool sound; /* Whether the clips will be in LL_CITY_SOUNDS. */

    /* Takes each file, by its path from the city's folder. After a failure it gets no more. */
    bool (*put)(void *context, const char *path, const ll_text *content);
    void *context;
} ll_city_plan;

bool ll_city_generate(const ll_city_plan *plan);

#endif
