#include "diff/link.h"

#include "diff/carry.h"
#include "diff/link_modules.h"
#include "diff/patch.h"
#include "diff/schedule_check.h"
#include "diff/subscenes/package.h"
#include "diff/subscenes/streamer.h"
#include "world/base/error.h"
#include "world/base/json_write.h"
#include "world/base/path.h"
#include "world/base/pointer.h"
#include "world/base/pool.h"
#include "world/ecs/events.h"
#include "world/ecs/migrate.h"
#include "world/scene/files.h"
#include "world/scene/subscenes.h"
#include "world/scene/types.h"

const char *const ll_origin_names[] = {
    [LL_FROM_CLIENT] = "client", [LL_FROM_UNDO] = "undo",       [LL_FROM_REDO] = "redo",
    [LL_FROM_FILE] = "file",     [LL_FROM_JOURNAL] = "journal", NULL,
};

struct ll_link {
    ll_tap tap;
    ll_pool *pool;
    ll_link_modules modules;
    ll_registry registry;
    ll_scene *scene;
    ll_bake *bake;
    ll_world *world;
    ll_catalog catalog;
    ll_streamer *streamer;
    ll_text shipped; /* The main scene's image, if that comes from a package. */
    bool leaves_unloaded;
    uint64_t revision;
    ll_play_state state;
    LL_VEC(const ll_link_listener *) listeners;
    ll_observer observer;
    ll_map destroyed; /* The GUIDs of baked entities that the game destroyed, by their keys. */
    bool rebuilding;
};

/* Entities arrive by the hundred thousand, so it listens only while there is something to forget.
 */
static void forget_destroyed(void *context, ll_entity entity, ll_guid guid) {
    (void)entity;
    ll_link *link = context;
    ll_free(ll_map_get(&link->destroyed, ll_guid_key(guid)));
    ll_map_remove(&link->destroyed, ll_guid_key(guid));
    if (link->destroyed.count == 0) link->observer.created = NULL;
}

static void note_destroyed(void *context, ll_entity entity, ll_guid guid) {
    (void)entity;
    ll_link *link = context;
    if (link->rebuilding || ll_streamer_is_working(link->streamer) || ll_guid_is_spawned(guid) ||
        !ll_bake_owner(link->bake, guid))
        return;
    ll_guid *kept = ll_alloc(sizeof *kept);
    *kept = guid;
    ll_map_put(&link->destroyed, ll_guid_key(guid), kept);
    link->observer.created = forget_destroyed;
}

static void clear_destroyed(ll_link *link) {
    LL_MAP_EACH (entry, &link->destroyed)
        ll_free(entry->pointer);
    ll_map_free(&link->destroyed);
}

void ll_link_each_destroyed(const ll_link *link, void (*visit)(void *context, ll_guid guid),
                            void *context) {
    LL_MAP_EACH (entry, &link->destroyed) {
        const ll_guid *guid = entry->pointer;
        if (ll_bake_owner(link->bake, *guid)) visit(context, *guid);
    }
}

static bool create_world(ll_link *link, const ll_link_desc *desc, ll_error *error) {
    ll_world_desc world = {link->registry.schema, link->registry.systems.items,
                           link->registry.systems.count, desc->threads, desc->seed};
    link->world = ll_world_create(&world, error);
    return link->world != NULL;
}

static ll_bake *bake_afresh(ll_link *link) {
    return ll_bake_create(&(ll_bake_desc){link->scene,
                                          &link->registry,
                                          &link->tap.host,
                                          link->bake,
                                          {ll_catalog_needs, &link->catalog}});
}

static void rebuild(ll_link *link) {
    clear_destroyed(link);
    link->rebuilding = true;
    ll_patch_rebuild(link->world, link->bake);
    if (link->shipped.size) ll_package_fill(&link->shipped, link->world);
    link->rebuilding = false;
    ll_streamer_start(link->streamer, !link->leaves_unloaded);
}

static bool open_subscenes(ll_link *link, const ll_link_desc *desc, bool shipped, ll_error *error) {
    ll_catalog *catalog = &link->catalog;
    *catalog = (ll_catalog){.oven = {&link->tap.host, &link->modules, &link->registry, link->scene,
                                     .depot.store = desc->sections},
                            .scene = link->scene,
                            .progress = desc->progress};
    bool opened = shipped ? ll_package_open(catalog, desc->path, &link->shipped, error)
                          : ll_catalog_refresh(catalog, true, error);
    catalog->progress = (ll_bake_progress){0};
    if (opened && catalog->staged) ll_catalog_sweep(catalog, true);
    ll_catalog_commit(catalog);
    ll_schema_settle(link->registry.schema);
    return opened;
}

static bool open_parts(ll_link *link, const ll_link_desc *desc, ll_diagnostics *problems) {
    ll_error error;
    bool shipped = ll_path_has_extension(desc->path, LL_PACKAGE_EXTENSION);
    if (ll__modules_open(&link->modules, desc, &link->registry, &error)) {
        /* Before the world, since systems may ask for types that the scene declares. */
        ll_scene_desc scene = {&link->tap.host, link->registry.schema, desc->path,
                               desc->prefabs,   desc->subscenes,       .empty = shipped};
        link->scene = ll_scene_load(&scene, problems);
        if (!link->scene) return false;
        if (open_subscenes(link, desc, shipped, &error) && create_world(link, desc, &error))
            return true;
    }
    ll_diagnostics_add(problems, LL_ERROR, NULL, &error);
    return false;
}

ll_link *ll_link_open(const ll_link_desc *desc, ll_diagnostics *problems) {
    ll_link *link = ll_alloc(sizeof *link);
    ll_tap_init(&link->tap, desc->host);
    link->revision = desc->revision;
    link->pool = ll_pool_create();
    link->registry.schema = ll_schema_create(link->pool);
    if (!open_parts(link, desc, problems)) {
        ll_link_close(link);
        return NULL;
    }
    link->bake = bake_afresh(link);
    link->streamer = ll_streamer_create(link->world, &link->catalog, link->bake);
    link->leaves_unloaded = desc->leaves_unloaded;
    link->observer = (ll_observer){.destroying = note_destroyed, .context = link};
    ll_world_observe(link->world, &link->observer);
    rebuild(link);
    /* A package cannot be mended by an edit. */
    if (!link->shipped.size || ll_streamer_failures(link->streamer) == 0) return link;
    ll_streamer_problems(link->streamer, problems);
    ll_link_close(link);
    return NULL;
}

void ll_link_close(ll_link *link) {
    if (!link) return;
    ll_streamer_destroy(link->streamer);
    if (link->world) ll_world_destroy(link->world);
    clear_destroyed(link);
    ll_bake_destroy(link->bake);
    ll_catalog_free(&link->catalog);
    ll_text_free(&link->shipped);
    ll_scene_destroy(link->scene);
    ll_schema_destroy(link->registry.schema);
    ll_registry_free(&link->registry);
    ll__modules_free(&link->modules);
    ll_vec_free(&link->listeners);
    ll_tap_free(&link->tap);
    ll_pool_destroy(link->pool);
    ll_free(link);
}

ll_scene *ll_link_scene(const ll_link *link) {
    return link->scene;
}

ll_world *ll_link_world(const ll_link *link) {
    return link->world;
}

const ll_schema *ll_link_schema(const ll_link *link) {
    return link->registry.schema;
}

const ll_bake *ll_link_bake(const ll_link *link) {
    return link->bake;
}

const ll_registry *ll_link_registry(const ll_link *link) {
    return &link->registry;
}

const ll_module_build *ll_link_builds(const ll_link *link) {
    return link->modules.builds.items;
}

ll_catalog *ll_link_catalog(ll_link *link) {
    return &link->catalog;
}

ll_streamer *ll_link_streamer(const ll_link *link) {
    return link->streamer;
}

bool ll_link_explain_missing(ll_link *link, const char *id, ll_error *error) {
    const ll_mount *mount = error->code == LL_ERROR_NOT_FOUND
                                ? ll_catalog_owner(&link->catalog, ll_guid_parse(id))
                                : NULL;
    return mount && ll_error_append(error, "; it is in the subscene \"%s\", which is closed",
                                    ll_string_text(mount->id));
}

bool ll_link_uses_asset(const ll_link *link, const char *path) {
    ll_path whole;
    ll_error ignored;
    return ll_bake_uses_asset(link->bake, path) ||
           (ll_path_resolve(&whole, ll_scene_folder(link->scene), path, &ignored) &&
            ll_catalog_uses(&link->catalog, whole.text));
}

void ll_link_set_module_fault(ll_link *link, const char *name, const ll_error *fault) {
    ll__modules_set_fault(&link->modules, name, fault);
}

ll_tap *ll_link_tap(ll_link *link) {
    return &link->tap;
}

uint64_t ll_link_revision(const ll_link *link) {
    return link->revision;
}

void ll_link_skip_to(ll_link *link, uint64_t revision) {
    link->revision = revision;
}

static bool is_template(const void *bake, ll_guid root) {
    return ll_bake_find(bake, root) != NULL;
}

void ll_link_problems(const ll_link *link, ll_diagnostics *problems) {
    ll_scene_file_problems(link->scene, is_template, link->bake, problems);
    ll__modules_problems(&link->modules, problems);
    ll_bake_problems(link->bake, problems);
    ll_catalog_problems(&link->catalog, problems);
    ll_streamer_problems(link->streamer, problems);
    ll_scene_problems(link->scene, problems);
    ll_schedule_problems(link->world, link->scene, problems);
    ll_diagnostics_sort(problems);
}

static void patch_world(ll_link *link, const ll_edit *edit, const ll_change_set *changes,
                        ll_edit_result *result) {
    ll_carry carry;
    if (result->types.size) {
        ll_world_clear_events(link->world);
        ll_world_migrate(link->world);
    }
    if (edit->changed_module) ll__reload_systems(&link->modules, &link->registry, link->world);
    ll_carry_begin(&carry, link->world, link->scene, changes);
    ll_streamer_patch(link->streamer, changes,
                      &(ll_patch_report){&result->overwritten, &result->missed});
    if (edit->acknowledge) edit->acknowledge(edit->context, result);
    if (result->types.size) ll_world_drop_removed_types(link->world);
    ll_world_settle(link->world);
    ll_carry_end(&carry, link->world);
    ll_streamer_after_edit(link->streamer);
}

void ll_link_listen(ll_link *link, const ll_link_listener *listener) {
    ll_vec_push(&link->listeners, listener);
}

void ll_link_unlisten(ll_link *link, const ll_link_listener *listener) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < link->listeners.count; i++)
        if (link->listeners.items[i] != listener)
            link->listeners.items[kept++] = link->listeners.items[i];
    link->listeners.count = kept;
}

static bool all_accept(const ll_link *link, const ll_transaction *transaction, ll_error *error) {
    for (uint32_t i = 0; i < link->listeners.count; i++) {
        const ll_link_listener *listener = link->listeners.items[i];
        if (listener->accept && !listener->accept(listener->context, transaction, error))
            return false;
    }
    return true;
}

static void commit(ll_link *link, const ll_transaction *transaction) {
    ll_bake_commit(link->bake);
    ll_catalog_commit(&link->catalog);
    link->revision = transaction->revision;
    for (uint32_t i = 0; i < link->listeners.count; i++) {
        const ll_link_listener *listener = link->listeners.items[i];
        if (listener->applied) listener->applied(listener->context, transaction);
    }
    ll_scene_commit(link->scene);
}

static void list_changed_types(const ll_schema *schema, ll_text *out) {
    for (ll_type_id id = 1; ll_schema_mark(schema) > 0 && id <= ll_schema_count(schema); id++)
        if (ll_schema_type(schema, id) != ll_schema_settled_type(schema, id))
            ll_write_string(out, ll_schema_type(schema, id)->name);
}

/* A module's reload cannot be refused, and has no way to fail here that matters more. */
static bool follow_subscenes(ll_link *link, const ll_edit *edit, ll_edit_result *result,
                             ll_error *error) {
    ll_catalog *catalog = &link->catalog;
    bool files = edit->origin == LL_FROM_FILE || edit->changed_asset;
    bool followed =
        !(files || ll_catalog_is_concerned(catalog)) || ll_catalog_refresh(catalog, files, error);
    if (catalog->staged) ll_catalog_problems(catalog, &result->problems);
    result->opened_or_closed = ll_catalog_opens_or_closes(catalog);
    return (followed && ll_catalog_check_created(catalog, error)) || edit->changed_module;
}

/* Converts and diffs the scene's open transaction, and ends it. */
static bool finish_edit(ll_link *link, const ll_edit *edit, ll_edit_result *result,
                        ll_error *error) {
    if (!follow_subscenes(link, edit, result, error)) {
        ll_catalog_rollback(&link->catalog);
        ll_scene_rollback(link->scene);
        return false;
    }
    ll_transaction transaction = {edit, link->revision + 1, ll_world_tick_count(link->world),
                                  .result = result};
    transaction.step_count = ll_scene_get_steps(link->scene, &transaction.steps);
    list_changed_types(link->registry.schema, &result->types);
    ll_scene_retyped_problems(link->scene, &result->problems);
    const ll_registry *former = edit->changed_module ? &link->modules.former : NULL;
    if (result->types.size || former) ll_bake_migrate(link->bake, former);
    ll_bake_update update =
        ll_bake_begin(link->bake, ll_scene_get_changes(link->scene), transaction.revision);
    transaction.baked = &update;
    result->converted = update.converted;
    for (uint32_t i = 0; i < update.count; i++) {
        const ll_baked *baked = update.changes[i].after;
        if (baked) ll_baked_problems(link->bake, baked, &result->problems);
        ll_warn_of_crossings(link->bake, link->scene, baked, &result->problems);
    }

    ll_change_set changes;
    ll_change_set_of_update(&changes, link->bake, &update);
    /* What is on the disk already cannot be refused, and shows among the problems instead. */
    bool allowed = edit->origin == LL_FROM_FILE || edit->origin == LL_FROM_JOURNAL ||
                   ll_schedule_check_changes(link->world, &changes, error);
    allowed = allowed && ll__modules_check_declared(&link->registry, error);
    bool applies = former || (allowed && !edit->dry_run && all_accept(link, &transaction, error));
    result->revision = link->revision + applies;
    if (applies) patch_world(link, edit, &changes, result);
    ll_change_set_write(&changes, applies ? link->world : NULL, &result->changes);
    ll_change_set_free(&changes);

    if (applies) {
        commit(link, &transaction);
    } else {
        ll_catalog_rollback(&link->catalog);
        ll_bake_rollback(link->bake);
        ll_scene_rollback(link->scene);
    }
    return applies || (allowed && edit->dry_run);
}

ll_edit ll_edit_for_reload(const ll_module_build *build) {
    static const cJSON NO_OPS = {.type = cJSON_Array};
    return (ll_edit){.ops = &NO_OPS,
                     .author = "module",
                     .label = build->name,
                     .origin = LL_FROM_FILE,
                     .changed_module = build};
}

static bool reload(ll_link *link, const ll_edit *edit, ll_edit_result *result, ll_error *error) {
    if (!ll__reload_begin(&link->modules, &link->registry, link->scene, edit->changed_module,
                          error))
        return false;
    ll_text_add(&result->created, "[]");
    ll_text_add(&result->ops, "[]");
    finish_edit(link, edit, result, error);
    ll__reload_end(&link->modules);
    return true;
}

/* The path is "/INDEX/KEY", where an id is at fault. */
static void explain_refusal(ll_link *link, const cJSON *ops, ll_error *error) {
    ll_pointer at;
    if (error->code != LL_ERROR_NOT_FOUND || !ll_pointer_parse(&at, error->path, &(ll_error){0}) ||
        at.count != 2)
        return;
    const char *id = ll_json_text(ll_json_step(ops, at.steps[0]), at.steps[1]);
    if (id) ll_link_explain_missing(link, id, error);
}

bool ll_link_edit(ll_link *link, const ll_edit *request, ll_edit_result *result, ll_error *error) {
    ll_edit edit = *request;
    edit.author = ll_author_or_default(edit.author);
    *result = (ll_edit_result){0};
    ll_streamer_before_edit(link->streamer);
    if (edit.changed_module) return reload(link, &edit, result, error);
    if (edit.origin == LL_FROM_CLIENT && cJSON_GetArraySize(edit.ops) > LL_TRANSACTION_OPS_MAX)
        return ll_fail(error, LL_ERROR_LIMIT, "a transaction may have at most %d operations",
                       LL_TRANSACTION_OPS_MAX);
    ll_scene_set_replaying(link->scene, edit.replayed);
    ll_scene_report report = {&result->created, &result->ops, &result->problems};
    bool done = edit.origin == LL_FROM_FILE
                    ? ll_scene_apply_from_file(link->scene, edit.ops, &report, error)
                    : ll_scene_apply(link->scene, edit.ops, &report, error);
    if (!done) explain_refusal(link, edit.ops, error);
    if (done && edit.changed_asset && !edit.dry_run)
        ll_bake_forget_asset(link->bake, edit.changed_asset);
    done = done && finish_edit(link, &edit, result, error);
    if (!done) ll_edit_result_free(result);
    return done;
}

void ll_edit_result_free(ll_edit_result *result) {
    ll_text_free(&result->created);
    ll_text_free(&result->ops);
    ll_text_free(&result->changes);
    ll_text_free(&result->types);
    ll_text_free(&result->overwritten);
    ll_text_free(&result->missed);
    ll_diagnostics_free(&result->problems);
}

typedef struct stale_list {
    const ll_pool *pool;
    ll_text *out;
} stale_list;

static void write_if_stale(void *context, const ll_baked *baked) {
    const stale_list *list = context;
    char id[LL_GUID_BYTES_MAX];
    if (ll_baked_stale(baked))
        ll_write_string(list->out, ll_guid_spell(list->pool, ll_baked_guid(baked), id));
}

bool ll_link_verify(ll_link *link, ll_text *out) {
    ll_bake *fresh = bake_afresh(link);
    ll_change_set changes;
    ll_change_set_between(&changes, link->bake, fresh);
    ll_change_set_write(&changes, NULL, ll_write_key(out, "differences"));
    bool equal = changes.entities.count == 0;
    ll_write_bool(ll_write_key(out, "equal"), equal);
    ll_write_begin_array(ll_write_key(out, "stale"));
    ll_bake_each(link->bake, write_if_stale, &(stale_list){link->pool, out});
    ll_write_end_array(out);
    ll_change_set_free(&changes);
    ll_bake_destroy(fresh);
    return equal;
}

ll_play_state ll_link_state(const ll_link *link) {
    return link->state;
}

void ll_link_set_state(ll_link *link, ll_play_state state) {
    link->state = state;
    if (state == LL_STOPPED) rebuild(link);
}

void ll_link_tick(ll_link *link) {
    ll_world_tick(link->world);
}

ll_link_work ll_link_get_work(const ll_link *link) {
    ll_world_stats stats = ll_world_get_stats(link->world);
    return (ll_link_work){ll_scene_objects_visited(link->scene) +
                              ll_bake_objects_visited(link->bake),
                          stats.entities_visited, stats.chunks_visited};
}
