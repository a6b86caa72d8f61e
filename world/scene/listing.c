#include "world/scene/listing.h"

#include <string.h>

#include "world/scene/object_json.h"

uint32_t ll_listing_count(const ll_scene *scene) {
    return scene->documents.count;
}

ll_listing ll_listing_of(const ll_scene *scene, const ll_document *document) {
    bool unwritten = document->started_as.size > 0 && document->saved_edits == 0;
    bool stands = unwritten && !ll__document_vacant(scene, document);
    return (ll_listing){ll__is_main(document) ? "" : document->name.text, unwritten,
                        stands ? document->started_as.data : NULL, document->first,
                        document->types.data};
}

ll_listing ll_listing_at(const ll_scene *scene, uint32_t index) {
    return ll_listing_of(scene, scene->documents.items[index]);
}

const ll_object *ll_listing_next(const ll_object *entry) {
    return entry->record.next;
}

const char *ll_listing_id(const ll_scene *scene, const ll_object *entry,
                          char id[LL_GUID_BYTES_MAX]) {
    const char *colon = strrchr(ll_guid_spell(scene->pool, entry->guid, id), ':');
    return colon ? colon + 1 : id;
}

const char *ll_listing_moved(const ll_scene *scene, const char *text, const char *folder,
                             ll_text *scratch) {
    const ll_document *document = scene->documents.items[0];
    if (!text || strcmp(document->folder.text, folder) == 0) return text;
    ll__rewriter mover = {scene, .from_folder = document->folder.text, .to_folder = folder};
    cJSON *record = ll_json_parse_exact(text);
    if (ll__rewrite_object(&mover, record)) {
        ll_text_truncate(scratch, 0);
        ll__format_record(document, record, scratch);
        text = scratch->data;
    }
    cJSON_Delete(record);
    return text;
}
