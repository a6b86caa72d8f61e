#include "server/cli/project.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <uv.h>

#include "server/cli/terminal.h"

/* --- Paths --- */

static const char *last_cause(void) {
    return uv_strerror(uv_translate_sys_error(errno));
}

bool ll_locate(const char *typed, char absolute[PATH_MAX]) {
    char folder[PATH_MAX], real[PATH_MAX];
    const char *rest = ll_path_name(typed);
    for (;;) {
        snprintf(folder, sizeof folder, "%.*s.", (int)(rest - typed), typed);
        if (realpath(folder, real)) break;
        if (errno != ENOENT || rest == typed) return ll_complain("%s: %s", typed, last_cause());
        for (rest--; rest > typed && rest[-1] != '/';)
            rest--;
    }
    if (snprintf(absolute, PATH_MAX, "%s/%s", real[1] ? real : "", rest) < PATH_MAX) return true;
    return ll_complain("%s: name too long", typed);
}

bool ll_project_place(const ll_project *project, const char *typed, ll_path *path) {
    char absolute[PATH_MAX];
    if (!ll_locate(typed, absolute)) return false;
    const char *inside = ll_disk_within(&project->disk, absolute);
    if (!inside) return ll_complain("%s is outside the project root %s", typed, project->disk.root);
    ll_error error;
    return ll_path_resolve(path, "", inside, &error) || ll_complain("%s", error.message);
}

bool ll_project_open(ll_project *project, const char *scene, const char *root) {
    struct stat status;
    if (stat(scene, &status) != 0 || access(scene, R_OK) != 0)
        return ll_complain("cannot read %s: %s", scene, last_cause());
    if (!S_ISREG(status.st_mode)) return ll_complain("cannot read %s: not a regular file", scene);

    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s.", (int)(ll_path_name(scene) - scene), scene);
    ll_error error;
    if (!ll_disk_open(&project->disk, root ? root : folder, &error))
        return ll_complain("%s", error.message);
    project->typed = scene;
    return ll_project_place(project, scene, &project->scene);
}

void ll_project_name(const ll_project *project, const char *path, ll_text *out) {
    /* At or below the scene's folder, keep the user's own spelling of that folder. */
    const char *scene = project->scene.text, *typed = project->typed;
    size_t folder_length = (size_t)(ll_path_name(scene) - scene);
    if (strncmp(path, scene, folder_length) == 0) {
        ll_text_printf(out, "%.*s%s", (int)(ll_path_name(typed) - typed), typed,
                       path + folder_length);
        return;
    }
    ll_text absolute = {0};
    ll_text_printf(&absolute, "%s%s", project->disk.root, path);
    char here[PATH_MAX];
    ll_path relative;
    bool is_relative = typed[0] != '/' && getcwd(here, sizeof here) &&
                       ll_path_relative(&relative, here + 1, absolute.data + 1);
    ll_text_add(out, is_relative ? relative.text : absolute.data);
    ll_text_free(&absolute);
}

/* --- Problems --- */

static void print_problem(const ll_project *project, const ll_diagnostic *problem, FILE *stream) {
    const ll_error *error = &problem->error;
    ll_text line = {0};
    ll_project_name(project, *error->file ? error->file : project->scene.text, &line);
    /* One with no place in the text is put at the start, so that editors still list it. */
    ll_text_printf(&line, ":%u:%u: %s%s", error->line ? error->line : 1,
                   error->column ? error->column : 1,
                   problem->severity == LL_WARNING ? "warning: " : "", error->message);
    if (!error->line && (*problem->object || *error->path))
        ll_text_printf(&line, " (at %s%s)", problem->object, error->path);
    ll_print_line(stream, line.data);
    ll_text_free(&line);
}

bool ll_project_report(const ll_project *project, ll_diagnostics *problems, FILE *stream) {
    ll_diagnostics_sort(problems);
    LL_VEC_EACH (const ll_diagnostic, problem, &problems->list)
        print_problem(project, problem, stream);
    uint32_t unlisted = problems->errors + problems->warnings - problems->list.count;
    if (unlisted) ll_complain("%u more problems are not listed", unlisted);
    bool clean = problems->errors == 0;
    ll_diagnostics_free(problems);
    return clean;
}

ll_link *ll_project_load(const ll_project *project, FILE *stream) {
    ll_diagnostics problems = {0};
    ll_link_desc desc = {.host = &project->disk.host, .path = project->scene.text};
    ll_link *link = ll_link_open(&desc, &problems);
    if (link) {
        ll_diagnostics_free(&problems); /* The link lists them all. */
        ll_link_problems(link, &problems);
    }
    if (ll_project_report(project, &problems, stream)) return link;
    if (link) ll_link_close(link);
    return NULL;
}
