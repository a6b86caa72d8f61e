#include <errno.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "server/cli/listener.h"
#include "server/cli/rpc.h"
#include "server/cli/terminal.h"
#include "world/base/json_write.h"

enum { RETRY_MS_MIN = 100, RETRY_MS_MAX = 2000 };

typedef struct watch {
    ll_text method;
    cJSON *params; /* For the scene, its `since` follows what has been printed. */
    bool is_scene;
    bool subscribed; /* On the latest connection. */
    bool ended, failed;
} watch;

static bool fail(watch *self) {
    self->ended = self->failed = true;
    return false;
}

/* Past stdio, so that each line leaves at once, and a closed pipe is no error at exit. */
static bool write_line(watch *self, const ll_text *line) {
    for (size_t done = 0; done < line->size;) {
        ssize_t count = write(STDOUT_FILENO, line->data + done, line->size - done);
        if (count >= 0) {
            done += (size_t)count;
        } else if (errno == EPIPE || errno == ECONNRESET) {
            self->ended = true;
            return false;
        } else if (errno != EINTR) {
            ll_complain("cannot write to standard output: %s", strerror(errno));
            return fail(self);
        }
    }
    return true;
}

static bool print_event(watch *self, const char *method, const cJSON *members) {
    ll_text line = {0};
    ll_write_begin_object(&line);
    ll_write_string(ll_write_key(&line, "method"), method);
    for (const cJSON *member = members->child; member; member = member->next)
        if (strcmp(member->string, "subscription") != 0)
            ll_write_json(ll_write_key(&line, member->string), member);
    ll_write_end_object(&line);
    ll_text_char(&line, '\n');
    bool written = write_line(self, &line);
    ll_text_free(&line);
    return written;
}

static void resume_after(watch *self, const cJSON *members) {
    const cJSON *revision = ll_json_member(members, "revision");
    if (self->is_scene && revision)
        ll_json_put(self->params, "since", cJSON_Duplicate(revision, true));
}

static bool take_message(watch *self, const cJSON *message) {
    const cJSON *result = ll_json_member(message, "result");
    const cJSON *params = ll_json_member(message, "params");
    const char *method = ll_json_text(message, "method");
    if (cJSON_IsObject(result)) {
        self->subscribed = true;
        /* Otherwise the missed edits are still to come, and may be cut short too. */
        if (!cJSON_IsNumber(ll_json_member(self->params, "since")) ||
            ll_json_member(result, "snapshotNeeded"))
            resume_after(self, result);
        return print_event(self, "subscribed", result);
    }
    if (method && cJSON_IsObject(params)) {
        resume_after(self, params);
        return print_event(self, method, params);
    }
    if (ll_json_member(message, "error"))
        ll_rpc_print_failure(ll_json_member(message, "error"));
    else
        ll_complain("the server sent neither a reply nor a notification");
    return fail(self);
}

static bool heard(void *context, ll_span text, bool is_binary) {
    watch *self = context;
    ll_error error;
    if (is_binary) {
        ll_complain("%s sends binary frames, which cannot be printed as JSON", self->method.data);
        return fail(self);
    }
    if (!ll_json_validate(text, &error)) {
        ll_complain("the server sent something that is not JSON: %s", error.message);
        return fail(self);
    }
    cJSON *message = ll_json_parse_valid(text, LL_JSON_ALL_LITERALS);
    bool goes_on = take_message(self, message);
    cJSON_Delete(message);
    return goes_on;
}

static void follow(watch *self, ll_peer *peer) {
    ll_text request = {0};
    ll_rpc_write_request(&request, self->method.data, self->params);
    self->subscribed = false;
    ll_listen(peer, &request, heard, self);
    ll_text_free(&request);
}

static bool follow_until_ended(watch *self, const ll_endpoint *endpoint, bool reconnects) {
    ll_error error;
    ll_peer *peer = ll_endpoint_upgrade(endpoint, &error);
    if (!peer) return ll_complain("%s", error.message);
    for (int wait_ms = RETRY_MS_MIN;; peer = ll_endpoint_upgrade(endpoint, &error)) {
        bool connected = peer != NULL;
        if (!connected && error.code == LL_ERROR_CONFLICT) return ll_complain("%s", error.message);
        if (connected) follow(self, peer);
        if (self->ended || ll_output_closed(0)) return !self->failed;
        if (!reconnects)
            return ll_complain("the connection to %s has ended", endpoint->authority.data);
        if (connected && self->subscribed) {
            ll_complain("lost %s; reconnecting", endpoint->authority.data);
            wait_ms = RETRY_MS_MIN;
        }
        if (ll_output_closed(wait_ms)) return true;
        wait_ms = wait_ms * 2 < RETRY_MS_MAX ? wait_ms * 2 : RETRY_MS_MAX;
    }
}

static ll_exit run(const ll_arguments *arguments) {
    const char *stream = arguments->operands[0] ? arguments->operands[0] : "scene";
    ll_endpoint endpoint;
    if (stream[0] == '{') {
        ll_error error;
        ll_fail(&error, LL_ERROR_INVALID, "name a stream before PARAMS, such as world");
        return ll_command_misused(arguments->command, &error);
    }
    ll_exit status = ll_endpoint_open(&endpoint, arguments);
    if (status != LL_EXIT_SUCCESS) return status;

    watch self = {.params = ll_rpc_read_params(arguments->operands[1]),
                  .is_scene = strcmp(stream, "scene") == 0};
    ll_text_printf(&self.method, "%s.subscribe", stream);
    (void)signal(SIGPIPE, SIG_IGN);
    bool done = self.params &&
                follow_until_ended(&self, &endpoint, !ll_argument(arguments, "--no-reconnect"));
    cJSON_Delete(self.params);
    ll_text_free(&self.method);
    ll_endpoint_close(&endpoint);
    return done ? LL_EXIT_SUCCESS : LL_EXIT_FAILURE;
}

const ll_command ll_watch_command = {
    .name = "watch",
    .summary = "Print a running server's changes as JSON Lines",
    .details =
        "STREAM is scene (the default) for each edit, world for the live entities, or play.\n"
        "PARAMS is a JSON object for STREAM.subscribe, such as a filter, or - to read one from\n"
        "standard input. It goes on until it is interrupted, or its output is closed.\n\n"
        "  livelink watch world '{\"all\": [\"Spin\"], \"rate\": 2}'",
    .operands = {"[STREAM]", "[PARAMS]"},
    .flags = {LL_ENDPOINT_FLAGS,
              {.name = "--no-reconnect", .help = "Exit with 1 when the connection ends"}},
    .run = run,
};
