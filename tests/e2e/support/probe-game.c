/* A game that prints what the C client tells it, as JSON Lines, and answers each byte of its input
 * with {"call": "frame"}. It ends with its input.
 *
 *     probe-game '{"url": ..., "types": "...", "any": [...], "adopt": [...], ...}'
 *
 * It rejects an hp over 1000, an entity named "unwanted", and the end of "keeper". */
#include <cjson/cJSON.h>
#include <netdb.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "livelink_client.h"

enum { ANY_MAX = 8 };

/* Linked in place of getaddrinfo: looking "slow.test" up takes for ever, and asks nobody. */
int __real_getaddrinfo(const char *, const char *, const struct addrinfo *, struct addrinfo **);
int __wrap_getaddrinfo(const char *host, const char *port, const struct addrinfo *hints,
                       struct addrinfo **found) {
    if (strcmp(host, "slow.test") == 0 && !(hints->ai_flags & AI_NUMERICHOST)) {
        puts("{\"call\": \"lookup\"}");
        for (;;)
            pause();
    }
    return __real_getaddrinfo(host, port, hints, found);
}

static void print(cJSON *line, const char *call) {
    cJSON_AddStringToObject(line, "call", call);
    char *text = cJSON_PrintUnformatted(line);
    puts(text);
    cJSON_free(text);
    cJSON_Delete(line);
}

static const char *tell(const char *call, const ll_client_change *change, const char *rejection) {
    cJSON *line = cJSON_CreateObject();
    cJSON_AddStringToObject(line, "guid", change->guid);
    cJSON_AddStringToObject(line, "name", change->name);
    if (change->path) cJSON_AddStringToObject(line, "path", change->path);
    cJSON_AddItemToObject(line, "components", cJSON_Duplicate(change->components, true));
    cJSON_AddBoolToObject(line, "touchesX", ll_client_touches(change, "Translation/value/0"));
    cJSON_AddBoolToObject(line, "rejected", rejection != NULL);
    print(line, call);
    return rejection;
}

static const char *judge(const ll_client_change *change) {
    if (strcmp(ll_client_text(change, "Health/mood", ""), "latin") == 0) return "tr\xe8s mal";
    if (strcmp(change->name, "unwanted") == 0) return "not in this game";
    return ll_client_number(change, "Health/hp", 0) > 1000 ? "too <b>strong</b>" : NULL;
}

static const char *created(void *context, const ll_client_change *change) {
    (void)context;
    return tell("created", change, judge(change));
}

static const char *changed(void *context, const ll_client_change *change) {
    (void)context;
    return tell("changed", change, judge(change));
}

static const char *destroyed(void *context, const ll_client_change *change) {
    (void)context;
    return tell("destroyed", change, strcmp(change->guid, "keeper") == 0 ? "it stays" : NULL);
}

static void report(void *context, ll_client *client, const char *guid) {
    (void)context;
    ll_client_report_number(client, "Health/hp", 1);
    ll_client_report_number(client, "Health/hp", 42.5);
    ll_client_report_text(client, "Brain/thinks of", guid);
}

static void log_line(void *context, const char *message) {
    (void)context;
    cJSON *line = cJSON_CreateObject();
    cJSON_AddStringToObject(line, "message", message);
    print(line, "log");
}

static const char *option(const cJSON *options, const char *name) {
    return cJSON_GetStringValue(cJSON_GetObjectItem(options, name));
}

static ll_client *attach(const cJSON *options) {
    const char *any[ANY_MAX + 1] = {0};
    for (int i = 0; i < ANY_MAX; i++)
        any[i] = cJSON_GetStringValue(cJSON_GetArrayItem(cJSON_GetObjectItem(options, "any"), i));
    const cJSON *limit = cJSON_GetObjectItem(options, "limit");
    ll_client *client = ll_client_attach(&(ll_client_desc){
        .name = option(options, "name"),
        .url = option(options, "url"),
        .token = option(options, "token"),
        .types = option(options, "types"),
        .any = any,
        .changes_per_frame = limit ? (unsigned)limit->valueint : 0,
        .created = created,
        .changed = changed,
        .destroyed = destroyed,
        .report = report,
        .log = log_line,
    });
    const cJSON *guid;
    cJSON_ArrayForEach (guid, cJSON_GetObjectItem(options, "adopt"))
        ll_client_adopt(client, guid->valuestring);
    return client;
}

int main(int count, char **arguments) {
    setvbuf(stdout, NULL, _IOLBF, 0);
    cJSON *options = cJSON_Parse(arguments[count - 1]);
    ll_client *client = option(options, "url") ? attach(options) : NULL;
    cJSON_Delete(options);
    if (!client) puts("{\"call\": \"unattached\"}");
    for (char byte;;) {
        ll_client_poll(client);
        if (poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, 2) <= 0) continue;
        if (read(STDIN_FILENO, &byte, 1) != 1) break;
        puts("{\"call\": \"frame\"}");
    }
    ll_client_detach(client);
    return 0;
}
