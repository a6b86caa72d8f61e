/* Listing what is not in the scene: the entities that the game made, and the project's files. */
#include <string.h>

#include "protocol/methods/scene_edit.h"
#include "protocol/methods/table.h"
#include "protocol/needle.h"
#include "protocol/state.h"
#include "world/base/error.h"
#include "world/base/utf8.h"

enum { PAGE_ROWS_DEFAULT = 1000, PAGE_ROWS_MAX = 10000, FOLDER_ENTRIES_MAX = 10000 };

/* --- Spawned entities --- */

static const char *spell(const ll_world *world, ll_entity entity, char text[LL_GUID_BYTES_MAX]) {
    return ll_guid_spell(ll_world_pool(world), ll_entity_guid(world, entity), text);
}

static bool world_spawned(ll_call *call) {
    const ll_world *world = ll_link_world(call->service->link);
    const char *text = ll__param_text(call, "text");
    uint64_t skipped = ll__param_count(call, "offset", 0);
    uint64_t room = ll__param_count(call, "limit", PAGE_ROWS_DEFAULT);
    uint32_t unseen = ll_world_spawned_count(world);
    ll_needle needle;
    ll__needle_init(&needle, text ? text : "");

    ll_text *out = &call->result;
    ll_write_begin_object(out);
    ll_write_uint(ll_write_key(out, "total"), unseen);
    ll_write_begin_array(ll_write_key(out, "entities"));
    for (uint32_t i = 0; unseen > 0 && room > 0 && i < ll_world_index_limit(world); i++) {
        ll_entity entity = ll_world_entity_at(world, i);
        if (!ll_guid_is_spawned(ll_entity_guid(world, entity))) continue;
        unseen--;
        char guid[LL_GUID_BYTES_MAX];
        const char *name = ll_string_text(ll_entity_name(world, entity));
        if (text && !ll__needle_in(&needle, name) &&
            !ll__needle_in(&needle, spell(world, entity, guid)))
            continue;
        if (skipped > 0) {
            skipped--;
            continue;
        }
        ll_write_begin_object(out);
        ll_write_string(ll_write_key(out, "guid"), spell(world, entity, guid));
        ll_write_string(ll_write_key(out, "name"), name);
        ll_write_end_object(out);
        room--;
    }
    ll_write_end_array(out);
    ll_write_end_object(out);
    ll__needle_free(&needle);
    return true;
}

/* --- Files --- */

typedef struct folder_listing {
    const char *folder;
    ll_text files, folders;
    uint32_t count;
} folder_listing;

static bool is_utf8(const char *text) {
    uint32_t character = 0;
    for (size_t left = strlen(text), size = 0; left > 0; text += size, left -= size) {
        size = ll_utf8_decode(text, left, &character);
        if (size == 0) return false;
    }
    return true;
}

static bool add_entry(void *context, const char *name, bool is_folder) {
    folder_listing *listing = context;
    if (++listing->count > FOLDER_ENTRIES_MAX) return false;
    ll_path path;
    ll_error ignored; /* A name that no request could hold is passed over. */
    if (is_utf8(name) && !strchr(name, '\\') &&
        ll_path_join(&path, listing->folder, name, &ignored))
        ll_write_string(is_folder ? &listing->folders : &listing->files, path.text);
    return true;
}

static bool project_list(ll_call *call) {
    const ll_host *host = call->service->desc.link.host;
    const char *given = ll__param_text(call, "folder");
    ll_path folder = {""};
    if (given && *given && !ll_path_resolve(&folder, "", given, &call->error))
        return ll_error_at(&call->error, "/folder");
    folder_listing listing = {.folder = folder.text};
    bool listed =
        !host->list || host->list(host->context, folder.text, add_entry, &listing, &call->error);

    ll_text *out = &call->result;
    ll_write_begin_object(out);
    ll__write_items("files", &listing.files, out);
    ll__write_items("folders", &listing.folders, out);
    ll_write_bool(ll_write_key(out, "complete"), listing.count <= FOLDER_ENTRIES_MAX);
    ll_scene_write_unwritten(ll_link_scene(call->service->link), ll_write_key(out, "unwritten"));
    ll_write_end_object(out);
    ll_text_free(&listing.files);
    ll_text_free(&listing.folders);
    return listed || ll_error_at(&call->error, "/folder");
}

static const ll_shape SPAWNED_PARAMS[] = {
    {LL_OPTIONAL("text", STRING, "Part of a name or GUID, in any case."),
     .max = LL_LABEL_BYTES_MAX},
    {LL_OPTIONAL("offset", COUNT, "How many matches to pass over.")},
    {LL_OPTIONAL("limit", COUNT, "The most entities; 1,000 if absent."), .min = 1,
     .max = PAGE_ROWS_MAX},
    {0},
};

static const ll_shape SPAWNED[] = {
    {LL_REQUIRED("guid", STRING, "It starts with a tilde.")},
    {LL_REQUIRED("name", STRING, "Its name for people.")},
    {0},
};

static const ll_shape SPAWNED_RESULT[] = {
    {LL_REQUIRED("total", COUNT, "How many there are in all, matching or not.")},
    {LL_REQUIRED("entities", ARRAY, "Each keeps its order among the others while it lives."),
     .of = LL_OBJECT_OF(SPAWNED)},
    {0},
};

static const ll_shape LIST_RESULT[] = {
    {LL_REQUIRED("files", ARRAY, "From the project root, in no order."), .of = &ll__string_shape},
    {LL_REQUIRED("folders", ARRAY, "Likewise."), .of = &ll__string_shape},
    {LL_REQUIRED("complete", BOOL, "False if the folder has over 10,000 entries.")},
    {LL_REQUIRED("unwritten", ARRAY, "New prefabs that await a save, from the project root."),
     .of = &ll__string_shape},
    {0},
};

const ll_method ll__listing_methods[] = {
    {"world.spawned", "Lists a page of the entities that were made at run time.", SPAWNED_PARAMS,
     LL_OBJECT_OF(SPAWNED_RESULT), world_spawned},
    {"project.list", "Lists a folder of the project, without its hidden entries.",
     LL_MEMBERS({LL_OPTIONAL("folder", STRING, "From the project root; that, if absent.")}),
     LL_OBJECT_OF(LIST_RESULT), project_list},
    {0},
};
