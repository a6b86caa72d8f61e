/* A game in a temporary folder, and a client for its server that polls the game while it waits. */
#ifndef TESTS_SUPPORT_EMBEDDED_H
#define TESTS_SUPPORT_EMBEDDED_H

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include "livelink/server.h"
#include "world/base/text.h"

#include <cmocka.h>

#define EMBEDDED_SCENE "main.scene.json"
#define EMBEDDED_TEST(name) cmocka_unit_test_setup_teardown(name, embedded_begin, embedded_end)

typedef struct embedded {
    char folder[64], scene[128], path[128];
    ll_game *game; /* Closed at the end. */
    ll_error error;
    ll_text heard; /* What the game last reported. */
    ll_text reply;
    bool ticking; /* Tick after each poll. */
    uint32_t ticks;
} embedded;

int embedded_begin(void **state);
int embedded_end(void **state);

const char *embedded_path(embedded *it, const char *name); /* Lasts until the next call. */
void embedded_write(embedded *it, const char *name, const char *text);
ll_game_desc embedded_desc(embedded *it, ll_module_fn *const *modules);
void embedded_poll_for(embedded *it, double seconds);

/* A reply's body lasts until the next one. */
int embedded_send(embedded *it, const char *method, const char *params);
const char *embedded_receive(embedded *it, int socket);
const char *embedded_call(embedded *it, const char *method, const char *params); /* Must succeed. */
const char *embedded_get(embedded *it, const char *target);
void embedded_request_and_vanish(embedded *it, const char *target);

void assert_holds(const char *text, const char *part);
void assert_valid_json(const char *text);

#endif
