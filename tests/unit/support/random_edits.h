/* A small project with nested prefabs, a variant and references, and random operations on it. Many
 * of those are invalid, by accident. */
#ifndef TESTS_SUPPORT_RANDOM_EDITS_H
#define TESTS_SUPPORT_RANDOM_EDITS_H

#include "diff/link.h"
#include "tests/unit/support/random.h"

/* Has converters that read other objects, make additional entities and declare groups. */
void random_project_module(ll_module *module);
void random_project_put(ll_host *host);
ll_link *random_project_open(const ll_host *host);

/* Calls `visit` on each object of the scene, then of the project's prefabs that are loaded. */
void random_project_each(const ll_link *link, void (*visit)(void *context, const ll_object *object),
                         void *context);

/* An array of one to three operations. With `spoil`, a last one that must fail. */
cJSON *random_ops(test_random *random, const ll_link *link, bool spoil);

#endif
