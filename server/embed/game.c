#include "server/embed/game.h"

#include "diff/subscenes/streamer.h"

/* --- A game with no server --- */

static ll_link *own_link(const void *game) {
    return ((const ll_game *)game)->own;
}

static uint64_t own_generation(const void *game) {
    (void)game;
    return 1;
}

static uint32_t own_tick(void *self) {
    const ll_game *game = self;
    ll_streamer *streamer = ll_link_streamer(game->own);
    ll_arrivals arrivals;
    ll_link_tick(game->own);
    ll_streamer_step(streamer, game->waits_for_sections ? LL_PACE_WAIT : LL_PACE_POLL, &arrivals);
    for (uint32_t i = 0; game->report && i < arrivals.count; i++) {
        const ll_error *failure = ll_streamer_failure(streamer, arrivals.items[i].section);
        if (failure) game->report(game->context, failure->message);
    }
    return 1;
}

static bool own_input(void *game, const char *key, bool down, ll_error *error) {
    return ll_world_input(ll_link_world(own_link(game)), key, down, error);
}

static void own_close(void *game) {
    ll_link_close(own_link(game));
}

static const ll_driver on_its_own = {.link = own_link,
                                     .generation = own_generation,
                                     .tick = own_tick,
                                     .input = own_input,
                                     .close = own_close};

ll_game *ll_game_open(const ll_game_desc *desc, ll_error *error) {
    ll_error unwanted;
    if (!error) error = &unwanted;
    ll_game *game = ll__game_begin(desc, error);
    if (!game) return NULL;
    ll_diagnostics problems = {0};
    game->waits_for_sections = desc->waits_for_sections;
    if ((game->own = ll_link_open(&game->link, &problems))) {
        game->self = game;
        game->driver = &on_its_own;
        ll_link_set_state(game->own, LL_PLAYING);
    }
    return ll__game_finish(game, &problems, error);
}

/* --- Opening and closing --- */

bool ll__check_reserved(const uint64_t *words, size_t count, const char *name, ll_error *error) {
    for (size_t i = 0; i < count; i++)
        if (words[i])
            return ll_fail(error, LL_ERROR_INVALID,
                           "the %s was not zeroed, or needs a later livelink than " LL_VERSION,
                           name);
    return true;
}

static bool check_desc(const ll_game_desc *desc, ll_error *error) {
    if (!desc || !desc->scene) return ll_fail(error, LL_ERROR_INVALID, "a game needs a scene");
    return ll__check_reserved(desc->reserved, LL_COUNT(desc->reserved), "ll_game_desc", error);
}

ll_game *ll__game_begin(const ll_game_desc *desc, ll_error *error) {
    if (!check_desc(desc, error)) return NULL;
    ll_game *game = ll_alloc(sizeof *game);
    if (!ll_project_find(&game->project, desc->scene, desc->root, error) ||
        !(game->module_files = ll_modules_open(desc->module_files, error))) {
        ll_game_close(game);
        return NULL;
    }
    for (ll_module_fn *const *module = desc->modules; module && *module; module++)
        ll_vec_push(&game->modules, *module);
    ll_vec_push(&game->modules, NULL);
    game->link = (ll_link_desc){.host = &game->project.disk.host,
                                .path = game->project.scene.text,
                                .modules = game->modules.items,
                                .builds = game->module_files->builds,
                                .threads = desc->threads,
                                .seed = desc->seed,
                                .sections = &game->project.sections.store};
    ll_project_show_progress(&game->project, desc->progress, desc->context);
    game->link.progress = ll_project_bake_progress(&game->project);
    game->report = desc->report;
    game->context = desc->context;
    return game;
}

static void take_first_error(const ll_game *game, const ll_diagnostics *problems, ll_error *error) {
    LL_VEC_EACH (const ll_diagnostic, problem, &problems->list) {
        if (problem->severity != LL_ERROR) continue;
        *error = problem->error;
        if (!*error->file) ll_copy_text(error->file, sizeof error->file, game->project.scene.text);
        return;
    }
}

static void report_all(const ll_game *game, const ll_diagnostics *problems) {
    ll_project_describe(&game->project, problems, game->report, game->context);
    uint32_t unlisted = problems->errors + problems->warnings - problems->list.count;
    if (!unlisted) return;
    ll_text line = {0};
    ll_text_printf(&line, "%u more problems are not listed", unlisted);
    game->report(game->context, line.data);
    ll_text_free(&line);
}

ll_game *ll__game_finish(ll_game *game, ll_diagnostics *problems, ll_error *error) {
    if (game->driver) {
        ll_diagnostics_free(problems); /* The link lists them all. */
        if (game->report) ll_link_problems(game->driver->link(game->self), problems);
    }
    ll_diagnostics_sort(problems);
    if (!game->driver) take_first_error(game, problems, error);
    if (game->report) report_all(game, problems);
    ll_diagnostics_free(problems);
    if (game->driver) return game;
    ll_game_close(game);
    return NULL;
}

void ll_game_close(ll_game *game) {
    if (!game) return;
    game->busy = true;
    if (game->driver) game->driver->close(game->self);
    ll_modules_close(game->module_files);
    ll_vec_free(&game->modules);
    ll_free(game);
}

/* --- Running --- */

static bool is_between_ticks(const ll_game *game) {
    return !game->busy && !ll_world_busy(ll_game_world(game));
}

uint32_t ll_game_tick(ll_game *game) {
    if (!is_between_ticks(game)) return 0;
    game->busy = true;
    uint32_t ticks = game->driver->tick(game->self);
    game->busy = false;
    return ticks;
}

void ll_game_poll(ll_game *game) {
    if (!game->driver->poll || !is_between_ticks(game)) return;
    game->busy = true;
    game->driver->poll(game->self);
    game->busy = false;
}

bool ll_game_input(ll_game *game, const char *key, bool down, ll_error *error) {
    ll_error unwanted;
    if (!error) error = &unwanted;
    if (game->busy) return ll_fail(error, LL_ERROR_INVALID, "keys change only between ticks");
    return game->driver->input(game->self, key ? key : "", down, error);
}

bool ll_game_each(ll_game *game, const ll_query_desc *desc, ll_view_fn *visit, void *context,
                  ll_error *error) {
    ll_error unwanted;
    ll_query *query = ll_query_create(ll_game_world(game), desc, error ? error : &unwanted);
    if (!query) return false;
    ll_query_each(query, visit, context);
    ll_query_destroy(query);
    return true;
}

ll_world *ll_game_world(const ll_game *game) {
    return ll_link_world(game->driver->link(game->self));
}

uint64_t ll_game_generation(const ll_game *game) {
    return game->driver->generation(game->self);
}

const char *ll_game_url(const ll_game *game) {
    return game->url;
}
