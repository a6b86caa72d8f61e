/* A link in this process, with its files in memory. Whatever goes wrong ends the run. */
#ifndef TESTS_BENCH_STAGE_H
#define TESTS_BENCH_STAGE_H

#include "diff/link.h"
#include "tests/unit/support/level.h"

typedef struct stage {
    ll_host *host;
    ll_link *link;
    double opening_seconds;
} stage;

/* The scene may name a level's prefabs. */
stage stage_open_text(const ll_text *scene);
stage stage_open(const level *level);
void stage_close(stage *stage);

/* Both return the seconds that the link took, which leaves out parsing the operations. */
double stage_edit(const stage *stage, const char *ops);
double stage_refuse(const stage *stage, const char *ops); /* For those that must fail. */

ll_entity stage_find(const stage *stage, const char *guid);
/* Instantiates a level's declared prefab in one call, and returns the seconds that it took. */
double stage_spawn(const stage *stage, uint32_t count);

#endif
