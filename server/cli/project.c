#include "server/cli/project.h"

#include "diff/subscenes/package.h"
#include "server/cli/terminal.h"

bool ll_locate(const char *typed, char absolute[PATH_MAX]) {
    ll_error error;
    return ll_path_absolute(typed, absolute, &error) || ll_complain("%s", error.message);
}

static void print_line(void *stream, const char *line) {
    ll_print_line(stream, line);
}

bool ll_project_open(ll_project *project, const char *scene, const char *root) {
    ll_error error;
    if (!ll_project_find(project, scene, root, &error)) return ll_complain("%s", error.message);
    ll_project_show_progress(project, print_line, stderr);
    return true;
}

bool ll_project_place(const ll_project *project, const char *typed, ll_path *path) {
    ll_error error;
    return ll_project_resolve(project, typed, path, &error) || ll_complain("%s", error.message);
}

bool ll_project_report(const ll_project *project, ll_diagnostics *problems, FILE *stream) {
    ll_diagnostics_sort(problems);
    ll_project_describe(project, problems, print_line, stream);
    uint32_t unlisted = problems->errors + problems->warnings - problems->list.count;
    if (unlisted) ll_complain("%u more problems are not listed", unlisted);
    bool clean = problems->errors == 0;
    ll_diagnostics_free(problems);
    return clean;
}

ll_link *ll_project_load(const ll_project *project, const ll_module_build *builds, FILE *stream) {
    return ll_project_load_telling(project, builds, stream, ll_project_bake_progress(project));
}

ll_link *ll_project_load_telling(const ll_project *project, const ll_module_build *builds,
                                 FILE *stream, ll_bake_progress progress) {
    ll_diagnostics problems = {0};
    ll_link_desc desc = {.host = &project->disk.host,
                         .path = project->scene.text,
                         .builds = builds,
                         .sections = &project->sections.store,
                         .progress = progress,
                         .leaves_unloaded = true};
    ll_link *link = ll_link_open(&desc, &problems);
    if (link) {
        ll_diagnostics_free(&problems); /* The link lists them all. */
        ll_link_problems(link, &problems);
        if (ll_link_catalog(link)->shipped) ll_package_check(ll_link_catalog(link), &problems);
    }
    if (ll_project_report(project, &problems, stream)) return link;
    if (link) ll_link_close(link);
    return NULL;
}

ll_modules *ll_project_modules(const ll_arguments *arguments) {
    ll_error error;
    ll_modules *modules = ll_modules_open(ll_argument_list(arguments, "--module"), &error);
    if (!modules) ll_complain("%s", error.message);
    return modules;
}

ll_exit ll_project_use(ll_project *project, const ll_arguments *arguments, FILE *stream,
                       void (*use)(const ll_link *link, const ll_arguments *arguments)) {
    project->sections.store.write = NULL;
    ll_modules *modules = ll_project_modules(arguments);
    ll_link *link = modules ? ll_project_load(project, modules->builds, stream) : NULL;
    ll_exit status = link ? LL_EXIT_SUCCESS : LL_EXIT_FAILURE;
    if (link && use) use(link, arguments);
    ll_link_close(link);
    ll_modules_close(modules);
    return status;
}
