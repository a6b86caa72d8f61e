/* A project, for commands: failures here are reported on stderr. */
#ifndef LL_SERVER_CLI_PROJECT_H
#define LL_SERVER_CLI_PROJECT_H

#include <stdio.h>

#include "server/cli/command.h"
#include "server/modules/modules.h"
#include "server/project.h"

#define LL_ROOT_FLAG                                                               \
    {                                                                              \
        .name = "--root", .value = "FOLDER",                                       \
        .help = "The project root (default: the scene's folder, or Unity project)" \
    }

#define LL_MODULE_FLAG                                                                             \
    {                                                                                              \
        .name = "--module", .value = "FILE", .help = "A module, such as game.so; may be repeated", \
        .repeats = true                                                                            \
    }

/* ll_path_absolute, ll_project_find and ll_project_resolve. */
bool ll_locate(const char *typed, char absolute[PATH_MAX]);
bool ll_project_open(ll_project *project, const char *scene, const char *root);
bool ll_project_place(const ll_project *project, const char *typed, ll_path *path);

/* Prints each as FILE:LINE:COLUMN: message, and frees them. True if none was an error. */
bool ll_project_report(const ll_project *project, ll_diagnostics *problems, FILE *stream);
/* Loads and converts the scene, printing its problems. NULL if any was an error. */
ll_link *ll_project_load(const ll_project *project, const ll_module_build *builds, FILE *stream);
ll_link *ll_project_load_telling(const ll_project *project, const ll_module_build *builds,
                                 FILE *stream, ll_bake_progress progress);
/* Those of LL_MODULE_FLAG; NULL on failure. */
ll_modules *ll_project_modules(const ll_arguments *arguments);
/* Loads the scene with those modules, writing no file, and gives it to `use`, which may be NULL. */
ll_exit ll_project_use(ll_project *project, const ll_arguments *arguments, FILE *stream,
                       void (*use)(const ll_link *link, const ll_arguments *arguments));

#endif
