#include <stdlib.h>
#include <string.h>

#include "diff/subscenes/streamer.h"
#include "server/cli/command.h"
#include "server/cli/project.h"
#include "world/ecs/entity_json.h"

typedef struct row {
    const ll_string *guid;
    ll_entity entity;
} row;

static int by_guid(const void *a, const void *b) {
    return strcmp(ll_string_text(((const row *)a)->guid), ll_string_text(((const row *)b)->guid));
}

static void print_entities(const ll_link *link, const ll_arguments *arguments) {
    if (ll_argument(arguments, "--subscenes")) ll_streamer_load_all(ll_link_streamer(link));
    const ll_world *world = ll_link_world(link);
    ll_pool *pool = ll_world_pool(world);
    LL_VEC(row) rows = {0};
    for (uint32_t index = 0; index < ll_world_index_limit(world); index++) {
        ll_entity entity = ll_world_entity_at(world, index);
        if (!ll_entity_alive(world, entity)) continue;
        char guid[LL_GUID_BYTES_MAX];
        ll_guid_spell(pool, ll_entity_guid(world, entity), guid);
        ll_vec_push(&rows, (row){ll_string_make(pool, guid), entity});
    }
    if (rows.count) qsort(rows.items, rows.count, sizeof *rows.items, by_guid);

    /* An entity to a line, for diff and grep. */
    ll_text line = {0};
    fputs("{\"entities\": [", stdout);
    LL_VEC_EACH (const row, it, &rows) {
        ll_text_truncate(&line, 0);
        ll_entity_write_json(world, it->entity, NULL, 0, &line);
        printf("%s\n%s", it == rows.items ? "" : ",", line.data);
        ll_blob_release(it->guid);
    }
    fputs("\n]}\n", stdout);
    ll_text_free(&line);
    ll_vec_free(&rows);
}

static ll_exit run(const ll_arguments *arguments) {
    ll_project project;
    if (!ll_project_open(&project, arguments->operands[0], ll_argument(arguments, "--root")))
        return LL_EXIT_FAILURE;
    return ll_project_use(&project, arguments, stderr, print_entities);
}

const ll_command ll_convert_command = {
    .name = "convert",
    .summary = "Print the entities that a scene converts to",
    .details = "Prints {\"entities\": [...]}, sorted by GUID, as they are before any tick.\n"
               "Disabled entities and prefab templates are included.",
    .operands = {"SCENE"},
    .flags = {{.name = "--subscenes", .help = "Include every section of each subscene"},
              LL_ROOT_FLAG,
              LL_MODULE_FLAG},
    .run = run,
};
