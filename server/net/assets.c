/* A file is opened and read on libuv's pool, a piece at a time as the client takes it. So a slow
 * disk never stalls the loop, and a large file never sits in memory. */
#include "server/net/assets.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "server/net/media.h"
#include "server/net/models.h"
#include "server/net/percent.h"
#include "server/recording_file.h"

enum { PIECE_BYTES = 256 << 10 };

static const ll_refusal not_an_asset = {.status = 403,
                                        .reason =
                                            "only models, buffers, images, clips and recordings "
                                            "are served, from inside the project and "
                                            "outside its hidden folders"};
static const ll_refusal not_referred_to = {.status = 403,
                                           .reason = "the scene does not refer to this file"};
static const ll_refusal not_for_readers = {.status = 403,
                                           .reason = "a recording needs the token for editing"};
static const ll_refusal too_busy = {503, "too many files are open", "Retry-After: 1\r\n"};
static const ll_refusal no_such_asset = {.status = 404, .reason = "no such asset in the project"};

/* While `working`, the pool owns all of this but `http`. */
typedef struct download {
    uv_work_t work;
    ll_http *http; /* NULL once the client has gone. */
    const ll_disk *disk;
    ll_path path;
    bool is_named;    /* By the scene. If not, it must be part of one of... */
    ll_models models; /* ...these. */
    ll_disk_file file;
    bool working, opened, begun;
    ll_refusal refusal;
    uint64_t offset;
    ssize_t piece_size;
    char piece[PIECE_BYTES];
} download;

/* --- Paths --- */

static bool may_serve(const char *path) {
    return (ll_media_is_asset(path) || ll_path_has_extension(path, ".jsonl")) &&
           !ll_path_is_hidden(path);
}

/* A symlink can give anything a fine name, and not all JSON Lines are recordings. */
static bool may_serve_file(const char *path, const ll_disk_file *file) {
    return may_serve(file->target.text) &&
           (ll_media_is_asset(path) ? ll_media_is_asset(file->target.text)
                                    : ll_recording_is_in(file->descriptor));
}

static ll_refusal find_path(ll_path *path, const ll_request *request) {
    ll_path decoded;
    ll_error error;
    const char *encoded = request->path + strlen(LL_ASSETS_PREFIX);
    if (!ll_percent_decode((ll_span){encoded, strlen(encoded)}, decoded.text, sizeof decoded.text))
        return (ll_refusal){.status = 400, .reason = "the path is too long or badly encoded"};
    if (!ll_path_resolve(path, "", decoded.text, &error) || !may_serve(path->text))
        return not_an_asset;
    return (ll_refusal){0};
}

/* --- On the pool --- */

static ll_refusal open_asset(download *self) {
    const char *path = self->path.text;
    if (!self->is_named && !ll_models_use(&self->models, &self->disk->host, path))
        return not_referred_to;
    ll_error error;
    self->opened = ll_disk_open_file(self->disk, path, &self->file, &error);
    if (!self->opened)
        return self->file.cause == EMFILE || self->file.cause == ENFILE ? too_busy : no_such_asset;
    return may_serve_file(path, &self->file) ? (ll_refusal){0} : not_an_asset;
}

static void read_piece(uv_work_t *work) {
    download *self = work->data;
    if (!self->opened) self->refusal = open_asset(self);
    if (self->refusal.status) return;
    uint64_t left = self->file.size - self->offset;
    self->piece_size = pread(self->file.descriptor, self->piece,
                             left < PIECE_BYTES ? (size_t)left : PIECE_BYTES, (off_t)self->offset);
}

/* --- On the loop --- */

static void destroy(download *self) {
    if (self->opened) close(self->file.descriptor);
    ll_models_free(&self->models);
    ll_free(self);
}

static bool begin_response(download *self) {
    self->begun = true;
    ll_response response = {.status = 200,
                            .type = ll_media_type(self->path.text),
                            .headers = "Content-Security-Policy: default-src 'none'; sandbox\r\n",
                            .size = self->file.size};
    return ll_http_begin(self->http, &response);
}

/* Returns whether there is more to send. */
static bool send_piece(download *self) {
    ll_connection *connection = ll_http_connection(self->http);
    if (self->refusal.status) {
        ll_http_refuse(self->http, self->refusal);
        return false;
    }
    bool wants_body = self->begun || begin_response(self);
    if (wants_body && self->piece_size > 0) {
        ll_stream_write(connection->stream, self->piece, (size_t)self->piece_size);
        self->offset += (uint64_t)self->piece_size;
    }
    if (!wants_body || self->offset == self->file.size) {
        ll_http_finish(self->http);
        return false;
    }
    if (self->piece_size <= 0) {
        /* The file shrank or failed after its size was promised; only closing can say so. */
        ll_stream_close(connection->stream);
        return true;
    }
    ll_connection_set_deadline(connection, connection->site->idle_ms);
    ll_stream_flush(connection->stream);
    ll_connection_wake(connection);
    return true;
}

static void on_piece_read(uv_work_t *work, int status) {
    (void)status;
    download *self = work->data;
    self->working = false;
    bool wanted = self->http && ll_stream_is_open(ll_http_connection(self->http)->stream);
    if (!self->http || (wanted && !send_piece(self))) destroy(self);
}

static bool step(void *context) {
    download *self = context;
    if (self->working) return false;
    self->working = true;
    uv_loop_t *loop = ll_http_connection(self->http)->site->loop;
    uv_queue_work(loop, &self->work, read_piece, on_piece_read);
    return false;
}

static void abandon(void *context) {
    download *self = context;
    self->http = NULL;
    if (!self->working) destroy(self);
}

static void serve(ll_http *http, const ll_request *request) {
    ll_path path;
    ll_refusal refusal = find_path(&path, request);
    bool is_recording = !refusal.status && !ll_media_is_asset(path.text);
    /* One may hold any scene of the project. */
    if (is_recording && ll_http_visitor(http)->rights != LL_MAY_EDIT) refusal = not_for_readers;
    if (refusal.status) {
        ll_http_refuse(http, refusal);
        return;
    }
    ll_site *site = ll_http_connection(http)->site;
    download *self = ll_alloc(sizeof *self);
    self->work.data = self;
    self->http = http;
    self->disk = site->disk;
    self->path = path;
    self->is_named =
        is_recording || ll_assets_hold(&site->assets, ll_service_link(site->service),
                                       ll_service_generation(site->service), path.text);
    if (!self->is_named) ll_models_list(&self->models, &site->assets);
    ll_http_produce(http, &(ll_producer){.context = self, .step = step, .abandon = abandon});
}

const ll_route ll_asset_route = {.serve = serve};
