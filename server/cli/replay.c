#include "server/cli/replay.h"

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

static bool print_totals(void *context, const ll_player *player) {
    (void)context;
    ll_text out = {0};
    ll_write_begin_object(&out);
    ll_write_uint(ll_write_key(&out, "ticks"), player->tape.ticks);
    ll_write_uint(ll_write_key(&out, "edits"), player->tape.edits);
    ll_write_hash(ll_write_key(&out, "hash"), ll_world_hash(ll_link_world(player->link)));
    ll_write_end_object(&out);
    puts(out.data);
    ll_text_free(&out);
    return true;
}

static bool replay(const ll_project *project, ll_player *player, const ll_audience *audience) {
    if (audience->begin && !audience->begin(audience->context, project, player)) return false;
    bool checked = player->tape.same_simulation;
    while (!ll_player_ended(player) && !(checked && player->difference.code)) {
        uint64_t position = player->position;
        ll_player_step(player);
        if (audience->ticked && player->position > position)
            audience->ticked(audience->context, player);
    }
    if (player->other_build.code && !player->mismatch.code)
        report(project, LL_WARNING, &player->other_build);
    if (player->mismatch.code) report(project, checked ? LL_ERROR : LL_WARNING, &player->mismatch);
    if (checked && player->difference.code) report(project, LL_ERROR, &player->difference);
    if (ll_player_ended(player)) warn_of_limits(project, &player->tape);
    if (checked && player->mismatch.code) return false;
    return audience->end(audience->context, player);
}

ll_exit ll_replay_to(const ll_arguments *arguments, const ll_audience *audience) {
    ll_project project;
    if (!ll_project_open(&project, arguments->operands[0], ll_argument(arguments, "--root")))
        return LL_EXIT_FAILURE;
    ll_modules *modules = ll_project_modules(arguments);
    if (!modules) return LL_EXIT_FAILURE;
    const ll_host *host = &project.disk.host;
    ll_player_desc desc = {.link.host = host,
                           .link.builds = modules->builds,
                           .link.sections = &project.sections.store,
                           .link.threads = (uint32_t)ll_argument_number(arguments, "--threads", 1)};
    ll_text text = {0};
    ll_error error;
    ll_player *player = host->read(host->context, project.scene.text, &text, &error)
                            ? ll_player_open(&desc, &text, &error)
                            : NULL;
    if (!player) report(&project, LL_ERROR, &error);
    bool matched = player && replay(&project, player, audience);
    ll_player_close(player);
    ll_modules_close(modules);
    ll_text_free(&text);
    return matched ? LL_EXIT_SUCCESS : LL_EXIT_FAILURE;
}

static ll_exit run(const ll_arguments *arguments) {
    return ll_replay_to(arguments, &(ll_audience){.end = print_totals});
}

const ll_command ll_replay_command = {
    .name = "replay",
    .summary = "Replay a recording at full speed, and check its hashes",
    .details =
        "Prints {\"ticks\", \"edits\", \"hash\"}. On a mismatch it exits with 1, naming the\n"
        "first checkpoint that differs, and the entity and field at the next keyframe.",
    .operands = {"FILE"},
    .flags = {LL_REPLAY_FLAGS},
    .run = run,
};
