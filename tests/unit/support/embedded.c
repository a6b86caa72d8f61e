#include "tests/unit/support/embedded.h"

#include <arpa/inet.h>
#include <ftw.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "world/base/json.h"

enum { PATIENCE_SECONDS = 30 };

int embedded_begin(void **state) {
    embedded *it = *state = ll_alloc(sizeof *it);
    snprintf(it->folder, sizeof it->folder, "/tmp/livelink-test-XXXXXX");
    if (!mkdtemp(it->folder)) return -1;
    snprintf(it->scene, sizeof it->scene, "%s/" EMBEDDED_SCENE, it->folder);
    return 0;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

int embedded_end(void **state) {
    embedded *it = *state;
    ll_game_close(it->game);
    int status = nftw(it->folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    ll_text_free(&it->heard);
    ll_text_free(&it->reply);
    ll_free(it);
    return status;
}

const char *embedded_path(embedded *it, const char *name) {
    snprintf(it->path, sizeof it->path, "%s/%s", it->folder, name);
    return it->path;
}

void embedded_write(embedded *it, const char *name, const char *text) {
    FILE *file = fopen(embedded_path(it, name), "w");
    assert_non_null(file);
    fputs(text, file);
    fclose(file);
}

static void hear(void *context, const char *line) {
    ll_text_printf(&((embedded *)context)->heard, "%s\n", line);
}

ll_game_desc embedded_desc(embedded *it, ll_module_fn *const *modules) {
    ll_text_free(&it->heard);
    return (ll_game_desc){.scene = it->scene, .modules = modules, .report = hear, .context = it};
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

/* A frame of a millisecond, or less if the socket has news. */
static void run_frame(embedded *it, int socket) {
    ll_game_poll(it->game);
    if (it->ticking) it->ticks += ll_game_tick(it->game);
    poll(&(struct pollfd){.fd = socket, .events = POLLIN}, 1, 1);
}

void embedded_poll_for(embedded *it, double seconds) {
    for (double until = now() + seconds; now() < until;)
        run_frame(it, -1);
}

static int request(const embedded *it, const char *verb, const char *target, const char *body) {
    unsigned long port = strtoul(strrchr(ll_game_url(it->game), ':') + 1, NULL, 10);
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons((uint16_t)port),
                                  .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    int client = socket(AF_INET, SOCK_STREAM, 0);
    assert_int_equal(connect(client, (struct sockaddr *)&address, sizeof address), 0);
    assert_true(dprintf(client,
                        "%s %s HTTP/1.1\r\nHost: 127.0.0.1:%lu\r\nConnection: close\r\n"
                        "Content-Type: application/json\r\nContent-Length: %zu\r\n\r\n%s",
                        verb, target, port, strlen(body), body) > 0);
    return client;
}

int embedded_send(embedded *it, const char *method, const char *params) {
    char body[1024];
    snprintf(body, sizeof body, "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"%s\",\"params\":%s}",
             method, params);
    return request(it, "POST", "/rpc", body);
}

const char *embedded_receive(embedded *it, int socket) {
    ll_text_free(&it->reply);
    char piece[4096];
    double until = now() + PATIENCE_SECONDS;
    for (ssize_t size; (size = recv(socket, piece, sizeof piece, MSG_DONTWAIT)) != 0;) {
        assert_true(now() < until);
        if (size > 0)
            ll_text_append(&it->reply, piece, (size_t)size);
        else
            run_frame(it, socket);
    }
    close(socket);
    assert_holds(it->reply.data, "HTTP/1.1 200");
    return strstr(ll_text_string(&it->reply), "\r\n\r\n") + 4;
}

const char *embedded_call(embedded *it, const char *method, const char *params) {
    const char *reply = embedded_receive(it, embedded_send(it, method, params));
    assert_holds(reply, "\"result\":");
    return reply;
}

const char *embedded_get(embedded *it, const char *target) {
    return embedded_receive(it, request(it, "GET", target, ""));
}

void embedded_request_and_vanish(embedded *it, const char *target) {
    close(request(it, "GET", target, ""));
}

void assert_holds(const char *text, const char *part) {
    if (!text || !strstr(text, part)) fail_msg("\"%s\" is not in: %s", part, text ? text : "");
}

void assert_valid_json(const char *text) {
    ll_error error;
    if (!ll_json_validate((ll_span){text, strlen(text)}, &error))
        fail_msg("%s in: %s", error.message, text);
}
