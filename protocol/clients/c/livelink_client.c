/* The client of livelink_client.h, for POSIX systems, in one file so that it is easy to take along.
 *
 * It keeps each entity as the game last accepted it. On connecting it hands those to the server,
 * which answers with only what differs; so a lost connection, a lost acknowledgement and a restart
 * are all mended the same way, and whatever goes wrong here simply drops the connection. */
#if !defined(_POSIX_C_SOURCE) && !defined(_GNU_SOURCE) && !defined(__APPLE__)
#define _POSIX_C_SOURCE 200809L
#endif

#include "livelink_client.h"

#ifndef LL_CLIENT_DISABLED

#include <errno.h>
#include <fcntl.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

#ifndef LL_CLIENT_CJSON_HEADER
#define LL_CLIENT_CJSON_HEADER <cjson/cJSON.h>
#endif
#include LL_CLIENT_CJSON_HEADER

#ifndef MSG_NOSIGNAL
#define MSG_NOSIGNAL 0 /* SO_NOSIGPIPE does its job. */
#endif

#define DEFAULT_URL "http://127.0.0.1:7420/"
#define COMPONENTS "/components/"

enum {
    CHANGES_PER_FRAME_DEFAULT = 256,
    CHANGES_PER_FRAME_MAX = 100000,
    READ_BYTES_MAX = 512 << 10,   /* In one poll. */
    MESSAGE_BYTES_MAX = 64 << 20, /* Either way. */
    HEAD_BYTES_MAX = 16 << 10,
    HOST_BYTES_MAX = 256,
    PATH_BYTES_MAX = 512,
    LOG_BYTES_MAX = 1024,

    RETRY_MS_MIN = 50,
    RETRY_MS_MAX = 1000,
    REPORT_MS = 100,
    PING_MS = 5000,
    SILENCE_MS_MAX = 30000,
    FRAME_MS_MAX = 250, /* The rest of a longer frame is the game's pause, not the server's. */
};

enum { CONTINUATION = 0, TEXT = 1, CLOSE = 8, PING = 9, PONG = 10, FINAL = 0x80, MASKED = 0x80 };
enum { ATTACH_ID = 1, REPORT_ID, OTHER_ID };

typedef enum stage {
    OFFLINE,
    RESOLVING,
    CONNECTING,
    UPGRADING,
    ATTACHING,
    RESUMING,
    SYNCING,
    LIVE
} stage;

typedef struct bytes {
    char *data; /* With room for a NUL. */
    size_t size, capacity;
} bytes;

typedef struct slot {
    uint32_t hash;
    cJSON *entity; /* NULL in a free slot. An adopted one has only its GUID. */
} slot;

/* Entities by GUID, with linear probing. */
typedef struct table {
    slot *slots;
    size_t count, capacity;
} table;

typedef struct endpoint {
    char host[HOST_BYTES_MAX], port[8];
    unsigned attempt; /* Picks among the host's addresses. */
} endpoint;

struct ll_client {
    ll_client_desc desc; /* Without its strings. */
    endpoint endpoint;
    char authority[HOST_BYTES_MAX + 16];
    char *token;
    cJSON *attach_params;

    stage stage;
    int socket; /* While resolving, where the answer arrives. -1 while offline. */
    bytes input, output, message;
    size_t sent; /* Of `output`. */
    uint32_t random;
    uint64_t now_ms, retry_at_ms, report_at_ms;
    unsigned retry_ms, silent_ms;
    bool pinged;
    char logged[LOG_BYTES_MAX];

    table entities;
    size_t resumed; /* How many slots the server has been told of. */

    cJSON *watched;
    cJSON *reported;  /* As last sent. */
    cJSON *reporting; /* Inside the callback, its entity's values. */
};

static cJSON *member(const cJSON *object, const char *key) {
    return cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, key) : NULL;
}

static char *member_text(const cJSON *object, const char *key) {
    return cJSON_GetStringValue(member(object, key));
}

/* Takes `value`, even when it fails. */
static bool put(cJSON *object, const char *key, cJSON *value) {
    if (cJSON_AddItemToObject(object, key, value)) return true;
    cJSON_Delete(value);
    return false;
}

static uint64_t clock_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}

/* A line is not repeated, so a server that stays away is mentioned once. */
static void say_list(ll_client *client, const char *format, va_list arguments) {
    char line[LOG_BYTES_MAX];
    vsnprintf(line, sizeof line, format, arguments);
    for (char *at = line; *at; at++)
        if ((unsigned char)*at < ' ' || *at == 0x7f) *at = ' ';
    if (strcmp(line, client->logged) == 0) return;
    memcpy(client->logged, line, strlen(line) + 1);
    if (client->desc.log)
        client->desc.log(client->desc.context, line);
    else
        fprintf(stderr, "livelink: %s\n", line);
}

/* Returns false. */
static bool say(ll_client *client, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say_list(client, format, arguments);
    va_end(arguments);
    return false;
}

static bool out_of_memory(ll_client *client) {
    return say(client, "out of memory");
}

static bool reserve(bytes *buffer, size_t more) {
    if (buffer->size + more < buffer->capacity) return true;
    size_t capacity = 2 * (buffer->size + more + 1);
    char *data = realloc(buffer->data, capacity);
    if (!data) return false;
    buffer->data = data;
    buffer->capacity = capacity;
    return true;
}

static bool append(bytes *buffer, const void *data, size_t size) {
    if (!reserve(buffer, size)) return false;
    memcpy(buffer->data + buffer->size, data, size);
    buffer->size += size;
    buffer->data[buffer->size] = '\0';
    return true;
}

static void consume(bytes *buffer, size_t size) {
    if (size == 0) return;
    buffer->size -= size;
    memmove(buffer->data, buffer->data + size, buffer->size);
}

/* --- The entities that the game holds --- */

static uint32_t hash_text(const char *text) {
    uint32_t hash = 2166136261u;
    for (; *text; text++)
        hash = (hash ^ (unsigned char)*text) * 16777619u;
    return hash ^ (hash >> 16);
}

/* Makes room for one more. */
static bool table_reserve(table *map) {
    if (2 * (map->count + 1) <= map->capacity) return true;
    size_t capacity = map->capacity ? 2 * map->capacity : 64;
    slot *slots = calloc(capacity, sizeof *slots);
    if (!slots) return false;
    for (size_t i = 0; i < map->capacity; i++) {
        if (!map->slots[i].entity) continue;
        size_t at = map->slots[i].hash & (capacity - 1);
        while (slots[at].entity)
            at = (at + 1) & (capacity - 1);
        slots[at] = map->slots[i];
    }
    free(map->slots);
    map->slots = slots;
    map->capacity = capacity;
    return true;
}

/* The GUID's slot, or the free one where it belongs. */
static slot *table_find(const table *map, const char *guid) {
    uint32_t hash = hash_text(guid);
    for (size_t at = hash;; at++) {
        slot *place = &map->slots[at & (map->capacity - 1)];
        if (!place->entity) return place;
        if (place->hash == hash && !strcmp(member_text(place->entity, "guid"), guid)) return place;
    }
}

static void table_fill(table *map, slot *place, cJSON *entity) {
    map->count += !place->entity;
    cJSON_Delete(place->entity);
    *place = (slot){hash_text(member_text(entity, "guid")), entity};
}

static void table_remove(table *map, slot *place) {
    size_t mask = map->capacity - 1;
    size_t hole = (size_t)(place - map->slots);
    cJSON_Delete(place->entity);
    /* Moves up each later entry that would otherwise be cut off from its home slot. */
    for (size_t at = (hole + 1) & mask; map->slots[at].entity; at = (at + 1) & mask) {
        if (((at - map->slots[at].hash) & mask) < ((at - hole) & mask)) continue;
        map->slots[hole] = map->slots[at];
        hole = at;
    }
    map->slots[hole].entity = NULL;
    map->count--;
}

/* --- Paths --- */

/* Copies the path's first step, unescaped, and returns the rest; NULL if it was the last. */
static const char *split_step(const char *path, char step[PATH_BYTES_MAX]) {
    size_t size = 0;
    for (; *path && *path != '/'; path++) {
        char character = *path;
        if (character == '~' && path[1]) character = *++path == '1' ? '/' : '~';
        if (size + 1 < PATH_BYTES_MAX) step[size++] = character;
    }
    step[size] = '\0';
    return *path ? path + 1 : NULL;
}

static cJSON *step_into(const cJSON *node, const char *step) {
    if (!cJSON_IsArray(node)) return member(node, step);
    size_t digits = strspn(step, "0123456789");
    if (digits == 0 || digits > 9 || step[digits]) return NULL;
    return cJSON_GetArrayItem(node, (int)strtol(step, NULL, 10));
}

/* What holds the value at `path`, and the last step. */
static cJSON *find_holder(const cJSON *node, const char *path, char step[PATH_BYTES_MAX]) {
    while ((path = split_step(path, step)))
        node = step_into(node, step);
    return (cJSON *)node;
}

const cJSON *ll_client_value(const ll_client_change *change, const char *path) {
    char step[PATH_BYTES_MAX];
    return step_into(find_holder(change->components, path, step), step);
}

double ll_client_number(const ll_client_change *change, const char *path, double fallback) {
    const cJSON *value = ll_client_value(change, path);
    if (cJSON_IsBool(value)) return cJSON_IsTrue(value);
    return cJSON_IsNumber(value) ? value->valuedouble : fallback;
}

const char *ll_client_text(const ll_client_change *change, const char *path, const char *fallback) {
    const cJSON *value = ll_client_value(change, path);
    return cJSON_IsString(value) ? value->valuestring : fallback;
}

bool ll_client_touches(const ll_client_change *change, const char *path) {
    const char *changed = change->path;
    if (!changed) return true;
    for (; *changed && *changed == *path; path++)
        changed++;
    return *changed ? !*path && *changed == '/' : !*path || *path == '/';
}

bool ll_client_read(const ll_client_change *change, const char *path, float fallback, float *to) {
    if (!ll_client_touches(change, path)) return false;
    *to = (float)ll_client_number(change, path, fallback);
    return true;
}

/* --- Sending. From here on, returning false drops the connection, and has logged why. --- */

static uint32_t next_random(ll_client *client) {
    client->random ^= client->random << 13;
    client->random ^= client->random >> 17;
    return client->random ^= client->random << 5;
}

static bool send_frame(ll_client *client, int opcode, const char *data, size_t size) {
    if (client->output.size + size > MESSAGE_BYTES_MAX)
        return say(client, "%s is not taking what is sent to it", client->authority);
    int length_bytes = size < 126 ? 0 : size <= UINT16_MAX ? 2 : 8;
    unsigned char head[14] = {FINAL | opcode, MASKED | (length_bytes == 0   ? size
                                                        : length_bytes == 2 ? 126
                                                                            : 127)};
    for (int i = 0; i < length_bytes; i++)
        head[2 + i] = (unsigned char)((uint64_t)size >> 8 * (length_bytes - 1 - i));
    unsigned char *mask = head + 2 + length_bytes;
    memcpy(mask, &(uint32_t){next_random(client)}, 4);
    if (!append(&client->output, head, 6 + (size_t)length_bytes) ||
        !append(&client->output, data, size))
        return out_of_memory(client);
    unsigned char *payload = (unsigned char *)client->output.data + client->output.size - size;
    for (size_t i = 0; i < size; i++)
        payload[i] ^= mask[i % 4];
    return true;
}

/* The size of the valid UTF-8 character at `at`, or 0. */
static size_t character_size(const unsigned char *at) {
    if (at[0] < 0x80) return 1;
    if (at[0] < 0xc2 || at[0] > 0xf4) return 0;
    size_t size = at[0] < 0xe0 ? 2 : at[0] < 0xf0 ? 3 : 4;
    int least = at[0] == 0xe0 ? 0xa0 : at[0] == 0xf0 ? 0x90 : 0x80;
    int most = at[0] == 0xed ? 0x9f : at[0] == 0xf4 ? 0x8f : 0xbf;
    if (at[1] < least || at[1] > most) return 0;
    for (size_t i = 2; i < size; i++)
        if ((at[i] & 0xc0) != 0x80) return 0;
    return size;
}

/* The game's text may be in any encoding, and the server hangs up on all but UTF-8. */
static void mend_utf8(char *text) {
    while (*text) {
        size_t size = character_size((const unsigned char *)text);
        if (size == 0) *text = '?';
        text += size;
    }
}

/* Takes `params`, which is NULL if memory ran out. */
static bool request(ll_client *client, int id, const char *method, cJSON *params) {
    cJSON *call = cJSON_CreateObject();
    bool made = put(call, "params", params) && cJSON_AddStringToObject(call, "jsonrpc", "2.0") &&
                cJSON_AddStringToObject(call, "method", method) &&
                cJSON_AddNumberToObject(call, "id", id);
    char *text = made ? cJSON_PrintUnformatted(call) : NULL;
    cJSON_Delete(call);
    if (!text) return out_of_memory(client);
    mend_utf8(text);
    bool queued = send_frame(client, TEXT, text, strlen(text));
    cJSON_free(text);
    return queued;
}

static bool would_block(void) {
    return errno == EAGAIN || errno == EWOULDBLOCK || errno == EINTR;
}

static bool lost(ll_client *client) {
    return say(client, "lost the connection to %s", client->authority);
}

static bool flush(ll_client *client) {
    bytes *output = &client->output;
    if (output->size == 0) return true;
    ssize_t size = send(client->socket, output->data + client->sent, output->size - client->sent,
                        MSG_NOSIGNAL);
    if (size < 0) return would_block() || lost(client);
    client->sent += (size_t)size;
    if (client->sent == output->size) client->sent = output->size = 0;
    return true;
}

/* --- Changes --- */

static bool misunderstood(ll_client *client) {
    return say(client, "%s sent something that this client does not understand", client->authority);
}

static const char *tell(ll_client *client, ll_client_change_fn *callback, const cJSON *entity,
                        const char *path) {
    const char *name = member_text(entity, "name");
    ll_client_change change = {.guid = member_text(entity, "guid"),
                               .name = name ? name : "",
                               .path = path,
                               .components = member(entity, "components")};
    return callback ? callback(client->desc.context, &change) : NULL;
}

/* Puts `value` at a step, and gives back what was there. Either may be NULL. */
static bool swap(cJSON *holder, const char *step, cJSON **value) {
    cJSON *old = step_into(holder, step);
    if (!old || !*value) {
        if (!cJSON_IsObject(holder) || (*value && !cJSON_AddItemToObject(holder, step, *value)))
            return false;
        *value = cJSON_DetachItemViaPointer(holder, old);
        return true;
    }
    /* Trading contents keeps the order, and allocates nothing. */
    cJSON was = *old;
    *old = **value;
    old->next = was.next, old->prev = was.prev, old->string = was.string;
    was.next = was.prev = NULL, was.string = (*value)->string;
    **value = was;
    return true;
}

static bool apply_leaf(ll_client *client, cJSON *entity, cJSON *change, const char **reason) {
    const char *path = member_text(change, "path");
    bool is_name = path && strcmp(path, "/name") == 0;
    if (!is_name && (!path || strncmp(path, COMPONENTS, strlen(COMPONENTS)) != 0)) return false;
    char step[PATH_BYTES_MAX];
    cJSON *holder = find_holder(entity, path + 1, step);
    const cJSON *old = step_into(holder, step);
    cJSON *value = cJSON_DetachItemViaPointer(change, member(change, "value"));
    /* cJSON prints some doubles inexactly, so resuming can bring one back that never changed. */
    bool same =
        cJSON_IsNumber(old) && cJSON_IsNumber(value) && old->valuedouble == value->valuedouble;
    bool applied = same || swap(holder, step, &value);
    if (applied && !same) {
        *reason =
            tell(client, client->desc.changed, entity, is_name ? "" : path + strlen(COMPONENTS));
        if (*reason) applied = swap(holder, step, &value);
    }
    cJSON_Delete(value);
    return applied;
}

static bool apply(ll_client *client, cJSON *change, const char **reason) {
    const char *op = member_text(change, "op");
    const char *guid = member_text(change, "guid");
    if (!op || !guid) return misunderstood(client);
    if (!table_reserve(&client->entities)) return out_of_memory(client);
    slot *place = table_find(&client->entities, guid);

    if (strcmp(op, "create") == 0) {
        cJSON *entity = member(change, "value");
        const char *own = member_text(entity, "guid");
        if (!own || strcmp(own, guid) != 0) return misunderstood(client);
        *reason = tell(client, client->desc.created, entity, NULL);
        if (!*reason)
            table_fill(&client->entities, place, cJSON_DetachItemViaPointer(change, entity));
        return true;
    }
    if (!place->entity) return misunderstood(client);
    if (strcmp(op, "delete") == 0) {
        *reason = tell(client, client->desc.destroyed, place->entity, NULL);
        if (!*reason) table_remove(&client->entities, place);
        return true;
    }
    return apply_leaf(client, place->entity, change, reason) || misunderstood(client);
}

static bool apply_all(ll_client *client, const cJSON *changes, cJSON *rejected) {
    int index = 0;
    for (cJSON *change = changes->child; change; change = change->next, index++) {
        const char *reason = NULL;
        if (!apply(client, change, &reason)) return false;
        if (!reason) continue;
        cJSON *rejection = cJSON_CreateObject();
        if (!cJSON_AddItemToArray(rejected, rejection) ||
            !cJSON_AddNumberToObject(rejection, "index", index) ||
            !cJSON_AddStringToObject(rejection, "reason", reason))
            return out_of_memory(client);
    }
    return true;
}

static bool take_batch(ll_client *client, const cJSON *batch) {
    const cJSON *changes = member(batch, "changes");
    const cJSON *number = member(batch, "batch");
    if (!cJSON_IsArray(changes) || !cJSON_IsNumber(number)) return misunderstood(client);
    cJSON *ack = cJSON_CreateObject();
    cJSON *rejected = cJSON_AddArrayToObject(ack, "rejected");
    bool made = rejected && cJSON_AddNumberToObject(ack, "batch", number->valuedouble);
    if (made ? !apply_all(client, changes, rejected) : !out_of_memory(client)) {
        cJSON_Delete(ack);
        return false;
    }
    if (client->stage == SYNCING && !cJSON_IsTrue(member(batch, "partial"))) {
        client->stage = LIVE;
        client->retry_ms = RETRY_MS_MIN;
        say(client, "attached to %s", client->authority);
    }
    return request(client, OTHER_ID, "game.ack", ack);
}

/* Tells the server of one frame's worth of what the game holds. */
static bool resume(ll_client *client) {
    const table *map = &client->entities;
    cJSON *params = cJSON_CreateObject();
    cJSON *entities = cJSON_AddArrayToObject(params, "entities");
    bool made = entities != NULL;
    unsigned room = client->desc.changes_per_frame;
    if (room > CHANGES_PER_FRAME_DEFAULT) room = CHANGES_PER_FRAME_DEFAULT;
    for (; made && room > 0 && client->resumed < map->capacity; client->resumed++) {
        cJSON *entity = map->slots[client->resumed].entity;
        if (entity) made = cJSON_AddItemReferenceToArray(entities, entity), room--;
    }
    if (client->resumed == map->capacity) client->stage = SYNCING;
    if (made && cJSON_AddBoolToObject(params, "more", client->stage == RESUMING))
        return request(client, OTHER_ID, "game.resume", params);
    cJSON_Delete(params);
    return out_of_memory(client);
}

/* --- Reporting --- */

static void report_value(ll_client *client, const char *path, cJSON *value) {
    char pointer[PATH_BYTES_MAX];
    snprintf(pointer, sizeof pointer, COMPONENTS "%s", path);
    cJSON_DeleteItemFromObjectCaseSensitive(client->reporting, pointer);
    put(client->reporting, pointer, value);
}

void ll_client_report_number(ll_client *client, const char *path, double value) {
    if (client && client->reporting) report_value(client, path, cJSON_CreateNumber(value));
}

void ll_client_report_text(ll_client *client, const char *path, const char *value) {
    if (client && client->reporting)
        report_value(client, path, value ? cJSON_CreateString(value) : cJSON_CreateNull());
}

static bool report(ll_client *client) {
    if (!client->desc.report || !client->watched || client->now_ms < client->report_at_ms)
        return true;
    client->report_at_ms = client->now_ms + REPORT_MS;
    cJSON *params = cJSON_CreateObject();
    cJSON *values = cJSON_AddObjectToObject(params, "values");
    for (const cJSON *item = client->watched->child; item; item = item->next) {
        const char *guid = cJSON_GetStringValue(item);
        client->reporting = cJSON_AddObjectToObject(values, guid);
        if (client->reporting && table_find(&client->entities, guid)->entity)
            client->desc.report(client->desc.context, client, guid);
    }
    client->reporting = NULL;
    bool same = cJSON_Compare(params, client->reported, true);
    cJSON_Delete(client->reported);
    client->reported = params;
    return same || request(client, REPORT_ID, "game.report", cJSON_Duplicate(params, true));
}

/* Takes `entities`, which may be NULL. */
static void set_watched(ll_client *client, cJSON *entities) {
    cJSON_Delete(client->watched);
    cJSON_Delete(client->reported);
    client->watched = entities;
    client->reported = NULL;
    client->report_at_ms = 0;
}

/* --- Receiving --- */

static bool take_message(ll_client *client, const cJSON *message) {
    const char *method = member_text(message, "method");
    cJSON *params = member(message, "params");
    if (method && strcmp(method, "game.batch") == 0) return take_batch(client, params);
    if (method && strcmp(method, "game.watched") == 0)
        set_watched(client, cJSON_DetachItemViaPointer(params, member(params, "entities")));

    int id = cJSON_IsNumber(member(message, "id")) ? member(message, "id")->valueint : 0;
    const cJSON *error = member(message, "error");
    if (error) {
        const char *cause = member_text(error, "message");
        const char *path = member_text(member(error, "data"), "path");
        say(client, "%s refused: %s%s%s", client->authority, path ? path : "",
            path && *path ? ": " : "", cause ? cause : "");
        return id == REPORT_ID;
    }
    if (id == ATTACH_ID && client->stage == ATTACHING) client->stage = RESUMING;
    return true;
}

static bool take_frame(ll_client *client, int first_byte, const char *payload, size_t size) {
    int opcode = first_byte & 0x0f;
    if (opcode == CLOSE) return lost(client);
    if (opcode == PING) return send_frame(client, PONG, payload, size);
    if (opcode == PONG) return true;
    if (opcode != TEXT && opcode != CONTINUATION) return misunderstood(client);
    if (!append(&client->message, payload, size)) return out_of_memory(client);
    if (!(first_byte & FINAL)) return true;
    client->message.size = 0;
    cJSON *message = cJSON_Parse(client->message.data);
    bool taken = message ? take_message(client, message) : misunderstood(client);
    cJSON_Delete(message);
    return taken;
}

static bool take_frames(ll_client *client) {
    size_t used = 0;
    while (client->input.size - used >= 2) {
        const unsigned char *head = (const unsigned char *)client->input.data + used;
        size_t left = client->input.size - used;
        uint64_t size = head[1];
        size_t head_size = size == 127 ? 10 : size == 126 ? 4 : 2;
        if (left < head_size) break;
        for (size_t i = 2; i < head_size; i++)
            size = (i == 2 ? 0 : size << 8) | head[i];
        if (head[1] & MASKED) return misunderstood(client);
        if (size > MESSAGE_BYTES_MAX - client->message.size)
            return say(client, "%s sent a message of over %d MiB", client->authority,
                       MESSAGE_BYTES_MAX >> 20);
        if (left - head_size < size) break;
        if (!take_frame(client, head[0], (const char *)head + head_size, (size_t)size))
            return false;
        used += head_size + (size_t)size;
    }
    consume(&client->input, used);
    return true;
}

static bool take_upgrade(ll_client *client) {
    char *head = client->input.data;
    head[client->input.size] = '\0';
    const char *end = strstr(head, "\r\n\r\n");
    if (!end) return client->input.size < HEAD_BYTES_MAX || misunderstood(client);
    if (strncmp(head, "HTTP/1.1 101", strlen("HTTP/1.1 101")) != 0)
        return say(client, "%s refused: %.*s %.*s", client->authority, (int)strcspn(head, "\r"),
                   head, (int)strcspn(end + 4, "\r\n"), end + 4);
    consume(&client->input, (size_t)(end + 4 - head));
    client->stage = ATTACHING;
    return request(client, ATTACH_ID, "game.attach", cJSON_Duplicate(client->attach_params, true));
}

static bool receive(ll_client *client) {
    bytes *input = &client->input;
    if (!reserve(input, READ_BYTES_MAX)) return out_of_memory(client);
    ssize_t size = recv(client->socket, input->data + input->size, READ_BYTES_MAX, 0);
    if (size <= 0) return (size < 0 && would_block()) || lost(client);
    input->size += (size_t)size;
    client->silent_ms = 0;
    client->pinged = false;
    if (client->stage == UPGRADING && !take_upgrade(client)) return false;
    return client->stage == UPGRADING || take_frames(client);
}

/* --- Connecting --- */

typedef struct address {
    int failure; /* From getaddrinfo. */
    socklen_t size;
    struct sockaddr_storage storage;
} address;

static address resolve(const endpoint *place, int flags) {
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV | flags};
    struct addrinfo *all = NULL;
    address found;
    memset(&found, 0, sizeof found);
    found.failure = getaddrinfo(place->host, place->port, &hints, &all);
    if (found.failure) return found;
    unsigned count = 1;
    for (const struct addrinfo *it = all->ai_next; it; it = it->ai_next)
        count++;
    const struct addrinfo *chosen = all;
    for (unsigned i = place->attempt % count; i > 0 && chosen->ai_next; i--)
        chosen = chosen->ai_next;
    found.size = chosen->ai_addrlen;
    memcpy(&found.storage, chosen->ai_addr, found.size);
    freeaddrinfo(all);
    return found;
}

static bool unreachable(ll_client *client, const char *cause) {
    return say(client, "cannot reach %s (%s); still trying", client->authority, cause);
}

static bool prepare_socket(int descriptor) {
#ifdef SO_NOSIGPIPE
    setsockopt(descriptor, SOL_SOCKET, SO_NOSIGPIPE, &(int){1}, sizeof(int));
#endif
    return fcntl(descriptor, F_SETFL, O_NONBLOCK) == 0 &&
           fcntl(descriptor, F_SETFD, FD_CLOEXEC) == 0;
}

static bool start_connecting(ll_client *client, const address *to) {
    if (to->failure) return unreachable(client, gai_strerror(to->failure));
    client->stage = CONNECTING;
    client->socket = socket(to->storage.ss_family, SOCK_STREAM, 0);
    if (client->socket < 0 || !prepare_socket(client->socket))
        return unreachable(client, strerror(errno));
    setsockopt(client->socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    return connect(client->socket, (const struct sockaddr *)&to->storage, to->size) == 0 ||
           errno == EINPROGRESS || unreachable(client, strerror(errno));
}

/* A name is looked up on a thread that shares nothing, so the game never has to wait for it. */
typedef struct lookup {
    endpoint endpoint;
    int answer;
} lookup;

static void *run_lookup(void *context) {
    lookup *job = context;
    address found = resolve(&job->endpoint, 0);
    send(job->answer, &found, sizeof found, MSG_NOSIGNAL);
    close(job->answer);
    free(job);
    return NULL;
}

static bool start_lookup(ll_client *client) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_DGRAM, 0, ends) != 0) return unreachable(client, strerror(errno));
    client->stage = RESOLVING;
    client->socket = ends[0];
    lookup *job = malloc(sizeof *job);
    if (job) *job = (lookup){client->endpoint, ends[1]};
    pthread_t thread;
    if (job && prepare_socket(ends[0]) && prepare_socket(ends[1]) &&
        pthread_create(&thread, NULL, run_lookup, job) == 0) {
        pthread_detach(thread);
        return true;
    }
    free(job);
    close(ends[1]);
    return unreachable(client, "no thread to look its name up");
}

static bool start(ll_client *client) {
    address numeric = resolve(&client->endpoint, AI_NUMERICHOST);
    return numeric.failure ? start_lookup(client) : start_connecting(client, &numeric);
}

static bool await_lookup(ll_client *client) {
    address found;
    if (recv(client->socket, &found, sizeof found, 0) != (ssize_t)sizeof found) return true;
    close(client->socket);
    client->socket = -1;
    return start_connecting(client, &found);
}

static bool send_upgrade(ll_client *client) {
    static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    char key[] = "AAAAAAAAAAAAAAAAAAAAAA=="; /* 16 bytes, in base64. */
    for (int i = 0; i < 21; i++)
        key[i] = DIGITS[next_random(client) % 64];
    const char *parts[] = {"GET /ws HTTP/1.1\r\nHost: ",
                           client->authority,
                           "\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n",
                           "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: ",
                           key,
                           client->token ? "\r\nAuthorization: Bearer " : "",
                           client->token ? client->token : "",
                           "\r\n\r\n"};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        if (!append(&client->output, parts[i], strlen(parts[i]))) return out_of_memory(client);
    client->stage = UPGRADING;
    return flush(client);
}

static bool await_connection(ll_client *client) {
    if (poll(&(struct pollfd){.fd = client->socket, .events = POLLOUT}, 1, 0) <= 0) return true;
    int failure = 0;
    getsockopt(client->socket, SOL_SOCKET, SO_ERROR, &failure, &(socklen_t){sizeof failure});
    return failure ? unreachable(client, strerror(failure)) : send_upgrade(client);
}

static void hang_up(ll_client *client) {
    if (client->socket >= 0) close(client->socket);
    client->socket = -1;
    client->stage = OFFLINE;
    client->input.size = client->output.size = client->message.size = client->sent =
        client->resumed = 0;
    client->silent_ms = 0;
    client->pinged = false;
    set_watched(client, NULL);
}

/* --- Each frame --- */

static bool converse(ll_client *client) {
    if (!receive(client)) return false;
    bool idle = client->output.size == 0; /* What can wait does, while the server is behind. */
    if (idle && client->stage == RESUMING && !resume(client)) return false;
    if (idle && client->stage == LIVE && !report(client)) return false;
    if (client->stage > UPGRADING && client->silent_ms > PING_MS && !client->pinged) {
        client->pinged = true;
        if (!send_frame(client, PING, "", 0)) return false;
    }
    return flush(client);
}

static bool advance(ll_client *client) {
    if (client->silent_ms > SILENCE_MS_MAX) return unreachable(client, "no answer");
    switch (client->stage) {
    case OFFLINE: return client->now_ms < client->retry_at_ms || start(client);
    case RESOLVING: return await_lookup(client);
    case CONNECTING: return await_connection(client);
    default: return converse(client);
    }
}

void ll_client_poll(ll_client *client) {
    if (!client) return;
    uint64_t before = client->now_ms;
    client->now_ms = clock_ms();
    uint64_t frame_ms = client->now_ms - before;
    if (client->stage != OFFLINE)
        client->silent_ms += frame_ms < FRAME_MS_MAX ? (unsigned)frame_ms : FRAME_MS_MAX;
    if (advance(client)) return;
    hang_up(client);
    client->endpoint.attempt++;
    client->retry_at_ms = client->now_ms + client->retry_ms;
    client->retry_ms = 2 * client->retry_ms < RETRY_MS_MAX ? 2 * client->retry_ms : RETRY_MS_MAX;
}

bool ll_client_is_live(const ll_client *client) {
    return client && client->stage == LIVE;
}

/* --- Attaching --- */

static bool is_header_text(const char *text, size_t size) {
    for (size_t i = 0; i < size; i++)
        if ((unsigned char)text[i] <= ' ' || (unsigned char)text[i] >= 0x7f) return false;
    return true;
}

/* Splits "host", "host:port" or "[v6]:port". */
static bool split_authority(const char *authority, endpoint *place) {
    bool bracketed = authority[0] == '[';
    const char *host = authority + bracketed;
    size_t size = strcspn(host, bracketed ? "]" : ":");
    if (size == 0 || size >= sizeof place->host || (bracketed && !host[size])) return false;
    memcpy(place->host, host, size);
    const char *rest = host + size + bracketed;
    const char *port = *rest == ':' ? rest + 1 : *rest ? "" : "80";
    size_t digits = strspn(port, "0123456789");
    if (digits == 0 || digits > 5 || port[digits] || strtol(port, NULL, 10) > UINT16_MAX)
        return false;
    memcpy(place->port, port, digits);
    return true;
}

static bool read_url(ll_client *client, const char *url) {
    const char *authority = url;
    if (strncmp(url, "http://", strlen("http://")) == 0 ||
        strncmp(url, "ws://", strlen("ws://")) == 0)
        authority = strstr(url, "//") + 2;
    else if (strstr(url, "://"))
        return say(client, "the url must start with http://, since this client has no TLS");
    size_t size = strcspn(authority, "/?#");
    if (size < sizeof client->authority && is_header_text(authority, size)) {
        memcpy(client->authority, authority, size);
        if (split_authority(client->authority, &client->endpoint)) return true;
    }
    return say(client, "expected a url such as " DEFAULT_URL ", got \"%.*s\"",
               (int)strcspn(url, "#"), url);
}

/* A generated token needs no decoding. */
static const char *token_in(const char *link) {
    const char *fragment = link ? strstr(link, "#token=") : NULL;
    return fragment ? fragment + strlen("#token=") : NULL;
}

static bool read_token(ll_client *client, const char *token) {
    if (!token || !*token) return true;
    if (!is_header_text(token, strlen(token)))
        return say(client, "the token must be printable ASCII, with no space or line break");
    client->token = strdup(token);
    return client->token || out_of_memory(client);
}

/* They are sent as they were written, since cJSON would round a 64-bit default. */
static bool read_types(ll_client *client, const char *types) {
    if (!types) return true;
    if (strncmp(types, "\xEF\xBB\xBF", 3) == 0) types += 3;
    const char *end = types;
    cJSON *parsed = cJSON_ParseWithOpts(types, &end, true);
    bool is_object = cJSON_IsObject(parsed);
    if (parsed) end = types;
    cJSON_Delete(parsed);
    if (!is_object) return say(client, "the types are not a JSON object, near: %.40s", end);
    return cJSON_AddRawToObject(client->attach_params, "types", types) || out_of_memory(client);
}

static bool make_params(ll_client *client, const ll_client_desc *desc) {
    int count = 0;
    while (desc->any && desc->any[count])
        count++;
    cJSON *params = client->attach_params = cJSON_CreateObject();
    return cJSON_AddStringToObject(params, "name", desc->name ? desc->name : "game") &&
           cJSON_AddNumberToObject(params, "limit", client->desc.changes_per_frame) &&
           cJSON_AddBoolToObject(params, "includePrefab", desc->include_prefabs) &&
           cJSON_AddTrueToObject(params, "resume") &&
           (count == 0 || put(params, "any", cJSON_CreateStringArray(desc->any, count)));
}

ll_client *ll_client_attach(const ll_client_desc *desc) {
    ll_client *client = malloc(sizeof *client);
    if (!client) {
        out_of_memory(&(ll_client){.desc = *desc});
        return NULL;
    }
    *client = (ll_client){.desc = *desc,
                          .socket = -1,
                          .random = (uint32_t)(clock_ms() ^ (uintptr_t)client) | 1,
                          .retry_ms = RETRY_MS_MIN};
    if (desc->changes_per_frame == 0) client->desc.changes_per_frame = CHANGES_PER_FRAME_DEFAULT;
    if (desc->changes_per_frame > CHANGES_PER_FRAME_MAX)
        client->desc.changes_per_frame = CHANGES_PER_FRAME_MAX;
    bool made =
        (make_params(client, desc) && table_reserve(&client->entities)) || out_of_memory(client);
    if (made && read_url(client, desc->url ? desc->url : DEFAULT_URL) &&
        read_token(client, desc->token ? desc->token : token_in(desc->url)) &&
        read_types(client, desc->types))
        return client;
    ll_client_detach(client);
    return NULL;
}

void ll_client_adopt(ll_client *client, const char *guid) {
    if (!client || table_find(&client->entities, guid)->entity) return;
    cJSON *entity = cJSON_CreateObject();
    if (!cJSON_AddStringToObject(entity, "guid", guid) || !table_reserve(&client->entities)) {
        cJSON_Delete(entity);
        out_of_memory(client);
        return;
    }
    table_fill(&client->entities, table_find(&client->entities, guid), entity);
    if (client->stage >= RESUMING) hang_up(client); /* The server has to be told again. */
}

void ll_client_detach(ll_client *client) {
    if (!client) return;
    hang_up(client);
    for (size_t i = 0; i < client->entities.capacity; i++)
        cJSON_Delete(client->entities.slots[i].entity);
    free(client->entities.slots);
    free(client->input.data);
    free(client->output.data);
    free(client->message.data);
    free(client->token);
    cJSON_Delete(client->attach_params);
    free(client);
}

#endif
