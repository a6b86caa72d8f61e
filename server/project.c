#include "server/project.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "world/base/letter_case.h"
#include "world/import/import.h"

/* --- Paths --- */

/* Resolves a path's folders as far as they exist. Returns the rest of it, or NULL with errno set.
 */
static const char *resolve_folders(const char *typed, char real[PATH_MAX]) {
    for (const char *rest = ll_path_name(typed);;) {
        char folder[PATH_MAX];
        snprintf(folder, sizeof folder, "%.*s.", (int)(rest - typed), typed);
        if (realpath(folder, real)) return rest;
        if (errno != ENOENT || rest == typed) return NULL;
        for (rest--; rest > typed && rest[-1] != '/';)
            rest--;
    }
}

bool ll_path_absolute(const char *typed, char absolute[PATH_MAX], ll_error *error) {
    char real[PATH_MAX];
    const char *rest = resolve_folders(typed, real);
    if (!rest) return ll_fail(error, LL_ERROR_FILE, "%s: %s", typed, ll_cause_of(errno).text);
    if (snprintf(absolute, PATH_MAX, "%s/%s", real[1] ? real : "", rest) < PATH_MAX) return true;
    return ll_fail(error, LL_ERROR_FILE, "%s: name too long", typed);
}

bool ll_project_resolve(const ll_project *project, const char *typed, ll_path *path,
                        ll_error *error) {
    char absolute[PATH_MAX];
    if (!ll_path_absolute(typed, absolute, error)) return false;
    const char *inside = ll_disk_within(&project->disk, absolute);
    if (!inside)
        return ll_fail(error, LL_ERROR_FILE, "%s is outside the project root %s", typed,
                       project->disk.root);
    return ll_path_resolve(path, "", inside, error);
}

static bool holds_assets(const void *context, const char *folder) {
    (void)context;
    char assets[PATH_MAX];
    struct stat status;
    return snprintf(assets, sizeof assets, "%s/Assets", folder) < PATH_MAX &&
           stat(assets, &status) == 0 && S_ISDIR(status.st_mode);
}

static void find_default_root(const char *scene, char folder[PATH_MAX]) {
    ll_error ignored;
    ll_text unity = {0};
    if (ll_import_is_unity(scene) && ll_path_absolute(scene, folder, &ignored))
        ll_import_project_folder(folder, holds_assets, NULL, &unity);
    if (unity.size > 0)
        ll_copy_text(folder, PATH_MAX, unity.data);
    else
        snprintf(folder, PATH_MAX, "%.*s.", (int)(ll_path_name(scene) - scene), scene);
    ll_text_free(&unity);
}

/* Looks below the last of the path's folders that exists. */
static bool explain_missing(const char *typed, ll_error *error) {
    ll_fail(error, LL_ERROR_FILE, "cannot read %s: %s", typed, ll_cause_of(errno).text);
    char real[PATH_MAX];
    const char *rest = resolve_folders(typed, real);
    ll_disk disk;
    ll_error ignored;
    return rest && ll_disk_open(&disk, real, &ignored) &&
           ll_error_other_case(error, &disk.host, rest);
}

bool ll_project_find(ll_project *project, const char *typed, const char *root, ll_error *error) {
    char *scene = project->typed;
    if (!ll_copy_text(scene, sizeof project->typed, typed))
        return ll_fail(error, LL_ERROR_FILE, "cannot read %.64s…: name too long", typed);
    for (char *slash = scene; (slash = strchr(slash, '\\'));)
        *slash = '/';
    struct stat status;
    if (stat(scene, &status) != 0 || access(scene, R_OK) != 0) return explain_missing(scene, error);
    if (!S_ISREG(status.st_mode))
        return ll_fail(error, LL_ERROR_FILE, "cannot read %s: not a regular file", scene);

    char folder[PATH_MAX];
    find_default_root(scene, folder);
    if (!ll_disk_open(&project->disk, root ? root : folder, error)) return false;
    if (!ll_project_resolve(project, scene, &project->scene, error)) return false;
    ll_section_folder_init(&project->sections, &project->disk, project->scene.text);
    return true;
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

/* --- Progress --- */

static void tell_progress(ll_progress *listener, const char *doing) {
    enum { FIRST_MS = 500, EVERY_MS = 1000, NEW_IMPORT_MS = 5000 };
    ll_project_progress *progress = (ll_project_progress *)listener;
    struct timespec now; /* Not by libuv, which liblivelink-core does without. */
    clock_gettime(CLOCK_MONOTONIC, &now);
    uint64_t now_ms = (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
    if (!progress->heard_ms || now_ms - progress->heard_ms > NEW_IMPORT_MS)
        progress->due_ms = now_ms + FIRST_MS;
    progress->heard_ms = now_ms;
    if (now_ms < progress->due_ms) return;
    progress->due_ms = now_ms + EVERY_MS;
    progress->report(progress->context, doing);
}

void ll_project_show_progress(ll_project *project, ll_report_fn *report, void *context) {
    project->progress = (ll_project_progress){{tell_progress}, report, .context = context};
    project->disk.host.progress = report ? &project->progress.listener : NULL;
}

static void tell_of_baking(void *context, const char *file, uint32_t done, uint32_t total,
                           bool baked) {
    ll_progress *listener = context;
    if (!listener || !baked) return;
    ll_text line = {0};
    ll_text_printf(&line, "baked %s (%u of %u)", file, done, total);
    listener->report(listener, line.data);
    ll_text_free(&line);
}

ll_bake_progress ll_project_bake_progress(const ll_project *project) {
    return (ll_bake_progress){tell_of_baking, project->disk.host.progress};
}

/* --- Problems --- */

static void describe(const ll_project *project, const ll_diagnostic *problem, ll_report_fn *report,
                     void *context) {
    const ll_error *error = &problem->error;
    ll_text line = {0};
    ll_project_name(project, *error->file ? error->file : project->scene.text, &line);
    /* One with no place in the text is put at the start, so that editors still list it. */
    ll_text_printf(&line, ":%u:%u: %s%s", error->line ? error->line : 1,
                   error->column ? error->column : 1,
                   problem->severity == LL_WARNING ? "warning: " : "", error->message);
    if (!error->line && (*problem->object || *error->path))
        ll_text_printf(&line, " (at %s%s)", problem->object, error->path);
    report(context, line.data);
    ll_text_free(&line);
}

void ll_project_describe(const ll_project *project, const ll_diagnostics *problems,
                         ll_report_fn *report, void *context) {
    LL_VEC_EACH (const ll_diagnostic, problem, &problems->list)
        describe(project, problem, report, context);
}
