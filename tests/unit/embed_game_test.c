/* The embedding API, through the public headers, with real files and sockets. */
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "tests/unit/support/embedded.h"

static const char SCENE[] =
    "{\"livelink\": 1, \"types\": {\"Health\": {\"hp\": {\"type\": \"f32\", \"default\": 9}}},\n"
    "\"objects\": [{\"id\": \"a\", \"components\": {\"Walk\": {}, \"Health\": {}}},\n"
    "{\"id\": \"b\", \"components\": {\"Spin\": {}, \"MeshRenderer\": {\"mesh\": \"sphere\"}}}]}";

/* A metre each tick, or ten with Space held. */
static void walk(const ll_tick *tick, ll_view *view) {
    ll_vec3 *positions = ll_view_write(view, 1);
    for (uint32_t i = 0; i < ll_view_count(view); i++)
        positions[i].x += ll_key_held(tick, "Space") ? 10 : 1;
}

static void walk_module(ll_module *module) {
    ll_module_add_type(module, &(ll_type_desc){.name = "Walk"});
    ll_module_add_system(
        module,
        &(ll_system_desc){.name = "Walk", .query.all = {"Walk", "Translation"}, .each = walk});
}

static ll_module_fn *const MODULES[] = {walk_module, NULL};

static ll_game *open_in(embedded *it, const ll_server_desc *server) {
    ll_game_desc desc = embedded_desc(it, MODULES);
    it->game = server ? ll_game_serve(&desc, server, &it->error) : ll_game_open(&desc, &it->error);
    return it->game;
}

static const void *field_of(const ll_game *game, const char *id, const char *type,
                            const char *field, ll_kind kind) {
    const ll_world *world = ll_game_world(game);
    return ll_entity_field(world, ll_world_find(world, ll_guid_parse(id)), type, field, kind);
}

static ll_vec3 walker(const ll_game *game) {
    return *(const ll_vec3 *)field_of(game, "a", "Translation", "value", LL_VEC3);
}

static void count_rows(ll_view *view, void *count) {
    *(uint32_t *)count += ll_view_count(view);
}

static void a_game_ticks_takes_input_and_is_queried(void **state) {
    embedded *it = *state;
    embedded_write(it, EMBEDDED_SCENE, SCENE);
    ll_game *game = open_in(it, NULL);
    assert_null(ll_game_url(game));
    assert_int_equal(ll_game_tick(game), 1);
    assert_true(ll_game_input(game, "Space", true, &it->error));
    ll_game_poll(game);
    ll_game_tick(game);
    assert_true(walker(game).x == 11);

    uint32_t count = 0;
    assert_true(ll_game_each(game, &(ll_query_desc){.all = {"Spin"}}, count_rows, &count, NULL));
    assert_int_equal(count, 1);
    assert_true(*(const float *)field_of(game, "a", "Health", "hp", LL_F32) == 9);
    const ll_string *const *mesh = field_of(game, "b", "RenderMesh", "mesh", LL_ASSET);
    assert_string_equal(ll_string_text(*mesh), "sphere");
    assert_null(field_of(game, "a", "Health", "hp", LL_F64));
    assert_null(field_of(game, "b", "Health", "hp", LL_F32));
    assert_null(field_of(game, "a", "Walk", "hp", LL_F32));
    assert_null(field_of(game, "a", "Nope", "hp", LL_F32));
}

static void bad_input_is_an_error(void **state) {
    embedded *it = *state;
    assert_null(ll_game_open(NULL, NULL));
    assert_null(open_in(it, NULL));
    assert_holds(it->error.message, "main.scene.json: no such file");
    assert_string_equal(it->error.file, "");

    embedded_write(it, EMBEDDED_SCENE, "{\"livelink\": 1,\n\"objects\": [}");
    for (int served = 0; served < 2; served++) {
        assert_null(open_in(it, served ? &(ll_server_desc){0} : NULL));
        assert_string_equal(it->error.file, EMBEDDED_SCENE);
        assert_int_equal(it->error.line, 2);
        assert_holds(it->heard.data, "main.scene.json:2:13: ");
    }

    embedded_write(it, EMBEDDED_SCENE, SCENE);
    assert_null(ll_game_open(&(ll_game_desc){.scene = it->scene, .threads = 999}, &it->error));
    assert_int_equal(it->error.code, LL_ERROR_LIMIT);
    assert_null(open_in(it, &(ll_server_desc){.record = "/outside.jsonl"}));
    assert_holds(it->error.message, "outside the project root");
    assert_null(open_in(it, &(ll_server_desc){.reserved[3] = 1}));
    assert_holds(it->error.message, "needs a later livelink");

    ll_game *game = open_in(it, NULL);
    assert_false(ll_game_input(game, "no key", true, &it->error));
    assert_false(ll_game_input(game, NULL, true, NULL));
    assert_false(ll_game_each(game, &(ll_query_desc){.all = {"Spinn"}}, NULL, NULL, &it->error));
    assert_holds(it->error.message, "did you mean \"Spin\"");
}

static void a_misspelled_component_is_reported_and_all_objects_load(void **state) {
    embedded *it = *state;
    embedded_write(it, EMBEDDED_SCENE,
                   "{\"livelink\": 1, \"objects\": [{\"id\": \"a\", \"components\": "
                   "{\"Wallk\": {}}}, {\"id\": \"b\"}]}");
    assert_int_equal(ll_world_entity_count(ll_game_world(open_in(it, NULL))), 2);
    assert_holds(it->heard.data, "warning: unknown component \"Wallk\"; did you mean \"Walk\"?");
}

static void the_game_owns_the_tick(void **state) {
    embedded *it = *state;
    embedded_write(it, EMBEDDED_SCENE, SCENE);
    ll_game *game = open_in(it, &(ll_server_desc){0});
    assert_holds(embedded_get(it, "/"), "<title>");
    embedded_poll_for(it, 3.0 / LL_TICKS_PER_SECOND);
    assert_holds(embedded_call(it, "play.status", "{}"), "\"state\":\"playing\",\"tick\":0");
    assert_int_equal(ll_game_tick(game), 1);

    embedded_call(it, "play.speed", "{\"speed\": 0.5}");
    assert_int_equal(ll_game_tick(game), 0);
    assert_int_equal(ll_game_tick(game), 1);
    embedded_call(it, "play.pause", "{}");
    assert_int_equal(ll_game_tick(game), 0);

    it->ticking = true;
    assert_holds(embedded_call(it, "play.step", "{\"ticks\": 5}"), "\"tick\":7");
    assert_int_equal(it->ticks, 5);
    embedded_call(it, "play.stop", "{}");
    assert_true(walker(game).x == 0);
}

#define RAISE_A(height)                                                                            \
    "{\"ops\": [{\"op\": \"set\", \"id\": \"a\", \"path\": \"/components/Transform/position/1\", " \
    "\"value\": " #height "}]}"

static void a_game_can_ask_for_a_token_and_tls(void **state) {
    embedded *it = *state;
    embedded_write(it, EMBEDDED_SCENE, SCENE);
    assert_null(open_in(it, &(ll_server_desc){.token = "short"}));
    assert_holds(it->error.message, "16 to 512 characters");

    ll_game *game = open_in(it, &(ll_server_desc){.token = "0123456789abcdef"});
    assert_holds(embedded_get(it, "/session"), "\"access\":\"none\"");
    assert_null(ll_game_link(game, false));
    assert_null(ll_game_fingerprint(game));
    ll_game_close(game);

    setenv("XDG_STATE_HOME", embedded_path(it, "state"), true);
    game = open_in(it, &(ll_server_desc){.require_token = true, .tls = true});
    unsetenv("XDG_STATE_HOME");
    assert_holds(ll_game_url(game), "https://127.0.0.1:");
    assert_holds(ll_game_link(game, false), ll_game_url(game));
    assert_string_not_equal(ll_game_link(game, false), ll_game_link(game, true));
    assert_int_equal(strlen(ll_game_fingerprint(game)), 32 * 3 - 1);
}

static void edits_keep_the_state_and_outlive_the_game(void **state) {
    embedded *it = *state;
    embedded_write(it, EMBEDDED_SCENE, SCENE);
    ll_game_tick(open_in(it, &(ll_server_desc){0}));
    embedded_call(it, "scene.edit", RAISE_A(4));
    assert_true(walker(it->game).x == 1 && walker(it->game).y == 4);

    ll_game_desc again = embedded_desc(it, MODULES);
    assert_null(ll_game_serve(&again, NULL, &it->error));
    assert_holds(it->error.message, ll_game_url(it->game));

    ll_game_close(it->game);
    assert_true(walker(open_in(it, NULL)).y == 0); /* A shipped game reads only the file. */
    ll_game_close(it->game);
    assert_true(walker(open_in(it, &(ll_server_desc){0})).y == 4);
}

static void a_changed_file_reaches_the_game(void **state) {
    embedded *it = *state;
    embedded_write(it, EMBEDDED_SCENE, "{\"livelink\": 1, \"objects\": []}");
    ll_game *game = open_in(it, &(ll_server_desc){0});
    embedded_write(it, EMBEDDED_SCENE, "{\"livelink\": 1, \"objects\": [{\"id\": \"a\"}]}");
    for (int i = 0; i < 3000 && !ll_world_entity_count(ll_game_world(game)); i++)
        embedded_poll_for(it, 0.01);
    assert_int_equal(ll_world_entity_count(ll_game_world(game)), 1);
}

static void a_recording_plays_back_in_the_game(void **state) {
    embedded *it = *state;
    embedded_write(it, EMBEDDED_SCENE, SCENE);
    ll_game *game = open_in(it, &(ll_server_desc){.record = embedded_path(it, "run.jsonl")});
    for (int i = 0; i < 6; i++) {
        assert_true(ll_game_input(game, "Space", i == 2 || i == 3, &it->error));
        if (i == 4) embedded_call(it, "scene.edit", RAISE_A(2));
        ll_game_tick(game);
    }
    ll_game_close(game);

    ll_game_desc desc = embedded_desc(it, MODULES);
    desc.scene = embedded_path(it, "run.jsonl");
    game = it->game = ll_game_serve(&desc, NULL, &it->error);
    assert_true(ll_game_input(game, "Space", true, &it->error)); /* Ignored. */
    for (int i = 0; i < 3; i++)
        ll_game_tick(game);
    assert_true(walker(game).x == 12 && walker(game).y == 0);
    while (ll_game_tick(game))
        continue;
    assert_true(walker(game).x == 24 && walker(game).y == 2);
}

static void what_is_kept_from_a_replaced_world_is_harmless(void **state) {
    embedded *it = *state;
    embedded_write(it, EMBEDDED_SCENE, SCENE);
    embedded_write(it, "other.scene.json", "{\"livelink\": 1, \"objects\": [{\"id\": \"z\"}]}");
    ll_game *game = open_in(it, &(ll_server_desc){0});
    ll_world *world = ll_game_world(game);
    ll_query *query = ll_query_create(world, &(ll_query_desc){.all = {"Walk"}}, &it->error);
    ll_entity entity = ll_world_find(world, ll_guid_parse("a"));
    const ll_string *kept = ll_string_make(ll_world_pool(world), "kept");
    assert_int_equal(ll_game_generation(game), 1);

    embedded_call(it, "scene.open", "{\"path\": \"other.scene.json\"}");
    assert_int_equal(ll_game_generation(game), 2);
    assert_int_equal(ll_world_entity_count(ll_game_world(game)), 1);
    uint32_t count = ll_query_count(query);
    ll_query_each(query, count_rows, &count);
    ll_query_each_changed(query, 1, count_rows, &count);
    assert_int_equal(count, 0);
    assert_false(ll_query_matches(query, entity));
    ll_query_destroy(query);
    assert_string_equal(ll_string_text(kept), "kept");
    ll_blob_release(kept);
}

static void tick_and_poll(ll_view *view, void *context) {
    (void)view;
    embedded *it = context;
    assert_int_equal(ll_game_tick(it->game), 0);
    embedded_poll_for(it, 0.02);
    assert_true(walker(it->game).y == 0);
}

static void nothing_is_edited_inside_a_walk(void **state) {
    embedded *it = *state;
    embedded_write(it, EMBEDDED_SCENE, SCENE);
    open_in(it, &(ll_server_desc){0});
    int socket = embedded_send(it, "scene.edit", RAISE_A(3));
    ll_game_each(it->game, &(ll_query_desc){.all = {"Walk"}}, tick_and_poll, it, NULL);
    embedded_receive(it, socket);
    assert_true(walker(it->game).y == 3);
}

/* Left at their defaults, SIGPIPE and SIGXFSZ would each end this program. */
static void failed_writes_raise_no_signal(void **state) {
    embedded *it = *state;
    embedded_write(it, EMBEDDED_SCENE, SCENE);
    open_in(it, &(ll_server_desc){0});
    embedded_request_and_vanish(it, "/app.js");
    embedded_poll_for(it, 0.05);

    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1, before.rlim_max});
    const char *reply = embedded_receive(it, embedded_send(it, "scene.edit", RAISE_A(1)));
    setrlimit(RLIMIT_FSIZE, &before);
    assert_holds(reply, "file too large");

    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    const int numbers[] = {SIGPIPE, SIGXFSZ, SIGINT, SIGTERM};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        struct sigaction action;
        sigaction(numbers[i], NULL, &action);
        assert_true(action.sa_handler == SIG_DFL && !sigismember(&blocked, numbers[i]));
    }
}

static void *play_alone(void *argument) {
    embedded *it = argument;
    if (!open_in(it, &(ll_server_desc){0})) return NULL;
    for (uint32_t i = 0; i < it->ticks; i++) {
        ll_game_poll(it->game);
        ll_game_tick(it->game);
    }
    return it;
}

static void two_games_run_on_two_threads(void **state) {
    void *games[2] = {*state};
    pthread_t threads[2];
    embedded_begin(&games[1]);
    for (uint32_t i = 0; i < 2; i++) {
        embedded_write(games[i], EMBEDDED_SCENE, SCENE);
        ((embedded *)games[i])->ticks = 400 + i;
        assert_int_equal(pthread_create(&threads[i], NULL, play_alone, games[i]), 0);
    }
    for (uint32_t i = 0; i < 2; i++) {
        void *played;
        pthread_join(threads[i], &played);
        assert_non_null(played);
    }
    embedded *first = games[0], *second = games[1];
    embedded_call(second, "scene.edit", RAISE_A(5));
    assert_true(walker(first->game).x == 400 && walker(first->game).y == 0);
    assert_true(walker(second->game).x == 401 && walker(second->game).y == 5);
    embedded_end(&games[1]);
}

int main(void) {
    signal(SIGPIPE, SIG_DFL); /* Whatever the launcher left. */
    signal(SIGXFSZ, SIG_DFL);
    signal(SIGINT, SIG_DFL);
    const struct CMUnitTest tests[] = {
        EMBEDDED_TEST(a_game_ticks_takes_input_and_is_queried),
        EMBEDDED_TEST(bad_input_is_an_error),
        EMBEDDED_TEST(a_misspelled_component_is_reported_and_all_objects_load),
        EMBEDDED_TEST(the_game_owns_the_tick),
        EMBEDDED_TEST(a_game_can_ask_for_a_token_and_tls),
        EMBEDDED_TEST(edits_keep_the_state_and_outlive_the_game),
        EMBEDDED_TEST(a_changed_file_reaches_the_game),
        EMBEDDED_TEST(a_recording_plays_back_in_the_game),
        EMBEDDED_TEST(what_is_kept_from_a_replaced_world_is_harmless),
        EMBEDDED_TEST(nothing_is_edited_inside_a_walk),
        EMBEDDED_TEST(failed_writes_raise_no_signal),
        EMBEDDED_TEST(two_games_run_on_two_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
