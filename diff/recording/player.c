#include "diff/recording/player.h"

#include <inttypes.h>
#include <string.h>

#include "diff/call.h"
#include "diff/divergence.h"
#include "diff/live_edit.h"
#include "diff/recording/compare.h"
#include "diff/recording/modules.h"
#include "world/base/error.h"
#include "world/ecs/snapshot.h"

/* --- One line --- */

static bool apply(ll_player *player, ll_link *link, const ll_edit *edit, ll_error *error) {
    ll_edit_result result;
    bool done = player->desc.edit && link == player->link
                    ? player->desc.edit(player->desc.context, edit, &result, error)
                    : ll_link_edit(link, edit, &result, error);
    if (done) ll_edit_result_free(&result);
    return done;
}

static bool run_edit(ll_player *player, ll_link *link, const cJSON *line, ll_error *error) {
    ll_edit edit = {.ops = ll_json_member(line, "ops"),
                    .author = ll_json_text(line, "author"),
                    .label = ll_json_text(line, "label"),
                    .gesture = ll_json_text(line, "gesture"),
                    .replayed = true,
                    .changed_asset = ll_json_text(line, "asset")};
    const char *origin = ll_json_text(line, "origin");
    for (int i = 0; origin && ll_origin_names[i]; i++)
        if (strcmp(origin, ll_origin_names[i]) == 0) edit.origin = (ll_edit_origin)i;
    return apply(player, link, &edit, error);
}

static bool run_reload(ll_player *player, ll_link *link, const cJSON *line, ll_error *error) {
    const ll_module_build *build =
        ll__module_choose(player->desc.link.builds, line, &player->other_build, error);
    if (!build) return false;
    ll_edit edit = ll_edit_for_reload(build);
    return apply(player, link, &edit, error);
}

static bool run_world_edit(ll_link *link, const cJSON *line, ll_error *error) {
    ll_text created = {0};
    bool done = ll_live_edit(ll_link_world(link), ll_json_member(line, "ops"), &created, error);
    ll_text_free(&created);
    return done;
}

static bool run_reset(ll_link *link, const cJSON *line, ll_error *error) {
    const char *entity = ll_json_text(line, "entity");
    const cJSON *paths = ll_json_member(line, "paths");
    if (!entity) return ll_fail(error, LL_ERROR_SYNTAX, "it needs an \"entity\"");
    if (paths && !cJSON_IsArray(paths)) return ll_json_expected(error, "an array of paths", paths);
    for (const cJSON *path = paths ? paths->child : NULL; path; path = path->next)
        if (!cJSON_IsString(path)) return ll_json_expected(error, "a path", path);
    if (!ll_divergence_check(link, entity, paths, error)) return false;
    ll_divergence_reset(link, ll_guid_parse(entity), paths);
    if (cJSON_IsTrue(ll_json_member(line, "descendants")))
        ll_divergence_reset_subtree(link, ll_guid_parse(entity), paths);
    ll_world_settle(ll_link_world(link));
    return true;
}

static bool run_input(ll_link *link, const cJSON *line, ll_error *error) {
    const char *key = ll_json_text(line, "key");
    return ll_world_input(ll_link_world(link), key ? key : "",
                          cJSON_IsTrue(ll_json_member(line, "down")), error);
}

static bool run_call(ll_link *link, const cJSON *line, ll_error *error) {
    const char *name = ll_json_text(line, "method");
    if (!name) return ll_fail(error, LL_ERROR_SYNTAX, "it needs a \"method\"");
    const ll_method_desc *method = ll_registry_find_method(ll_link_registry(link), name);
    if (!method) return ll_fail(error, LL_ERROR_INVALID, "no module adds the method %s", name);
    ll_text result = {0};
    ll_call_outcome outcome =
        ll_link_call(link, method, ll_json_member(line, "params"), &result, error);
    ll_text_free(&result);
    if (!cJSON_IsTrue(ll_json_member(line, "failed"))) return outcome == LL_CALL_DONE;
    return outcome == LL_CALL_FAILED ||
           ll_fail(error, LL_ERROR_CONFLICT, "%s does not fail as it did when it was recorded",
                   name);
}

static bool run_stream(ll_link *link, const cJSON *line) {
    ll_arrivals arrivals = ll__read_arrivals(line);
    ll_streamer_step(ll_link_streamer(link), LL_PACE_GIVEN, &arrivals);
    return true;
}

/* Positions say when time passed, so of the play commands only a stop has anything left to do. */
static bool run_play(ll_link *link, const cJSON *line) {
    const char *command = ll_json_text(line, "command");
    if (!command || strcmp(command, "stop") != 0) return true;
    ll_play_state state = ll_link_state(link);
    ll_link_set_state(link, LL_STOPPED);
    if (state != LL_STOPPED) ll_link_set_state(link, state);
    return true;
}

static bool check_hash(const ll_player *player, ll_link *link, const cJSON *line, ll_error *error) {
    uint64_t recorded = 0;
    if (!player->tape.same_simulation) return true;
    if (!ll__line_hash(line, &recorded))
        return ll_fail(error, LL_ERROR_SYNTAX, "it needs a \"hash\" of 16 hexadecimal digits");
    uint64_t replayed = ll_world_hash(ll_link_world(link));
    return recorded == replayed ||
           ll_fail(error, LL_ERROR_CONFLICT, "recorded hash %016" PRIx64 ", replayed %016" PRIx64,
                   recorded, replayed);
}

static bool load_keyframe(ll_player *player, ll_link *link, const cJSON *line, ll_error *error) {
    ll_text snapshot = {0};
    bool loaded =
        ll__read_base64(ll_json_member(line, "world"), &snapshot)
            ? ll_snapshot_load(ll_link_world(link), (ll_span){snapshot.data, snapshot.size}, error)
            : ll_fail(error, LL_ERROR_SYNTAX, "its \"world\" is not base64");
    ll_text_free(&snapshot);
    player->keyframes_loaded++;
    return loaded;
}

static void blame_line(const ll_player *player, const ll_tape_line *line, const cJSON *json,
                       ll_error *error) {
    if (player->other_build.code) ll_error_append(error, " (%s)", player->other_build.message);
    bool differs = error->code == LL_ERROR_CONFLICT && ll_json_member(json, "hash") &&
                   line->type != LL_LINE_MODULE;
    ll_error_prepend(error, "the %s at position %" PRIu64 " (tick %.0f) %s: ",
                     differs ? "checkpoint" : ll__line_names[line->type], line->position,
                     cJSON_GetNumberValue(ll_json_member(json, "tick")),
                     differs ? "differs" : "fails");
    error->file[0] = '\0';
    error->line = line->number;
    error->column = 0;
}

static void explain(ll_player *player, ll_link *link, const ll_tape_line *line, const cJSON *json) {
    ll_text snapshot = {0}, text = {0};
    ll__read_base64(ll_json_member(json, "world"), &snapshot);
    ll__describe_difference(ll_link_world(link), (ll_span){snapshot.data, snapshot.size}, &text);
    ll_fail(&player->difference, LL_ERROR_CONFLICT, "at the keyframe at position %" PRIu64 ", %s",
            line->position, text.data);
    player->difference.line = line->number;
    ll_text_free(&snapshot);
    ll_text_free(&text);
}

static bool carry_out(ll_player *player, ll_link *link, const ll_tape_line *line, const cJSON *json,
                      ll_error *error) {
    switch (line->type) {
    case LL_LINE_FILE: return ll_archive_put(&player->archive, line->text, error);
    case LL_LINE_EDIT: return run_edit(player, link, json, error);
    case LL_LINE_MODULE: return run_reload(player, link, json, error);
    case LL_LINE_WORLD: return run_world_edit(link, json, error);
    case LL_LINE_RESET: return run_reset(link, json, error);
    case LL_LINE_INPUT: return run_input(link, json, error);
    case LL_LINE_CALL: return run_call(link, json, error);
    case LL_LINE_STREAM: return run_stream(link, json);
    case LL_LINE_PLAY: return run_play(link, json);
    case LL_LINE_RESTORE:
        return load_keyframe(player, link, json, error) && check_hash(player, link, json, error);
    default: return check_hash(player, link, json, error);
    }
}

static bool changes_scene(const ll_tape_line *line) {
    return line->type == LL_LINE_FILE || line->type == LL_LINE_EDIT || line->type == LL_LINE_MODULE;
}

static void run_line(ll_player *player, ll_link *link) {
    const ll_tape_line *line = &player->tape.lines.items[player->next++];
    if (changes_scene(line)) player->scene_lines = player->next;
    cJSON *json = ll_tape_parse(line->text);
    ll_error error;
    bool done = carry_out(player, link, line, json, &error);
    if (!player->mismatch.code && (!done || player->archive.missed.code)) {
        player->mismatch = player->archive.missed.code ? player->archive.missed : error;
        blame_line(player, line, json, &player->mismatch);
    }
    if (line->type == LL_LINE_KEYFRAME) {
        if (player->mismatch.code && !player->difference.code) explain(player, link, line, json);
        if (!done || !player->tape.same_simulation) load_keyframe(player, link, json, &error);
    }
    cJSON_Delete(json);
}

/* --- Moving --- */

/* To its position, carrying out the lines below the index `limit` on the way. */
static void run_to(ll_player *player, ll_link *link, ll_seek *seek, uint32_t limit) {
    for (uint64_t from = player->position;; player->position++, player->ticks_run++) {
        while (player->next < limit &&
               player->tape.lines.items[player->next].position == player->position)
            run_line(player, link);
        seek->unfinished = player->position != seek->position;
        if (!seek->unfinished) return;
        if (player->position > from && seek->is_late && seek->is_late(seek->context)) return;
        ll_link_tick(link);
    }
}

static void run_scene_lines(ll_player *player, ll_link *link, uint32_t limit) {
    while (player->next < limit) {
        if (changes_scene(&player->tape.lines.items[player->next]))
            run_line(player, link);
        else
            player->next++;
    }
}

static bool fail_to_open(const ll_diagnostics *problems, ll_error *error) {
    LL_VEC_EACH (const ll_diagnostic, problem, &problems->list) {
        if (problem->severity != LL_ERROR) continue;
        const ll_error *cause = &problem->error;
        ll_fail(error, LL_ERROR_FILE, "the recorded scene does not load: ");
        if (cause->line) ll_error_append(error, "%s:%u: ", cause->file, cause->line);
        ll_error_append(error, "%s", cause->message);
        break;
    }
    return false;
}

typedef LL_VEC(ll_module_build) build_list;

static bool choose_builds(ll_player *player, build_list *chosen, ll_error *error) {
    const cJSON *modules = ll_json_member(player->tape.header, "modules");
    for (const cJSON *named = modules ? modules->child : NULL; named; named = named->next) {
        const ll_module_build *build =
            ll__module_choose(player->desc.link.builds, named, &player->other_build, error);
        if (!build) {
            error->line = 1;
            return false;
        }
        ll_vec_push(chosen, *build);
    }
    ll_vec_push(chosen, (ll_module_build){0});
    return true;
}

static ll_link *open_link(ll_player *player, ll_error *error) {
    ll_archive_clear(&player->archive);
    player->scene_lines = player->next = player->tape.first_keyframe;
    for (uint32_t i = 0; i < player->next; i++) {
        if (ll_archive_put(&player->archive, player->tape.lines.items[i].text, error)) continue;
        error->line = player->tape.lines.items[i].number;
        return NULL;
    }
    ll_link_desc desc = player->desc.link;
    desc.host = &player->archive.host;
    desc.path = ll_json_text(player->tape.header, "scene");
    desc.prefabs = player->tape.prefabs.items;
    desc.subscenes = player->tape.subscenes.items;
    if (player->link) desc.revision = ll_link_revision(player->link) + 1;
    ll_diagnostics problems = {0};
    build_list builds = {0};
    bool chosen = choose_builds(player, &builds, error);
    desc.builds = builds.items;
    ll_link *link = chosen ? ll_link_open(&desc, &problems) : NULL;
    if (chosen && !link) fail_to_open(&problems, error);
    ll_vec_free(&builds);
    ll_diagnostics_free(&problems);
    return link;
}

/* If the keyframe does not load, the scene is as it was there, and the world is not. */
static bool jump(ll_player *player, ll_link *link, uint32_t keyframe, ll_error *error) {
    const ll_tape_line *line = &player->tape.lines.items[keyframe];
    run_scene_lines(player, link, keyframe);
    cJSON *json = ll_tape_parse(line->text);
    bool loaded = load_keyframe(player, link, json, error) && check_hash(player, link, json, error);
    if (!loaded) blame_line(player, line, json, error);
    cJSON_Delete(json);
    player->next = keyframe + 1;
    player->position = line->position;
    return loaded;
}

static bool go(ll_player *player, ll_seek *seek, uint32_t limit, ll_error *error) {
    const ll_tape_line *lines = player->tape.lines.items;
    uint32_t keyframe = limit - 1;
    while (lines[keyframe].type != LL_LINE_KEYFRAME && lines[keyframe].type != LL_LINE_RESTORE)
        keyframe--;
    bool on_the_way =
        player->next > keyframe && player->next <= limit && player->position <= seek->position;
    ll_link *link = player->link;
    if (!link || (!on_the_way && player->scene_lines > keyframe)) link = open_link(player, error);
    if (!link) return false;
    bool arrived = on_the_way || jump(player, link, keyframe, error);
    if (arrived) run_to(player, link, seek, limit);
    if (link == player->link) return arrived;

    if (!arrived && !player->link) {
        ll_link_close(link);
        return false;
    }
    if (player->desc.adopt)
        player->desc.adopt(player->desc.context, link);
    else
        ll_link_close(player->link);
    player->link = link;
    return arrived;
}

static bool go_to_position(ll_player *player, ll_seek *seek, ll_error *error) {
    const ll_tape *tape = &player->tape;
    if (seek->position > tape->ticks)
        return ll_fail(error, LL_ERROR_INVALID, "the recording ends at position %" PRIu64,
                       tape->ticks);
    uint32_t limit = tape->lines.count;
    while (tape->lines.items[limit - 1].position > seek->position)
        limit--;
    return go(player, seek, limit, error);
}

static bool go_to_line(ll_player *player, ll_seek *seek, ll_error *error) {
    const ll_tape *tape = &player->tape;
    if (seek->line > tape->last_line)
        return ll_fail(error, LL_ERROR_INVALID, "the recording ends at line %u", tape->last_line);
    uint32_t limit = tape->lines.count;
    while (limit > tape->first_keyframe + 1 && tape->lines.items[limit - 1].number > seek->line)
        limit--;
    seek->position = tape->lines.items[limit - 1].position;
    return go(player, seek, limit, error);
}

bool ll_player_pursue(ll_player *player, ll_seek *seek, ll_error *error) {
    return seek->line ? go_to_line(player, seek, error) : go_to_position(player, seek, error);
}

bool ll_player_seek(ll_player *player, uint64_t position, ll_error *error) {
    return go_to_position(player, &(ll_seek){.position = position}, error);
}

bool ll_player_ended(const ll_player *player) {
    return player->next == player->tape.lines.count;
}

void ll_player_step(ll_player *player) {
    ll_seek next = {.position = player->position + (player->position < player->tape.ticks)};
    run_to(player, player->link, &next, player->tape.lines.count);
}

void ll_player_run_edits(ll_player *player) {
    run_scene_lines(player, player->link, player->tape.lines.count);
    player->position = player->tape.ticks;
}

uint32_t ll_player_line(const ll_player *player) {
    return player->tape.lines.items[player->next - 1].number;
}

ll_player *ll_player_open(const ll_player_desc *desc, ll_text *text, ll_error *error) {
    ll_player *player = ll_alloc(sizeof *player);
    player->desc = *desc;
    ll_archive_init(&player->archive, desc->link.host);
    if (ll_tape_read(&player->tape, text, error) && go_to_line(player, &(ll_seek){0}, error))
        return player;
    ll_player_close(player);
    return NULL;
}

void ll_player_close(ll_player *player) {
    if (!player) return;
    if (!player->desc.adopt) ll_link_close(player->link);
    ll_archive_clear(&player->archive);
    ll_tape_free(&player->tape);
    ll_free(player);
}
