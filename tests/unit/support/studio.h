/* A real link with its files in memory, an author who edits the scene and a game that changes the
 * world. After every edit, the bake must equal a fresh one and the world's storage must be sound.
 *
 * JSON is written with ' for ". A path without a leading slash starts at "/components/". Every
 * scene file declares Health {hp, armor, guard, squad}, Inventory {slots}, Launcher {prefab} and
 * the tag Enemy; probes.h has the types that come with converters. */
#ifndef TESTS_SUPPORT_STUDIO_H
#define TESTS_SUPPORT_STUDIO_H

#include "diff/link.h"
#include "tests/unit/support/probes.h"
#include "tests/unit/support/rig.h"

typedef struct studio {
    ll_host *host;
    ll_module_fn *module; /* A test's own, if it sets this before opening. */
    const char *types;    /* Likewise: more members for the scene files' `types`. */
    uint32_t threads;     /* Likewise: for parallel systems. */
    ll_link *link;
    ll_world *world;
    ll_edit_result result; /* Of the last edit. */
    bool played;           /* If not, the world must equal a rebuilt one when the test ends. */
    ll_text text;          /* What a function below last returned. */
} studio;

/* For cmocka: *state is a studio that is not yet open. */
int studio_setup(void **state);
int studio_teardown(void **state);
#define studio_test(test) cmocka_unit_test_setup_teardown(test, studio_setup, studio_teardown)

void studio_put_scene(studio *s, const char *path, const char *objects);
/* Both close the link that was open. The first writes main.scene.json; the second expects to fail,
 * and returns the problems. */
void studio_open(studio *s, const char *objects);
const char *studio_refused(studio *s, const char *objects);
void studio_save_and_reopen(studio *s);

/* --- The author. `ops` are the items of an array. --- */

void author_edit(studio *s, const char *ops, ...) LL_PRINTF(2, 3);
void author_dry_run(studio *s, const char *ops);
const char *author_refused(studio *s, const char *ops);    /* Returns the error's message. */
bool author_try(studio *s, const char *ops, bool dry_run); /* False if it is refused. */
void author_set(studio *s, const char *id, const char *path, const char *json);
void author_unset(studio *s, const char *id, const char *path);
void author_create(studio *s, const char *members); /* "'id': 'a', 'parent': 'b'" */
void author_delete(studio *s, const char *id);
void author_move(studio *s, const char *id, const char *parent); /* Keeps the local pose. */
/* Writes a file, or removes it if `text` is NULL, and tells the link. */
void author_write_asset(studio *s, const char *path, const char *text);

/* --- The game --- */

void game_edit(studio *s, const char *ops, ...) LL_PRINTF(2, 3);
void game_set(studio *s, const char *guid, const char *path, const char *json);
void game_unset(studio *s, const char *guid, const char *path);
void game_destroy(studio *s, const char *guid);
void game_enable(studio *s, const char *guid, bool enabled);
void game_instantiate(studio *s, const char *guid, uint32_t count); /* As ~1, ~2 and so on. */
void game_tick(studio *s, int ticks);

/* --- Looking --- */

ll_entity studio_entity(const studio *s, const char *guid);
const void *studio_value(const studio *s, const char *guid, const char *type);
uint32_t studio_count(studio *s, const ll_query_desc *query);
const char *studio_live(studio *s, const char *guid, const char *path); /* "" if it is absent. */
const char *studio_pick(studio *s, const char *json, const char *pointer);
const char *studio_items(studio *s, const ll_text *items); /* In brackets. */
const char *studio_problems(studio *s);                    /* A line each: "error on a: message". */
const char *studio_stale(studio *s);                       /* A JSON array. */

#define assert_json(actual, json) rig_check_json(actual, json, __FILE__, __LINE__)
#define assert_live(s, guid, path, json) assert_json(studio_live(s, guid, path), json)
#define assert_alive(s, guid) assert_true(ll_entity_alive((s)->world, studio_entity(s, guid)))
#define assert_gone(s, guid) assert_false(ll_entity_alive((s)->world, studio_entity(s, guid)))
#define assert_has(s, guid, type) assert_non_null(studio_value(s, guid, type))
#define assert_lacks(s, guid, type)               \
    do {                                          \
        assert_alive(s, guid);                    \
        assert_null(studio_value(s, guid, type)); \
    } while (0)
#define assert_group(s, guid, json) assert_live(s, guid, "LinkedEntityGroup/value", json)
/* These are about the last edit. */
#define assert_changes(s, pointer, json) \
    assert_json(studio_pick(s, (s)->result.changes.data, pointer), json)
#define assert_no_changes(s) \
    assert_changes(s, "", "{'created': [], 'destroyed': [], 'changed': []}")
#define assert_overwritten(s, json) assert_json(studio_items(s, &(s)->result.overwritten), json)
#define assert_missed(s, json) assert_json(studio_items(s, &(s)->result.missed), json)
/* The converters that called probes_note, sorted: "Maker@a Probe@b". */
#define assert_ran(s, list) assert_string_equal(probes_ran(ll_world_pool((s)->world)), list)

#endif
