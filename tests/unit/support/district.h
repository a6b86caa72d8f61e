/* For a studio whose scene has subscenes. */
#ifndef TESTS_SUPPORT_DISTRICT_H
#define TESTS_SUPPORT_DISTRICT_H

#include "tests/unit/support/studio.h"

/* An object that holds ID.scene.json. `more` is further fields, each after a comma. */
#define SUBSCENE(id, more) \
    "{'id': '" id "', 'components': {'SubScene': {'scene': '" id ".scene.json'" more "}}}"
#define ON_REQUEST ", 'load': 'request'"

bool district_step(studio *s); /* Of streaming. Returns whether it did anything. */
void district_settle(studio *s);
/* As the game would, of a subscene or a section; then settles. */
void district_request(studio *s, const char *guid, bool loaded);
void district_open(studio *s, const char *id);
void district_close(studio *s, const char *id);
void district_save(studio *s);
/* Writes a scene file, and tells the link. */
void district_rewrite(studio *s, const char *path, const char *objects);

#define assert_section(s, guid, state) assert_live(s, guid, "SectionState/state", "'" state "'")

#endif
