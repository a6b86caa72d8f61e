/* A blocking WebSocket client on loopback, as plain as will do. Whatever goes wrong ends the run.
 */
#ifndef TESTS_BENCH_CLIENT_H
#define TESTS_BENCH_CLIENT_H

#include "world/base/json.h"
#include "world/base/text.h"

typedef struct client {
    int socket;
    ll_text input;
    size_t taken; /* Of the input. */
} client;

client client_connect(uint16_t port); /* Bare TCP. */
client client_open(uint16_t port);    /* With the handshake done. */
void client_close(client *client);
/* Appends one request as a frame. */
void client_frame(const char *method, const char *params, ll_text *out);
void client_send(const client *client, const ll_text *bytes);
/* The next frame's payload, which lasts until the next call. Masked ones are left masked. */
ll_span client_receive(client *client);
/* The result, which the caller deletes. Notifications are passed over. */
cJSON *client_call(client *client, const char *method, const char *params);
/* A figure from `play.timings`, over the last `ticks`; 0 is all of them. */
double client_tick_seconds(client *client, const char *measure, const char *figure, int ticks);

#endif
