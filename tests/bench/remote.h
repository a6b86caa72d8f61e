/* The real server, started on a free loopback port, and one keep-alive connection to it. The binary
 * is $LIVELINK_BINARY, or build/livelink. Whatever goes wrong ends the run. */
#ifndef TESTS_BENCH_REMOTE_H
#define TESTS_BENCH_REMOTE_H

#include "tests/unit/support/level.h"

typedef struct remote remote;

/* Serves the level from a temporary folder, which goes when the server is stopped. */
remote *remote_start(const level *level);
/* The same for a copy of the files in `folder`, of which `scene` is one. */
remote *remote_start_copy(const char *folder, const char *scene);
/* The same for what `livelink city` makes with these options, which end with NULL. */
remote *remote_start_city(const char *const *options);
void remote_make_city(const char *folder, const char *const *options); /* Only makes it. */
void remote_stop(remote *remote);
uint16_t remote_port(const remote *remote);
double remote_starting_seconds(const remote *remote); /* Until it was listening. */
double remote_cpu_seconds(const remote *remote);      /* Of all its threads, so far. */
uint64_t remote_resident_bytes(const remote *remote); /* 0 where the system does not say. */
uint64_t remote_peak_bytes(const remote *remote);     /* The most that it has been. */
/* Returns the seconds from sending `scene.edit` to having all of its reply. */
double remote_edit(remote *remote, const char *ops);
double remote_call(remote *remote, const char *method, const char *ops); /* `ops` may be NULL. */

#endif
