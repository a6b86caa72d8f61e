/* Threads that share a range of work with the caller, and sleep when there is none. */
#ifndef LL_ECS_WORKERS_H
#define LL_ECS_WORKERS_H

#include <stdint.h>

typedef struct ll__workers ll__workers;
typedef void ll__range_fn(void *context, uint32_t first, uint32_t end);

/* Up to `count` threads besides the caller's: as many as the system gives. */
ll__workers *ll__workers_create(uint32_t count);
void ll__workers_destroy(ll__workers *workers); /* NULL does nothing. */
/* Calls `run` on ranges that cover 0 to `count` once, and returns when all are done. */
void ll__workers_run(ll__workers *workers, uint32_t count, ll__range_fn *run, void *context);

#endif
