/* A client that edits a small project, for tests of the scene. JSON is written with ' for ". */
#ifndef TESTS_SUPPORT_EDITOR_H
#define TESTS_SUPPORT_EDITOR_H

#include "tests/unit/support/rig.h"

/* As a cmocka set-up and tear-down: the state is a peer of a service with an empty scene. */
int editor_set_up(void **state);
int editor_tear_down(void **state);
#define editor_test(test) cmocka_unit_test_setup_teardown(test, editor_set_up, editor_tear_down)

void editor_put(peer *editor, const char *path, const char *text);
/* Makes main.scene.json of these objects, with the rig's type Health, and opens it. */
void editor_open(peer *editor, const char *objects);
/* Opens main.scene.json with exactly this text. */
void editor_open_text(peer *editor, const char *text);

/* `ops` goes without its brackets. It must succeed, and leave the bake equal to a fresh one; the
 * reply stays to be looked at. */
void editor_edit(peer *editor, const char *ops);
void editor_refused(peer *editor, const char *ops, int code, const char *path, const char *cause);

#define SET(id, path, value) "{'op': 'set', 'id': '" id "', 'path': '" path "', 'value': " value "}"
#define AT(op, id, path) "{'op': '" op "', 'id': '" id "', 'path': '" path "'}"

/* Each returns JSON text, "" where there is nothing, which lasts until the next call. */
const char *editor_object(peer *editor, const char *id, const char *pointer);
const char *editor_entity(peer *editor, const char *guid, const char *pointer);
const char *editor_children(peer *editor, const char *parent); /* Ids, separated by spaces. */
const char *editor_saved(peer *editor, const char *path);      /* Saves first; ' for ". */
/* A line for each: "FILE:LINE:COLUMN: message". It opens the file apart from the service. */
const char *editor_check(peer *editor, const char *path);

#define assert_object(editor, id, pointer, json) \
    rig_check_json(editor_object(editor, id, pointer), json, __FILE__, __LINE__)
#define assert_entity(editor, guid, pointer, json) \
    rig_check_json(editor_entity(editor, guid, pointer), json, __FILE__, __LINE__)
#define assert_nothing(text) assert_string_equal(text, "")

#endif
