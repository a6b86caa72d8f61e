#include "diff/recording/player.h"
#include "server/cli/command.h"
#include "server/cli/project.h"
#include "server/cli/terminal.h"

static void report(const ll_project *project, ll_severity severity, const ll_error *error) {
    ll_diagnostics problems = {0};
    ll_diagnostics_add(&problems, severity, NULL, error);
    ll_project_report(project, &problems, stderr);
}

static void warn_of_limits(const ll_project *project, const ll_tape *tape) {
    ll_error warning;
    if (!tape->same_simulation) {
        ll_fail(&warning, LL_ERROR_INVALID,
                "another version of the simulation made this recording, so its hashes are not "
                "checked, and its keyframes correct the world");
        report(project, LL_WARNING, &warning);
    }
    if (tape->cut) {
        ll_fail(&warning, LL_ERROR_SYNTAX,
                "the recording is cut off after this line; all up to here was replayed");
        warning.line = tape->last_line;
        report(project, LL_WARNING, &warning);
    }
}

static void print_totals(const ll_player *player) {
    ll_text out = {0};
    ll_write_begin_object(&out);
    ll_write_uint(ll_write_key(&out, "ticks"), player->tape.ticks);
    ll_write_uint(ll_write_key(&out, "edits"), player->tape.edits);
    ll_write_hash(ll_write_key(&out, "hash"), ll_world_hash(ll_link_world(player->link)));
    ll_write_end_object(&out);
    puts(out.data);
    ll_text_free(&out);
}

static bool replay(const ll_project *project, ll_player *player) {
    bool checked = player->tape.same_simulation;
    while (!ll_player_ended(player) && !(checked && player->difference.code))
        ll_player_step(player);
    if (player->other_build.code && !player->mismatch.code)
        report(project, LL_WARNING, &player->other_build);
    if (player->mismatch.code) report(project, checked ? LL_ERROR : LL_WARNING, &player->mismatch);
    if (checked && player->difference.code) report(project, LL_ERROR, &player->difference);
    if (ll_player_ended(player)) warn_of_limits(project, &player->tape);
    if (checked && player->mismatch.code) return false;
    print_totals(player);
    return true;
}

static ll_exit run(const ll_arguments *arguments) {
    ll_project project;
    if (!ll_project_open(&project, arguments->operands[0], ll_argument(arguments, "--root")))
        return LL_EXIT_FAILURE;
    ll_modules *modules = ll_project_modules(arguments);
    if (!modules) return LL_EXIT_FAILURE;
    const ll_host *host = &project.disk.host;
    ll_player_desc desc = {.link.host = host,
                           .link.builds = modules->builds,
                           .link.threads = (uint32_t)ll_argument_number(arguments, "--threads", 1)};
    ll_text text = {0};
    ll_error error;
    ll_player *player = host->read(host->context, project.scene.text, &text, &error)
                            ? ll_player_open(&desc, &text, &error)
                            : NULL;
    if (!player) report(&project, LL_ERROR, &error);
    bool matched = player && replay(&project, player);
    ll_player_close(player);
    ll_modules_close(modules);
    ll_text_free(&text);
    return matched ? LL_EXIT_SUCCESS : LL_EXIT_FAILURE;
}

const ll_command ll_replay_command = {
    .name = "replay",
    .summary = "Replay a recording at full speed, and check its hashes",
    .details =
        "Prints {\"ticks\", \"edits\", \"hash\"}. On a mismatch it exits with 1, naming the\n"
        "first checkpoint that differs, and the entity and field at the next keyframe.",
    .operands = {"FILE"},
    .flags = {{.name = "--root",
               .value = "FOLDER",
               .help = "The project root, for large assets (default: the file's folder)"},
              LL_MODULE_FLAG,
              {.name = "--threads",
               .value = "N",
               .help = "Threads for systems (default: 1)",
               .min = 1,
               .max = LL_THREADS_MAX}},
    .run = run,
};
