#include <errno.h>
#include <inttypes.h>
#include <sys/stat.h>

#include "diff/subscenes/package.h"
#include "server/cli/command.h"
#include "server/cli/project.h"
#include "server/cli/terminal.h"
#include "world/base/hash.h"
#include "world/base/json_write.h"

/* Where a package goes. */
typedef struct output {
    ll_text folder; /* As the user would name it. */
    ll_disk disk;
    ll_save_file index;
    ll_section_folder sections;
} output;

static void tell(void *context, const char *file, uint32_t done, uint32_t total, bool baked) {
    (void)context;
    ll_text line = {0};
    ll_text_printf(&line, "[%u/%u] %s%s", done, total, file, baked ? "" : " (cached)");
    ll_print_line(stderr, line.data);
    ll_text_free(&line);
}

static bool make_folders(ll_text *path) {
    for (size_t end = 1; end <= path->size; end++) {
        if (end < path->size && path->data[end] != '/') continue;
        char next = path->data[end];
        path->data[end] = '\0';
        int cause = mkdir(path->data, 0777) == 0 || errno == EEXIST ? 0 : errno;
        path->data[end] = next;
        if (cause) return ll_complain("cannot make %s: %s", path->data, ll_cause_of(cause).text);
    }
    return true;
}

static bool open_output(output *to, const ll_project *project, const char *typed) {
    const char *scene = project->typed, *name = ll_path_name(scene);
    if (typed)
        ll_text_add(&to->folder, typed);
    else
        ll_text_printf(&to->folder, "%.*sbaked", (int)(name - scene), scene);
    const char *end = ll_path_has_extension(name, ".scene.json")
                          ? name + strlen(name) - strlen(".scene.json")
                          : strrchr(name, '.');
    (void)snprintf(to->index.path.text, sizeof to->index.path.text, "%.*s" LL_PACKAGE_EXTENSION,
                   (int)(end ? end - name : (ptrdiff_t)strlen(name)), name);
    to->index.name = to->index.path;
    ll_error error;
    if (!make_folders(&to->folder)) return false;
    if (!ll_disk_open(&to->disk, to->folder.data, &error)) return ll_complain("%s", error.message);
    ll_section_folder_init(&to->sections, &to->disk, to->index.path.text);
    return true;
}

static void print_totals(const output *to, const ll_package_totals *totals) {
    ll_text out = {0}, path = {0};
    bool ends_in_slash = to->folder.data[to->folder.size - 1] == '/';
    ll_text_printf(&path, "%s%s%s", to->folder.data, ends_in_slash ? "" : "/", to->index.path.text);
    ll_write_begin_object(&out);
    ll_write_string(ll_write_key(&out, "path"), path.data);
    ll_write_uint(ll_write_key(&out, "subscenes"), totals->subscenes);
    ll_write_uint(ll_write_key(&out, "sections"), totals->sections);
    ll_write_uint(ll_write_key(&out, "entities"), totals->entities);
    ll_write_uint(ll_write_key(&out, "bytes"), totals->bytes);
    ll_write_end_object(&out);
    puts(out.data);
    ll_text_free(&out);
    ll_text_free(&path);
}

/* The sections of an earlier bake go only once the new index is in place. */
static bool write_package(ll_link *link, output *to) {
    ll_map written = {0};
    ll_package_totals totals = {0};
    ll_error error;
    bool done = ll_package_write(ll_link_catalog(link), ll_link_bake(link), &to->sections.store,
                                 &to->index.content, &written, &totals, &error) &&
                ll_disk_save(&to->disk, &(ll_save){.files = {&to->index, 1, 1}}, &error) == 1;
    if (done) {
        ll_depot_sweep(&(ll_depot){.store = &to->sections.store}, &written, true);
        print_totals(to, &totals);
    }
    ll_map_free(&written);
    return done || ll_complain("%s", error.message);
}

static ll_exit run(const ll_arguments *arguments) {
    ll_project project;
    if (ll_path_has_extension(arguments->operands[0], LL_PACKAGE_EXTENSION)) {
        ll_complain("%s is baked already", arguments->operands[0]);
        return LL_EXIT_FAILURE;
    }
    if (!ll_project_open(&project, arguments->operands[0], ll_argument(arguments, "--root")))
        return LL_EXIT_FAILURE;
    ll_modules *modules = ll_project_modules(arguments);
    ll_link *link = modules ? ll_project_load_telling(&project, modules->builds, stderr,
                                                      (ll_bake_progress){.tell = tell})
                            : NULL;
    output to = {0};
    bool done = link && open_output(&to, &project, ll_argument(arguments, "--output")) &&
                write_package(link, &to);
    ll_text_free(&to.folder);
    ll_text_free(&to.index.content);
    ll_link_close(link);
    ll_modules_close(modules);
    return done ? LL_EXIT_SUCCESS : LL_EXIT_FAILURE;
}

const ll_command ll_bake_command = {
    .name = "bake",
    .summary = "Bake a scene and its subscenes for shipping",
    .details =
        "Writes NAME.baked, which a game opens in place of the scene, and NAME.sections\n"
        "beside it. Prints {\"path\", \"subscenes\", \"sections\", \"entities\", \"bytes\"}.",
    .operands = {"SCENE"},
    .flags = {{.name = "--output",
               .alias = "-o",
               .value = "FOLDER",
               .help = "Where they go (default: baked, beside the scene)"},
              LL_ROOT_FLAG,
              LL_MODULE_FLAG},
    .run = run,
};
