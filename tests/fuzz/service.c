/* What reaches a running service: requests, and the journal that it starts from. */
#include "protocol/service.h"

#include <inttypes.h>

#include "tests/fuzz/fuzz.h"
#include "tests/unit/support/memory_store.h"
#include "world/base/hash.h"

/* Time passes at each reading of the clock, so that long work is cut into slices, and given up. */
enum { CLOCK_STEP_NS = 1000000, ADVANCES_MAX = 8, JOURNAL_SUM_BYTES = 17 };

typedef struct server {
    bundle files;
    memory_store journal;
    ll_service *service;
    uint64_t now;
    uint32_t replies;
    ll_text reply;
} server;

static uint64_t read_clock(void *context) {
    server *self = context;
    return self->now += CLOCK_STEP_NS;
}

static void write_files(void *context, const ll_save *save) {
    server *self = context;
    LL_VEC_EACH (const ll_save_file, file, &save->files) {
        fuzz_require_json(span_of(&file->content));
        bundle_put(&self->files, file->path.text, span_of(&file->content));
    }
    ll_service_saved(self->service, save->files.count, NULL);
}

static bool start(server *self) {
    ll_service_desc desc = {.link = {.host = &self->files.host, .path = "main.scene.json"},
                            .context = self,
                            .now_ns = read_clock,
                            .write_files = write_files,
                            .journal = &self->journal.store,
                            .recording.buffer_bytes = 1 << 20};
    ll_diagnostics problems = {0};
    self->service = ll_service_create(&desc, &problems);
    ll_diagnostics_free(&problems);
    return self->service != NULL;
}

static void finish(server *self) {
    if (self->service) {
        fuzz_use_link(ll_service_link(self->service));
        ll_service_destroy(self->service);
    }
    ll_text_free(&self->reply);
    memory_store_free(&self->journal);
    bundle_close(&self->files);
}

static void receive(void *context, ll_message_kind kind, const char *data, size_t size) {
    server *self = context;
    if (kind != LL_MESSAGE_BINARY && size) fuzz_require_json((ll_span){data, size});
    if (kind != LL_MESSAGE_REPLY) return;
    self->replies++;
    ll_text_truncate(&self->reply, 0);
    ll_text_append(&self->reply, data, size);
}

static size_t no_backlog(void *context) {
    (void)context;
    return 0;
}

static int error_code(const ll_text *reply) {
    cJSON *json = ll_json_parse(span_of(reply), &(ll_error){0});
    const cJSON *code = ll_json_member(ll_json_member(json, "error"), "code");
    int number = code ? code->valueint : 0;
    cJSON_Delete(json);
    return number;
}

/* Each line is a message. Returns whether the last one was carried out. */
static bool converse(server *self, ll_span lines) {
    ll_session_desc desc = {self, .streams = true, .send = receive, .backlog = no_backlog};
    ll_session *session = ll_session_open(self->service, &desc);
    bool done = false;
    while (lines.size) {
        ll_span line = span_cut(&lines, "\n");
        /* A copy with nothing after it, so that reading past its end is seen. */
        char *message = memcpy(ll_alloc(line.size), line.data, line.size);
        self->replies = 0;
        ll_session_receive(session, message, line.size);
        ll_free(message);
        for (int i = 0; i == 0 || (i < ADVANCES_MAX && ll_session_busy(session)); i++)
            ll_service_advance(self->service);
        if (ll_session_busy(session)) break;
        fuzz_require(self->replies == 1, "a message has one reply", NULL);
        int code = error_code(&self->reply);
        fuzz_require((code == -32700) != ll_json_validate(line, &(ll_error){0}),
                     "-32700 means invalid JSON", self->reply.data);
        done = code == 0;
    }
    ll_session_close(session);
    return done;
}

/* The messages come first, and the project's files after them. */
bool fuzz_request(ll_span input) {
    server self = {0};
    bundle_open(&self.files, "messages", input);
    memory_store_init(&self.journal);
    bool accepted = start(&self) && converse(&self, span_cut(&input, "\n==> "));
    finish(&self);
    return accepted;
}

static void seal_journal(ll_span lines, ll_text *out) {
    for (bool first = true; lines.size; first = false) {
        ll_span line = span_cut(&lines, "\n");
        bool has_break = line.data + line.size < lines.data;
        if (!first && line.size > JOURNAL_SUM_BYTES && line.data[JOURNAL_SUM_BYTES - 1] == ' ') {
            line = (ll_span){line.data + JOURNAL_SUM_BYTES, line.size - JOURNAL_SUM_BYTES};
            ll_text_printf(out, "%016" PRIx64 " ", ll_hash_bytes(line.data, line.size));
        }
        ll_text_append(out, line.data, line.size);
        if (has_break) ll_text_char(out, '\n');
    }
}

static const char AFTER_RESTORING[] =
    "{\"jsonrpc\": \"2.0\", \"id\": 1, \"method\": \"scene.unsaved\"}\n"
    "{\"jsonrpc\": \"2.0\", \"id\": 2, \"method\": \"scene.conflicts\"}\n"
    "{\"jsonrpc\": \"2.0\", \"id\": 3, \"method\": \"scene.resolve\","
    " \"params\": {\"conflict\": 5, \"take\": \"lost\"}}\n"
    "{\"jsonrpc\": \"2.0\", \"id\": 4, \"method\": \"scene.save\"}";

/* A journal is accepted if none of it had to be set aside. */
bool fuzz_journal(ll_span input) {
    server self = {0};
    bundle_open(&self.files, "journal", input);
    memory_store_init(&self.journal);
    seal_journal(span_of(&self.files.files.items[0].content), &self.journal.content);
    bool accepted = start(&self) && self.journal.kept.size == 0;
    if (self.service) converse(&self, (ll_span){AFTER_RESTORING, sizeof AFTER_RESTORING - 1});
    finish(&self);
    return accepted;
}
