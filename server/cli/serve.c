#include <signal.h>
#include <string.h>
#include <uv.h>

#include "server/cli/command.h"
#include "server/cli/project.h"
#include "server/cli/serve_recording.h"
#include "server/cli/terminal.h"
#include "server/revision.h"
#include "server/server.h"

enum { PORT_DEFAULT = 7420, THREADS_DEFAULT_MAX = 8, IDLE_SECONDS_MAX = 24 * 60 * 60 };

static uint32_t default_threads(void) {
    uint32_t cores = uv_available_parallelism();
    return cores < THREADS_DEFAULT_MAX ? cores : THREADS_DEFAULT_MAX;
}

static void notify(const char *message) {
    ll_complain("%s", message);
}

static bool syncs(const ll_arguments *arguments, const char *when) {
    const char *given = ll_argument(arguments, "--sync");
    return strcmp(given ? given : "soon", when) == 0;
}

static ll_server *start(const ll_project *project, const ll_arguments *arguments) {
    ll_server_desc desc = {
        .disk = &project->disk,
        .link.path = project->scene.text,
        .link.threads = (uint32_t)ll_argument_number(arguments, "--threads", default_threads()),
        .link.seed = ll_argument_number(arguments, "--seed", 0),
        .link.revision = ll_claim_first_revision(&project->disk, project->scene.text),
        .play = ll_argument(arguments, "--play") != NULL,
        .port = (uint16_t)ll_argument_number(arguments, "--port", PORT_DEFAULT),
        .idle_seconds = (uint32_t)ll_argument_number(arguments, "--idle-timeout", 0),
        .stop_on_signals = true,
        .discard = ll_argument(arguments, "--discard") != NULL,
        .sync_always = syncs(arguments, "always"),
        .notify = notify,
    };
    ll_diagnostics problems = {0};
    ll_error error;
    ll_text playback = {0};
    if (!ll_serve_describe_recording(project, arguments, &playback, &desc.recording)) return NULL;
    ll_server *server = ll_server_create(&desc, &problems, &error);
    ll_text_free(&playback);
    if (server) {
        ll_diagnostics_free(&problems); /* The link lists them all. */
        ll_link_problems(ll_server_link(server), &problems);
    } else if (!problems.errors) {
        ll_complain("%s", error.message);
    }
    ll_project_report(project, &problems, stderr);
    return server;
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
    ll_project project;
    if (!ll_project_open(&project, arguments->operands[0], ll_argument(arguments, "--root")))
        return LL_EXIT_FAILURE;
    ll_server *server = start(&project, arguments);
    if (!server) return LL_EXIT_FAILURE;
    if (!ll_serve_start_recording(&project, arguments, server)) {
        ll_server_destroy(server);
        return LL_EXIT_FAILURE;
    }

    printf("listening on http://" LL_SERVER_ADDRESS ":%u/\n", ll_server_port(server));
    fflush(stdout);
    ll_server_run(server);

    const ll_scene *scene = ll_link_scene(ll_server_link(server));
    if (ll_scene_unsaved(scene) && !ll_service_is_from_recording(ll_server_service(server))) {
        ll_text name = {0};
        ll_project_name(&project, ll_scene_path(scene), &name);
        ll_complain("unsaved edits to %s stay in its journal, for the next start", name.data);
        ll_text_free(&name);
    }
    ll_server_destroy(server);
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
              LL_ROOT_FLAG,
              LL_RECORDING_FLAGS,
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
