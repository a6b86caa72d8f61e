#include <malloc.h>
#include <signal.h>
#include <string.h>
#include <uv.h>

#include "server/cli/command.h"
#include "server/cli/project.h"
#include "server/cli/terminal.h"
#include "server/cli/tokens.h"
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

static ll_server_desc describe_server(const ll_arguments *arguments) {
    uint64_t rewind_mib = ll_argument_number(arguments, "--rewind-buffer", LL_REWIND_MIB_DEFAULT);
    return (ll_server_desc){
        .port = (uint16_t)ll_argument_number(arguments, "--port", LL_PORT_DEFAULT),
        .stopped = !ll_argument(arguments, "--play"),
        .discard = ll_argument(arguments, "--discard") != NULL,
        .sync_always = syncs(arguments, "always"),
        .idle_seconds = (uint32_t)ll_argument_number(arguments, "--idle-timeout", 0),
        .rewind_mib = rewind_mib ? (int32_t)rewind_mib : -1,
        .record = ll_argument(arguments, "--record"),
        .notify = notify,
        .host = ll_argument(arguments, "--host"),
        .allow_hosts = ll_argument_list(arguments, "--allow-host"),
        .allow_origins = ll_argument_list(arguments, "--allow-origin"),
        .tls_cert = ll_argument(arguments, "--tls-cert"),
        .tls_key = ll_argument(arguments, "--tls-key"),
        .tls = ll_argument(arguments, "--tls") != NULL,
        .allow_plain_text = ll_argument(arguments, "--allow-plain-text") != NULL,
        .require_token = ll_argument(arguments, "--require-token") != NULL,
    };
}

static bool check_usage(const ll_arguments *arguments, const ll_server_desc *server,
                        ll_error *error) {
    if (!syncs(arguments, "soon") && !syncs(arguments, "always"))
        return ll_fail(error, LL_ERROR_INVALID, "--sync takes soon or always, not \"%s\"",
                       ll_argument(arguments, "--sync"));
    return ll_gate_check(server, error);
}

static ll_game *start(const ll_arguments *arguments, ll_server_desc server) {
    ll_game_desc desc = {
        .scene = arguments->operands[0],
        .root = ll_argument(arguments, "--root"),
        .threads = (uint32_t)ll_argument_number(arguments, "--threads", default_threads()),
        .seed = ll_argument_number(arguments, "--seed", 0),
        .report = report,
        .module_files = ll_argument_list(arguments, "--module"),
    };
    ll_token_text edit, read;
    ll_error error;
    if (!ll_token_read(ll_argument(arguments, "--token-file"), LL_TOKEN_VARIABLE, &edit, &error) ||
        !ll_token_read(ll_argument(arguments, "--read-token-file"), LL_READ_TOKEN_VARIABLE, &read,
                       &error)) {
        ll_complain("%s", error.message);
        return NULL;
    }
    server.token = edit.text[0] ? edit.text : NULL;
    server.read_token = read.text[0] ? read.text : NULL;
    ll_game *game = ll_game_serve(&desc, &server, &error);
    if (!game && !*error.file) ll_complain("%s", error.message);
    return game;
}

static void on_signal(uv_signal_t *signal, int number) {
    (void)number;
    ll_server_stop(signal->data);
}

static void announce(const ll_gate *gate) {
    const struct {
        const char *label;
        const ll_text *value;
    } lines[] = {{"listening on ", &gate->url},
                 {"to edit:     ", &gate->edit_link},
                 {"read-only:   ", &gate->read_link},
                 {"fingerprint: ", &gate->fingerprint},
                 {"certificate: ", &gate->certificate_file}};
    for (size_t i = 0; i < LL_COUNT(lines); i++) {
        if (!lines[i].value->size) continue;
        fputs(lines[i].label, stdout);
        ll_print_line(stdout, lines[i].value->data);
    }
    fflush(stdout);
}

static void serve_until_signalled(ll_server *server) {
    static const int numbers[] = {SIGINT, SIGTERM};
    uv_signal_t signals[LL_COUNT(numbers)];
    for (size_t i = 0; i < LL_COUNT(numbers); i++) {
        uv_signal_init(ll_server_loop(server), &signals[i]);
        signals[i].data = server;
        uv_signal_start(&signals[i], on_signal, numbers[i]);
    }
#ifdef __GLIBC__
    malloc_trim(0); /* Opening leaves gaps all over the heap, which it would otherwise keep. */
#endif
    announce(ll_server_gate(server));
    ll_server_run(server);
}

static ll_exit run(const ll_arguments *arguments) {
    ll_server_desc options = describe_server(arguments);
    ll_error error;
    if (!check_usage(arguments, &options, &error))
        return ll_command_misused(arguments->command, &error);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN); /* A limit on file size then refuses an edit, like a full disk. */
    ll_game *game = start(arguments, options);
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
               .max = IDLE_SECONDS_MAX},
              {.name = "--host",
               .value = "ADDRESS",
               .help = "Where to listen (default: " LL_HOST_DEFAULT "); 0.0.0.0 is everywhere"},
              {.name = "--tls", .help = "Use TLS, with a self-signed certificate that is kept"},
              {.name = "--tls-cert", .value = "FILE", .help = "Use TLS, with this certificate"},
              {.name = "--tls-key", .value = "FILE", .help = "That certificate's private key"},
              {.name = "--allow-plain-text", .help = "Do without TLS beyond loopback"},
              {.name = "--token-file",
               .value = "FILE",
               .help = "The token (default: $" LL_TOKEN_VARIABLE ", or a new one)"},
              {.name = "--read-token-file",
               .value = "FILE",
               .help = "The read-only token (default: $" LL_READ_TOKEN_VARIABLE ")"},
              {.name = "--require-token", .help = "Ask for a token on loopback too"},
              {.name = "--allow-origin",
               .value = "ORIGIN",
               .help = "Admit a web page from there; may be repeated",
               .repeats = true},
              {.name = "--allow-host",
               .value = "NAME",
               .help = "Answer to another name too; may be repeated",
               .repeats = true}},
    .run = run,
};
