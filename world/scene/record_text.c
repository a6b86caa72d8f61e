/* Whose memory a record's text is in. While it is the same as in the file, the record borrows it
 * from the document's source, so a level's bytes are held once. */
#include <string.h>

#include "world/scene/model.h"

void ll__record_set_text(ll__record *record, ll_span text) {
    char *copy = memcpy(ll_realloc(NULL, text.size + 1), text.data, text.size);
    copy[text.size] = '\0';
    ll__record_free_text(record);
    record->text = copy;
    record->size = (uint32_t)text.size;
}

void ll__record_free_text(ll__record *record) {
    if (!record->borrowed) ll_free(record->text);
    record->text = NULL;
    record->borrowed = false;
}

const char *ll_object_text(const ll_object *object) {
    ll__record *record = (ll__record *)&object->record;
    if (record->borrowed) ll__record_set_text(record, ll__record_span(object));
    return record->text;
}

ll_json_cursor ll__enter_objects(ll_span text) {
    for (ll_json_cursor cursor = ll_json_enter(ll_json_root(text)); ll_json_next(&cursor);)
        if (ll_json_key_is(&cursor, "objects")) return ll_json_enter(cursor.value);
    return ll_json_enter((ll_span){"[]", 2});
}

bool ll__record_says(const ll_object *object, ll_span text) {
    return text.size == object->record.size &&
           memcmp(text.data, object->record.text, text.size) == 0;
}

ll_object *ll__entry_object(const ll_scene *scene, const ll_document *document, ll_span text,
                            const ll_object *previous) {
    ll_object *likely = previous ? previous->record.next : document->first;
    if (likely && ll__record_says(likely, text)) return likely;

    ll_json_cursor cursor = ll_json_enter(text);
    while (ll_json_next(&cursor) && !ll_json_key_is(&cursor, "id")) {
    }
    cJSON *id = ll_json_parse_valid(cursor.value, LL_JSON_LONG_LITERALS);
    ll_guid guid;
    ll_error ignored;
    bool named = ll__guid_in(document, id->valuestring, &guid, &ignored);
    cJSON_Delete(id);
    return named ? ll__find(scene, guid) : NULL;
}

void ll__document_set_source(const ll_scene *scene, ll_document *document, ll_text source) {
    ll_text old = document->source;
    document->source = source;
    document->on_disk = true;
    ll_object *object = NULL;
    for (ll_json_cursor at = ll__enter_objects(ll__document_known(document)); ll_json_next(&at);) {
        object = ll__entry_object(scene, document, at.value, object);
        if (!object || !ll__record_says(object, at.value)) continue;
        ll__record_free_text(&object->record);
        object->record.text = (char *)at.value.data;
        object->record.borrowed = true;
    }
    for (object = document->first; object; object = object->record.next) {
        bool in_old = (uintptr_t)object->record.text - (uintptr_t)old.data < old.size;
        if (in_old) ll__record_set_text(&object->record, ll__record_span(object));
    }
    ll_text_free(&old);
}
