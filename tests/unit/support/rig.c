/* The service under test, and its clients. */
#include "tests/unit/support/rig.h"

#include <stdlib.h>

#include "world/base/pointer.h"

enum { ADVANCES_MAX = 100000 };

static void requote(char *json) {
    for (char *at = strchr(json, '\''); at; at = strchr(at, '\''))
        *at = '"';
}

void rig_check_json(const char *actual, const char *expected, const char *file, int line) {
    char *json = strdup(expected);
    requote(json);
    test_check_json_equal(actual, json, file, line);
    free(json);
}

static uint64_t read_clock(void *context) {
    rig *rig = context;
    return rig->now += rig->reading_ns;
}

static uint64_t read_wall_clock(void *context) {
    return ((const rig *)context)->now / MILLISECOND;
}

void rig_finish_save(rig *rig, const ll_error *error) {
    const ll_save *save = rig->save;
    assert_non_null(save);
    rig->save = NULL;
    uint32_t written = error ? 0 : save->files.count;
    for (uint32_t i = 0; i < written; i++)
        memory_host_put(rig->host, save->files.items[i].path.text,
                        save->files.items[i].content.data);
    ll_service_saved(rig->service, written, error);
}

static void write_files(void *context, const ll_save *save) {
    rig *rig = context;
    assert_null(rig->save);
    rig->save = save;
    if (!rig->slow_disk) rig_finish_save(rig, NULL);
}

void rig_put_scene(rig *rig, const char *path, const char *objects) {
    ll_text scene = {0};
    ll_text_printf(&scene,
                   "{'livelink': 1, 'types': {'Health': {'hp': {'type': 'f32', 'default': 100},"
                   "'guard': {'type': 'entity'},"
                   "'squad': {'type': 'list', 'of': {'type': 'entity'}}}}, 'objects': [%s]}",
                   objects);
    requote(scene.data);
    memory_host_put(rig->host, path, scene.data);
    ll_text_free(&scene);
}

rig *rig_serve(ll_host *host, ll_module_fn *const *modules) {
    rig *rig = ll_alloc(sizeof *rig);
    rig->host = host;
    rig->now = 5 * SECOND;
    ll_service_desc desc = {
        .link = {.host = rig->host, .path = "main.scene.json", .modules = modules},
        .context = rig,
        .now_ns = read_clock,
        .wall_ms = read_wall_clock,
        .write_files = write_files};
    ll_diagnostics problems = {0};
    rig->service = ll_service_create(&desc, &problems);
    if (!rig->service) fail_msg("%s", problems.list.items[0].error.message);
    ll_diagnostics_free(&problems);
    return rig;
}

rig *rig_create(const char *objects) {
    rig files = {.host = memory_host_create()};
    rig_put_scene(&files, "main.scene.json", objects);
    return rig_serve(files.host, NULL);
}

rig *rig_create_many(uint32_t count, const char *components) {
    ll_text objects = {0};
    for (uint32_t i = 0; i < count; i++)
        ll_text_printf(&objects, "%s{'id': 'o%u', 'components': {%s}}", i ? "," : "", i,
                       components);
    rig *rig = rig_create(ll_text_string(&objects));
    ll_text_free(&objects);
    return rig;
}

void rig_destroy(rig *rig) {
    LL_VEC_EACH (peer *, place, &rig->peers) {
        peer *peer = *place;
        peer_close(peer);
        peer_forget(peer);
        cJSON_Delete(peer->notifications);
        cJSON_Delete(peer->reply_json);
        ll_text_free(&peer->reply);
        ll_text_free(&peer->picked);
        ll_free(peer);
    }
    ll_vec_free(&rig->peers);
    ll_service_destroy(rig->service);
    memory_host_destroy(rig->host);
    ll_free(rig);
}

ll_world *rig_world(const rig *rig) {
    return ll_link_world(ll_service_link(rig->service));
}

uint64_t rig_settle(rig *rig) {
    for (int i = 0; i < ADVANCES_MAX; i++) {
        uint64_t next = ll_service_advance(rig->service);
        if (next > rig->now) return next;
    }
    fail_msg("the service never came to rest");
    return 0;
}

void rig_run(rig *rig, uint64_t duration_ns) {
    uint64_t end = rig->now + duration_ns;
    for (uint64_t next = rig_settle(rig); next <= end; next = rig_settle(rig))
        rig->now = next;
    rig->now = end;
}

/* --- Clients --- */

static cJSON *parse(const char *data, size_t size) {
    ll_error error;
    cJSON *json = ll_json_parse((ll_span){data, size}, &error);
    if (!json) fail_msg("%s in %.*s", error.message, (int)size, data);
    return json;
}

static void receive(void *context, ll_message_kind kind, const char *data, size_t size) {
    peer *peer = context;
    ll_text_char(&peer->order, "rnb"[kind]);
    if (kind == LL_MESSAGE_NOTIFICATION) {
        cJSON_AddItemToArray(peer->notifications, parse(data, size));
    } else if (kind == LL_MESSAGE_BINARY) {
        ll_text frame = {0};
        ll_text_append(&frame, data, size);
        ll_vec_push(&peer->frames, frame);
    } else {
        peer->replies++;
        ll_text_free(&peer->reply);
        ll_text_append(&peer->reply, data, size);
        cJSON_Delete(peer->reply_json);
        peer->reply_json = size ? parse(data, size) : NULL;
    }
}

static size_t backlog(void *context) {
    return ((const peer *)context)->backlog;
}

peer *peer_open(rig *rig, bool streams) {
    peer *peer = ll_alloc(sizeof *peer);
    peer->rig = rig;
    peer->notifications = cJSON_CreateArray();
    peer->session = ll_session_open(rig->service, &(ll_session_desc){.context = peer,
                                                                     .streams = streams,
                                                                     .send = receive,
                                                                     .backlog = backlog});
    ll_vec_push(&rig->peers, peer);
    return peer;
}

void peer_close(peer *peer) {
    ll_session_close(peer->session);
    peer->session = NULL;
}

void peer_send(peer *peer, const char *message) {
    char *json = strdup(message);
    requote(json);
    ll_session_receive(peer->session, json, strlen(json));
    free(json);
}

static void LL_PRINTF(3, 0)
    send_request(peer *peer, const char *method, const char *format, va_list arguments) {
    char *params = NULL;
    assert_true(vasprintf(&params, format, arguments) >= 0);
    ll_text message = {0};
    ll_text_printf(&message, "{'jsonrpc': '2.0', 'id': 1, 'method': '%s', 'params': %s}", method,
                   params);
    peer_send(peer, message.data);
    ll_text_free(&message);
    free(params);
}

void peer_request(peer *peer, const char *method, const char *params, ...) {
    va_list arguments;
    va_start(arguments, params);
    send_request(peer, method, params, arguments);
    va_end(arguments);
}

const cJSON *peer_call(peer *peer, const char *method, const char *params, ...) {
    va_list arguments;
    va_start(arguments, params);
    send_request(peer, method, params, arguments);
    va_end(arguments);
    rig_settle(peer->rig);
    assert_false(ll_session_busy(peer->session));
    const cJSON *result = ll_json_member(peer->reply_json, "result");
    if (!result) fail_msg("%s: %s", method, peer->reply.data);
    return result;
}

static const char *pick(peer *peer, const cJSON *json, const char *text) {
    ll_pointer pointer;
    ll_error error;
    assert_true(ll_pointer_parse(&pointer, text, &error));
    for (uint32_t i = 0; json && i < pointer.count; i++)
        json = ll_json_step(json, pointer.steps[i]);
    ll_text_free(&peer->picked);
    if (json) ll_write_json(&peer->picked, json);
    return ll_text_string(&peer->picked);
}

const char *peer_reply_at(peer *peer, const char *pointer) {
    return pick(peer, peer->reply_json, pointer);
}

const char *peer_heard_at(peer *peer, const char *pointer) {
    return pick(peer, peer->notifications, pointer);
}

int peer_heard(const peer *peer) {
    return cJSON_GetArraySize(peer->notifications);
}

void peer_forget(peer *peer) {
    cJSON_Delete(peer->notifications);
    peer->notifications = cJSON_CreateArray();
    LL_VEC_EACH (ll_text, frame, &peer->frames)
        ll_text_free(frame);
    ll_vec_free(&peer->frames);
    ll_text_free(&peer->order);
}

void peer_drain(peer *peer) {
    peer->backlog = 0;
    ll_session_drained(peer->session);
}
