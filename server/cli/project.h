/* A project, for commands: failures here are reported on stderr. */
#ifndef LL_SERVER_CLI_PROJECT_H
#define LL_SERVER_CLI_PROJECT_H

#include <stdio.h>

#include "server/project.h"

#define LL_ROOT_FLAG                                             \
    {                                                            \
        .name = "--root", .value = "FOLDER",                     \
        .help = "The project root (default: the scene's folder)" \
    }

/* ll_path_absolute, ll_project_find and ll_project_resolve. */
bool ll_locate(const char *typed, char absolute[PATH_MAX]);
bool ll_project_open(ll_project *project, const char *scene, const char *root);
bool ll_project_place(const ll_project *project, const char *typed, ll_path *path);

/* Prints each as FILE:LINE:COLUMN: message, and frees them. True if none was an error. */
bool ll_project_report(const ll_project *project, ll_diagnostics *problems, FILE *stream);
/* Loads and converts the scene, printing its problems. NULL if any was an error. */
ll_link *ll_project_load(const ll_project *project, FILE *stream);

#endif
