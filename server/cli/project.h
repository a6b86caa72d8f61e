/* Between the paths that a user types, which start at the working directory, and those inside the
 * program, which start at the project root. Failures here are reported on stderr. */
#ifndef LL_SERVER_CLI_PROJECT_H
#define LL_SERVER_CLI_PROJECT_H

#include <stdio.h>

#include "diff/link.h"
#include "server/disk.h"

#define LL_ROOT_FLAG                                             \
    {                                                            \
        .name = "--root", .value = "FOLDER",                     \
        .help = "The project root (default: the scene's folder)" \
    }

typedef struct ll_project {
    ll_disk disk;
    const char *typed; /* The scene, as the user named it. */
    ll_path scene;
} ll_project;

/* Makes a typed path absolute. Its folders are resolved as far as they exist; its name is kept. */
bool ll_locate(const char *typed, char absolute[PATH_MAX]);

/* Checks that the scene can be read. A NULL `root` is the scene's folder. */
bool ll_project_open(ll_project *project, const char *scene, const char *root);
/* Where a typed path is in the project. */
bool ll_project_place(const ll_project *project, const char *typed, ll_path *path);
/* Appends a project's file as the user would name it. */
void ll_project_name(const ll_project *project, const char *path, ll_text *out);

/* Prints each as FILE:LINE:COLUMN: message, and frees them. True if none was an error. */
bool ll_project_report(const ll_project *project, ll_diagnostics *problems, FILE *stream);
/* Loads and converts the scene, printing its problems. NULL if any was an error. */
ll_link *ll_project_load(const ll_project *project, FILE *stream);

#endif
