/* A game whose link belongs to a server. */
#include "server/embed/serve.h"

#include <signal.h>
#include <unistd.h>

#include "server/recording_file.h"
#include "server/revision.h"

/* --- Signals ---
 * Writing to a closed socket, or past a limit on file size, raises a signal that ends the process.
 * Its handlers are the game's business, so both are held off while the server runs, and the write
 * just fails. The threads that the server starts inherit that. */

static const int write_signals[] = {SIGPIPE, SIGXFSZ};

/* Returns those that were not held already. */
static sigset_t hold_signals(void) {
    sigset_t held, before;
    sigemptyset(&held);
    for (size_t i = 0; i < LL_COUNT(write_signals); i++)
        sigaddset(&held, write_signals[i]);
    pthread_sigmask(SIG_BLOCK, &held, &before);
    for (size_t i = 0; i < LL_COUNT(write_signals); i++)
        if (sigismember(&before, write_signals[i])) sigdelset(&held, write_signals[i]);
    return held;
}

static void release_signals(const sigset_t *held) {
    while (sigtimedwait(held, NULL, &(struct timespec){0}) > 0)
        continue;
    pthread_sigmask(SIG_UNBLOCK, held, NULL);
}

/* --- The game's calls --- */

static ll_link *served_link(const void *server) {
    return ll_server_link(server);
}

static uint64_t served_generation(const void *server) {
    return ll_service_generation(ll_server_service(server));
}

static uint32_t served_tick(void *server) {
    sigset_t held = hold_signals();
    uint32_t ticks = ll_service_offer_tick(ll_server_service(server));
    release_signals(&held);
    return ticks;
}

static bool served_input(void *server, const char *key, bool down, ll_error *error) {
    return ll_service_input(ll_server_service(server), key, down, error);
}

static void served_poll(void *server) {
    sigset_t held = hold_signals();
    ll_server_poll(server);
    release_signals(&held);
}

static void served_close(void *server) {
    sigset_t held = hold_signals();
    ll_server_destroy(server);
    release_signals(&held);
}

static const ll_driver by_a_server = {.link = served_link,
                                      .generation = served_generation,
                                      .tick = served_tick,
                                      .input = served_input,
                                      .poll = served_poll,
                                      .close = served_close};

ll_server *ll_game_server(const ll_game *game) {
    return game->self;
}

static const ll_gate *gate_of(const ll_game *game) {
    static const ll_gate none = {0};
    return game->driver == &by_a_server ? ll_server_gate(game->self) : &none;
}

const char *ll_game_link(const ll_game *game, bool read_only) {
    return read_only ? gate_of(game)->read_link.data : gate_of(game)->edit_link.data;
}

const char *ll_game_fingerprint(const ll_game *game) {
    return gate_of(game)->fingerprint.data;
}

/* --- Starting --- */

static bool names_a_recording(const ll_project *project) {
    ll_disk_file file;
    ll_error left_to_the_loader;
    if (!ll_disk_open_file(&project->disk, project->scene.text, &file, &left_to_the_loader))
        return false;
    char start[LL_RECORDING_START_BYTES];
    ssize_t size = read(file.descriptor, start, sizeof start);
    close(file.descriptor);
    return size > 0 && ll_is_recording((ll_span){start, (size_t)size});
}

static size_t rewind_bytes(int32_t mib) {
    return (size_t)(mib < 0 ? 0 : mib ? mib : LL_REWIND_MIB_DEFAULT) << 20;
}

static void tell_of_failure(void *disk, const ll_error *error) {
    const ll_game *game = (const ll_game *)((const char *)disk - offsetof(ll_game, project.disk));
    ll_text line = {0};
    ll_text_printf(&line, "the recording has ended: %s", error->message);
    game->notify(game->context, line.data);
    ll_text_free(&line);
}

static ll_server *create_server(ll_game *game, const ll_server_desc *desc, ll_diagnostics *problems,
                                ll_error *error) {
    const ll_disk *disk = &game->project.disk;
    ll_server_setup setup = {
        .options = desc,
        .context = game->context,
        .disk = disk,
        .link = game->link,
        .modules = game->module_files,
        .recording = {.sink = ll_recording_sink_on(disk),
                      .buffer_bytes = rewind_bytes(desc->rewind_mib)},
    };
    if ((game->notify = desc->notify)) setup.recording.sink.failed = tell_of_failure;
    setup.link.revision = ll_claim_first_revision(disk, game->link.path);
    ll_text playback = {0};
    if (names_a_recording(&game->project)) {
        if (!disk->host.read(disk->host.context, game->link.path, &playback, error)) {
            ll_text_free(&playback);
            return NULL;
        }
        setup.recording.playback = &playback;
    }
    ll_server *server = ll_server_create(&setup, problems, error);
    ll_text_free(&playback);
    return server;
}

static void start(ll_game *game, const ll_server_desc *desc, ll_diagnostics *problems,
                  ll_error *error) {
    ll_path recording;
    if (desc->record && !ll_project_resolve(&game->project, desc->record, &recording, error))
        return;
    ll_server *server = create_server(game, desc, problems, error);
    if (!server) return;
    if (desc->record && !ll_service_record(ll_server_service(server), recording.text, error)) {
        ll_server_destroy(server);
        return;
    }
    game->driver = &by_a_server;
    game->self = server;
    game->url = ll_server_gate(server)->url.data;
}

static bool check_desc(const ll_server_desc *desc, ll_error *error) {
    if (desc->rewind_mib > LL_REWIND_MIB_MAX)
        return ll_fail(error, LL_ERROR_LIMIT, "rewind_mib may be at most %d", LL_REWIND_MIB_MAX);
    return ll__check_reserved(desc->reserved, LL_COUNT(desc->reserved), "ll_server_desc", error);
}

ll_game *ll_game_serve(const ll_game_desc *desc, const ll_server_desc *server, ll_error *error) {
    static const ll_server_desc defaults = {0};
    ll_error unwanted;
    if (!error) error = &unwanted;
    if (!server) server = &defaults;
    ll_game *game = check_desc(server, error) ? ll__game_begin(desc, error) : NULL;
    if (!game) return NULL;
    ll_diagnostics problems = {0};
    sigset_t held = hold_signals();
    start(game, server, &problems, error);
    release_signals(&held);
    return ll__game_finish(game, &problems, error);
}
