/* A service with its files in memory and a clock that moves only when told, and clients of it.
 * JSON is written here with ' for ". A failed expectation fails the test. */
#ifndef TESTS_SUPPORT_RIG_H
#define TESTS_SUPPORT_RIG_H

#include "protocol/service.h"
#include "tests/unit/support/memory_host.h"
#include "tests/unit/support/test.h"
#include "world/base/json_write.h"

#define MILLISECOND UINT64_C(1000000)
#define SECOND (1000 * MILLISECOND)

typedef struct rig {
    ll_host *host;
    ll_service *service;
    uint64_t now;
    uint64_t reading_ns; /* Passes at each reading of the clock, as if work took time. */
    bool slow_disk;      /* A save then lasts until rig_finish_save. */
    const ll_save *save;
    LL_VEC(struct peer *) peers;
} rig;

typedef struct peer {
    rig *rig;
    ll_session *session;
    size_t backlog;
    uint32_t replies;
    ll_text reply;     /* The last one, */
    cJSON *reply_json; /* and parsed; NULL if it was empty. */
    ll_text picked;
    ll_text order;        /* A letter a message: r for a reply, n a notification, b binary. */
    cJSON *notifications; /* An array. */
    LL_VEC(ll_text) frames;
} peer;

/* Serves main.scene.json, with these objects and the type Health {hp, guard, squad}. */
rig *rig_create(const char *objects);
/* Serves the main.scene.json of a memory host, which it takes over. */
rig *rig_serve(ll_host *host, ll_module_fn *const *modules);
/* With objects o0, o1 and so on, each having `components`. */
rig *rig_create_many(uint32_t count, const char *components);
void rig_destroy(rig *rig); /* And its peers. */
void rig_put_scene(rig *rig, const char *path, const char *objects);
ll_world *rig_world(const rig *rig);
/* Advances until nothing is due now; returns when something next is. */
uint64_t rig_settle(rig *rig);
void rig_run(rig *rig, uint64_t duration_ns);
void rig_finish_save(rig *rig, const ll_error *error);

peer *peer_open(rig *rig, bool streams);
void peer_close(peer *peer);
void peer_send(peer *peer, const char *message);
/* Sends a request, without advancing the service. `params` is a format. */
void peer_request(peer *peer, const char *method, const char *params, ...) LL_PRINTF(3, 4);
/* Sends a request, and settles; returns the result, which lasts until the next reply. */
const cJSON *peer_call(peer *peer, const char *method, const char *params, ...) LL_PRINTF(3, 4);
/* The text of the part of the last reply, or of the notifications, at a JSON Pointer. */
const char *peer_reply_at(peer *peer, const char *pointer);
const char *peer_heard_at(peer *peer, const char *pointer);
int peer_heard(const peer *peer); /* How many notifications. */
void peer_forget(peer *peer);     /* Its notifications, frames and their order. */
void peer_drain(peer *peer);

#define assert_reply(peer, pointer, json) \
    rig_check_json(peer_reply_at(peer, pointer), json, __FILE__, __LINE__)
#define assert_heard(peer, pointer, json) \
    rig_check_json(peer_heard_at(peer, pointer), json, __FILE__, __LINE__)
void rig_check_json(const char *actual, const char *expected, const char *file, int line);

#endif
