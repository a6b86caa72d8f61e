#include <signal.h>
#include <string.h>
#include <uv.h>

#include "server/cli/command.h"
#include "server/cli/project.h"
#include "server/cli/terminal.h"
#include "server/embed/serve.h"

enum { THREADS_DEFAULT_MAX = 8, IDLE_SECONDS_MAX = 24 * 60 * 60 };

static uint32_t default_threads(void) {
    uint32_t cores = uv_available_parallelism();
    return cores < THREADS_DEFAULT_MAX ? cores : THREADS_DEFAULT_MAX;
}

static void report(void *context, const char *line) {
    (void)context;
    ll_print_line(stderr, line);
}

static void notify(void *context, const char *line) {
    (void)context;
    ll_complain("%s", line);
}

static bool syncs(const ll_arguments *arguments, const char *when) {
    const char *given = ll_argument(arguments, "--sync");
    return strcmp(given ? given : "soon", when) == 0;
}

static ll_game *start(const ll_arguments *arguments) {
    ll_game_desc desc = {
        .scene = arguments->operands[0],
        .root = ll_argument(arguments, "--root"),
        .threads = (uint32_t)ll_argument_number(arguments, "--threads", default_threads()),
        .seed = ll_argument_number(arguments, "--seed", 0),
        .report = report,
        .module_files = arguments->repeated,
    };
    uint64_t rewind_mib = ll_argument_number(arguments, "--rewind-buffer", LL_REWIND_MIB_DEFAULT);
    ll_server_desc server = {
        .port = (uint16_t)ll_argument_number(arguments, "--port", LL_PORT_DEFAULT),
        .stopped = !ll_argument(arguments, "--play"),
        .discard = ll_argument(arguments, "--discard") != NULL,
        .sync_always = syncs(arguments, "always"),
        .idle_seconds = (uint32_t)ll_argument_number(arguments, "--idle-timeout", 0),
        .rewind_mib = rewind_mib ? (int32_t)rewind_mib : -1,
        .record = ll_argument(arguments, "--record"),
        .notify = notify,
    };
    ll_error error;
    ll_game *game = ll_game_serve(&desc, &server, &error);
    if (!game && !*error.file) ll_complain("%s", error.message);
    return game;
}

static void on_signal(uv_signal_t *signal, int number) {
    (void)number;
    ll_server_stop(signal->data);
}

static void serve_until_signalled(ll_server *server) {
    static const int numbers[] = {SIGINT, SIGTERM};
    uv_signal_t signals[LL_COUNT(numbers)];
    for (size_t i = 0; i < LL_COUNT(numbers); i++) {
        uv_signal_init(ll_server_loop(server), &signals[i]);
        signals[i].data = server;
        uv_signal_start(&signals[i], on_signal, numbers[i]);
    }
    printf("listening on %s\n", ll_server_url(server));
    fflush(stdout);
    ll_server_run(server);
}

static ll_exit run(const ll_arguments *arguments) {
    if (!syncs(arguments, "soon") && !syncs(arguments, "always")) {
        ll_error error;
        ll_fail(&error, LL_ERROR_INVALID, "--sync takes soon or always, not \"%s\"",
                ll_argument(arguments, "--sync"));
        return ll_command_misused(arguments->command, &error);
    }
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN); /* A limit on file size then refuses an edit, like a full disk. */
    ll_game *game = start(arguments);
    if (!game) return LL_EXIT_FAILURE;
    ll_server *server = ll_game_server(game);
    serve_until_signalled(server);

    const ll_scene *scene = ll_link_scene(ll_server_link(server));
    if (ll_scene_unsaved(scene) && !ll_service_is_from_recording(ll_server_service(server))) {
        ll_text name = {0};
        ll_project_name(&game->project, ll_scene_path(scene), &name);
        ll_complain("unsaved edits to %s stay in its journal, for the next start", name.data);
        ll_text_free(&name);
    }
    ll_game_close(game);
    return LL_EXIT_SUCCESS;
}

const ll_command ll_serve_command = {
    .name = "serve",
    .summary = "Serve a scene's live world, with the inspector",
    .details = "SCENE is a .scene.json, .gltf or .glb file, or a recording to play. Open the\n"
               "printed URL in a browser; tools connect to /ws or post to /rpc. Ctrl-C stops\n"
               "the server.",
    .operands = {"SCENE"},
    .flags = {{.name = "--port",
               .value = "N",
               .help = "The port (default: 7420); 0 takes any free one",
               .max = UINT16_MAX},
              {.name = "--play", .help = "Start playing at once"},
              LL_MODULE_FLAG,
              LL_ROOT_FLAG,
              {.name = "--record",
               .value = "FILE",
               .help = "Record the session, inside the project root"},
              {.name = "--rewind-buffer",
               .value = "MIB",
               .help = "Memory for rewinding (default: 64); 0 turns it off",
               .max = LL_REWIND_MIB_MAX},
              {.name = "--sync",
               .value = "WHEN",
               .help = "Sync edits to the disk soon (default), or always before replying"},
              {.name = "--discard", .help = "Drop the unsaved edits of an earlier run"},
              {.name = "--threads",
               .value = "N",
               .help = "Threads for systems (default: the cores, up to 8)",
               .min = 1,
               .max = LL_THREADS_MAX},
              {.name = "--seed",
               .value = "N",
               .help = "The seed of the world's randomness (default: 0)",
               .max = UINT64_MAX},
              {.name = "--idle-timeout",
               .value = "SECONDS",
               .help = "How long a client may be silent (default: 60)",
               .min = 1,
               .max = IDLE_SECONDS_MAX}},
    .run = run,
};
