/* A scene baked for shipping: NAME.baked, and beside it the folder NAME.sections. The file is
 * sealed JSON:
 *
 *   types       {TYPE: FIELDS}: all that the scene's files declare
 *   requires    the other types that its entities have, which code must define
 *   main        {sections}: the main scene with its templates, as one section
 *   subscenes   [{id, scene, copy, sections}] */
#ifndef LL_SUBSCENES_PACKAGE_H
#define LL_SUBSCENES_PACKAGE_H

#include "diff/subscenes/catalog.h"

#define LL_PACKAGE_EXTENSION ".baked"

typedef struct ll_package_totals {
    uint64_t subscenes, sections, entities, bytes;
} ll_package_totals;

/* Writes the sections to `to`, and replaces `index` with what NAME.baked must hold. Adds their
 * names to `written`, as ll_depot_want does. Every subscene must be closed, and have a bake. */
bool ll_package_write(ll_catalog *catalog, const ll_bake *bake, const ll_section_store *to,
                      ll_text *index, ll_map *written, ll_package_totals *totals, ll_error *error);

/* Fills a catalog that has no mounts, and declares the types. *main is the main scene's image. */
bool ll_package_open(ll_catalog *catalog, const char *path, ll_text *main, ll_error *error);
/* Reads every subscene's sections, and adds an error for each that would not load. */
void ll_package_check(const ll_catalog *catalog, ll_diagnostics *problems);
/* Adds the main scene's entities. */
void ll_package_fill(const ll_text *main, ll_world *world);

#endif
