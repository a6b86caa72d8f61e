#include "server/cli/command.h"
#include "server/cli/project.h"
#include "world/base/json_write.h"
#include "world/scene/json_schema.h"

enum { LINE_BYTES = 100 };

/* What fits on a line stays on one; a larger object gets a line for each member. */
static void write_indented(const cJSON *value, int indent, ll_text *out) {
    size_t start = out->size;
    ll_write_json_spaced(out, value);
    bool is_array = cJSON_IsArray(value);
    bool splits = is_array ? cJSON_IsObject(value->child) : cJSON_IsObject(value);
    if (!splits || out->size - start + (size_t)indent <= LINE_BYTES) return;
    ll_text_truncate(out, start + 1);
    for (const cJSON *member = value->child; member; member = member->next) {
        ll_text_printf(out, "\n%*s", indent + 2, "");
        if (!is_array) ll_text_char(ll_write_key(out, member->string), ' ');
        write_indented(member, indent + 2, out);
        if (member->next) ll_text_char(out, ',');
    }
    ll_text_printf(out, "\n%*s%c", indent, "", is_array ? ']' : '}');
}

static bool read_empty_scene(void *context, const char *path, ll_text *content, ll_error *error) {
    (void)context, (void)path, (void)error;
    ll_text_printf(content, "{\"livelink\": %d}", LL_SCENE_FORMAT);
    return true;
}

static void print_schema(const ll_link *link, const ll_arguments *arguments) {
    cJSON *schema = ll_scene_json_schema(ll_link_schema(link), arguments->operands[0] != NULL);
    ll_text text = {0};
    write_indented(schema, 0, &text);
    puts(text.data);
    ll_text_free(&text);
    cJSON_Delete(schema);
}

static ll_exit run(const ll_arguments *arguments) {
    const char *scene = arguments->operands[0];
    ll_project project = {.disk.host.read = read_empty_scene,
                          .typed = "empty.scene.json",
                          .scene = {"empty.scene.json"}};
    if (scene && !ll_project_open(&project, scene, ll_argument(arguments, "--root")))
        return LL_EXIT_FAILURE;
    return ll_project_use(&project, arguments, stderr, print_schema);
}

const ll_command ll_schema_command = {
    .name = "schema",
    .summary = "Print a JSON Schema, by which text editors complete scene files",
    .details =
        "With SCENE it also has the types that the scene and its prefabs declare, and allows\n"
        "no others. Name the file under \"$schema\" at the top of a scene.\n\n"
        "  livelink schema level.scene.json > scene.schema.json",
    .operands = {"[SCENE]"},
    .flags = {LL_ROOT_FLAG, LL_MODULE_FLAG},
    .run = run,
};
