/* Between the paths that a user types, which start at the working directory, and those inside the
 * program, which start at the project root. */
#ifndef LL_SERVER_PROJECT_H
#define LL_SERVER_PROJECT_H

#include "diff/link.h"
#include "livelink/game.h"
#include "server/disk.h"
#include "server/section_folder.h"

/* Tells what a long import is doing, about once a second. */
typedef struct ll_project_progress {
    ll_progress listener;
    ll_report_fn *report;
    void *context;
    uint64_t heard_ms, due_ms;
} ll_project_progress;

typedef struct ll_project {
    ll_disk disk;
    ll_project_progress progress;
    char typed[PATH_MAX]; /* The scene, as the user named it. */
    ll_path scene;
    ll_section_folder sections;
} ll_project;

/* Makes a typed path absolute. Its folders are resolved as far as they exist; its name is kept. */
bool ll_path_absolute(const char *typed, char absolute[PATH_MAX], ll_error *error);

/* Checks that the typed scene can be read. A NULL `root` is the scene's folder, or a Unity file's
 * project. */
bool ll_project_find(ll_project *project, const char *typed, const char *root, ll_error *error);
void ll_project_show_progress(ll_project *project, ll_report_fn *report, void *context);
/* Tells of baking that takes long, where progress is shown. */
ll_bake_progress ll_project_bake_progress(const ll_project *project);
/* Where a typed path is in the project. */
bool ll_project_resolve(const ll_project *project, const char *typed, ll_path *path,
                        ll_error *error);
/* Appends a project's file as the user would name it. */
void ll_project_name(const ll_project *project, const char *path, ll_text *out);
/* Tells each problem as FILE:LINE:COLUMN: message. */
void ll_project_describe(const ll_project *project, const ll_diagnostics *problems,
                         ll_report_fn *report, void *context);

#endif
