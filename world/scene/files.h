/* The files behind a scene, for whoever brings their changes in. Each remembers what the disk held
 * when it was last read or written, which is the base of a merge. Files are numbered from 0, the
 * main scene, and keep their numbers. */
#ifndef LL_SCENE_FILES_H
#define LL_SCENE_FILES_H

#include "world/scene/edit.h"

/* Its pointers last until the file is saved or adopts a text. */
typedef struct ll_scene_file {
    const char *path;   /* From the project root; "" for a subscene that has closed. */
    const char *prefab; /* What the ids of its entries start with; NULL for the main scene. */
    bool is_subscene;
    ll_span known; /* Empty if it has never been on the disk. Of an import, the scene text. */
    bool unsaved;
    const ll_error *fault; /* Why what is on the disk could not be brought in; or NULL. */
} ll_scene_file;

uint32_t ll_scene_file_count(const ll_scene *scene);
ll_scene_file ll_scene_get_file(const ll_scene *scene, uint32_t number);
bool ll_scene_file_exists(const ll_scene *scene, uint32_t number);
/* Appends what the disk holds now, as a scene text, and what importing it warns of. */
bool ll_scene_file_read(const ll_scene *scene, uint32_t number, ll_text *text,
                        ll_diagnostics *warnings, ll_error *error);
struct ll_import_cache *ll_scene_import_cache(const ll_scene *scene);
/* Appends its text with the unsaved edits. */
void ll_scene_file_write(const ll_scene *scene, uint32_t number, ll_text *text);

/* As ll_scene_apply, for what a file holds already: it may change prefabs that are never written.
 */
bool ll_scene_apply_from_file(ll_scene *scene, const cJSON *ops, const ll_scene_report *report,
                              ll_error *error);
/* Makes `disk` the known text, and takes on its layout and line numbers. `merged` is that text with
 * the edits that remain unsaved, and must mean just what the scene holds now. Takes `warnings`. */
void ll_scene_file_adopt(ll_scene *scene, uint32_t number, ll_span disk, ll_span merged,
                         ll_diagnostics *warnings);
/* The fault stands until it is set to NULL, or the file is saved. */
void ll_scene_file_set_fault(ll_scene *scene, uint32_t number, const ll_error *fault);

/* Whether a prefab, known by its root, is in use as a template. */
typedef bool ll_is_template_fn(const void *context, ll_guid root);
/* Adds the faults as errors, except those of prefabs that nothing uses or has edited any more. */
void ll_scene_file_problems(const ll_scene *scene, ll_is_template_fn *is_template,
                            const void *context, ll_diagnostics *problems);

#endif
