#include "world/ecs/snapshot_words.h"

#include <string.h>

#include "livelink/math.h"
#include "world/base/hash.h"

enum { FORMAT_AT = 4, CHECKSUM_AT = 8, SIZE_AT = 16, HEAD_BYTES = 24, MASK_WORDS = 8 };

static const char MAGIC[FORMAT_AT] = {'L', 'L', 'W', 'S'};

static void store_word(unsigned char *to, uint32_t word) {
    to[0] = (unsigned char)word;
    to[1] = (unsigned char)(word >> 8);
    to[2] = (unsigned char)(word >> 16);
    to[3] = (unsigned char)(word >> 24);
}

static void store_wide(unsigned char *to, uint64_t number) {
    store_word(to, (uint32_t)number);
    store_word(to + 4, (uint32_t)(number >> 32));
}

static uint32_t load_word(const unsigned char *from) {
    return from[0] | (uint32_t)from[1] << 8 | (uint32_t)from[2] << 16 | (uint32_t)from[3] << 24;
}

static uint64_t load_wide(const unsigned char *from) {
    return load_word(from) | (uint64_t)load_word(from + 4) << 32;
}

static bool is_wide(ll_kind kind) {
    return kind == LL_I64 || kind == LL_U64 || kind == LL_F64 || kind == LL_ENTITY ||
           kind == LL_PREFAB;
}

uint64_t ll__field_signature(const ll_field *field) {
    uint64_t hash = field->kind;
    if (field->kind == LL_LIST) return ll_hash_mix(hash, ll__field_signature(field->item));
    for (uint32_t i = 0; field->kind == LL_STRUCT && i < field->count; i++)
        hash = ll_hash_mix(ll_hash_mix(hash, ll_hash_text(field->fields[i].name)),
                           ll__field_signature(&field->fields[i]));
    return hash;
}

/* --- Writing --- */

ll__word_writer ll__words_begin(ll_text *out) {
    ll__word_writer writer = {.out = out, .start = out->size};
    memcpy(ll_text_extend(out, HEAD_BYTES), MAGIC, sizeof MAGIC);
    return writer;
}

void ll__put_word(ll__word_writer *writer, uint32_t word) {
    ll_vec_push(&writer->words, word);
}

void ll__put_wide(ll__word_writer *writer, uint64_t number) {
    ll__put_word(writer, (uint32_t)number);
    ll__put_word(writer, (uint32_t)(number >> 32));
}

void ll__put_blob(ll__word_writer *writer, const ll_blob *blob) {
    ll_map_entry *entry = blob ? ll_map_insert(&writer->string_numbers, (uintptr_t)blob) : NULL;
    if (entry && !entry->number) {
        ll_vec_push(&writer->strings, ll_blob_retain(blob));
        entry->number = writer->strings.count;
    }
    ll__put_word(writer, entry ? (uint32_t)entry->number : 0);
}

void ll__put_value(ll__word_writer *writer, const ll_field *field, const void *value) {
    if (field->kind == LL_STRUCT) {
        for (uint32_t i = 0; i < field->count; i++)
            ll__put_value(writer, &field->fields[i], (const char *)value + field->fields[i].offset);
    } else if (field->kind == LL_LIST) {
        const ll_list *list = value;
        ll__put_word(writer, list->count);
        for (size_t i = 0; i < list->count; i++)
            ll__put_value(writer, field->item, (const char *)list->items + i * field->item->size);
    } else if (field->owns) {
        ll__put_blob(writer, *(const ll_blob *const *)value);
    } else if (field->kind == LL_BOOL) {
        ll__put_word(writer, *(const bool *)value);
    } else if (field->kind == LL_I16) {
        ll__put_word(writer, *(const uint16_t *)value);
    } else if (is_wide(field->kind)) {
        for (uint64_t number, at = 0; at < field->size; at += sizeof number) {
            memcpy(&number, (const char *)value + at, sizeof number);
            ll__put_wide(writer, number);
        }
    } else {
        uint32_t count = field->size / sizeof(uint32_t);
        ll_vec_reserve(&writer->words, writer->words.count + count);
        memcpy(writer->words.items + writer->words.count, value, field->size);
        writer->words.count += count;
    }
}

void ll__end_record(ll__word_writer *writer) {
    uint32_t count = writer->words.count;
    ll_vec_reserve(&writer->previous, count);
    uint32_t *previous = writer->previous.items;
    for (uint32_t i = writer->previous.count; i < count; i++)
        previous[i] = 0;
    writer->previous.count = count;

    unsigned char *to = (unsigned char *)ll_text_extend(writer->out, 4 + (size_t)count * 5);
    store_word(to, count);
    to += 4;
    for (uint32_t first = 0; first < count; first += MASK_WORDS) {
        unsigned char *mask = to++;
        *mask = 0;
        for (uint32_t i = first; i < first + MASK_WORDS && i < count; i++) {
            if (previous[i] == writer->words.items[i]) continue;
            previous[i] = writer->words.items[i];
            *mask |= 1U << (i - first);
            store_word(to, previous[i]);
            to += 4;
        }
    }
    ll_text_truncate(writer->out, (size_t)((char *)to - writer->out->data));
    writer->words.count = 0;
}

void ll__words_end(ll__word_writer *writer) {
    ll_text *out = writer->out;
    size_t record_bytes = out->size - writer->start - HEAD_BYTES;
    LL_VEC_EACH (const ll_blob *, string, &writer->strings) {
        store_word((unsigned char *)ll_text_extend(out, 4), (uint32_t)ll_blob_size(*string));
        ll_text_append(out, ll_blob_data(*string), ll_blob_size(*string));
        ll_blob_release(*string);
    }
    unsigned char *head = (unsigned char *)out->data + writer->start;
    store_word(head + FORMAT_AT, LL_SNAPSHOT_FORMAT);
    store_wide(head + SIZE_AT, record_bytes);
    store_wide(head + CHECKSUM_AT,
               ll_hash_bytes(head + SIZE_AT, out->size - writer->start - SIZE_AT));
    ll_vec_free(&writer->words);
    ll_vec_free(&writer->previous);
    ll_vec_free(&writer->strings);
    ll_map_free(&writer->string_numbers);
}

/* --- Reading --- */

bool ll__words_expect(ll__word_reader *reader, bool holds, const char *fault) {
    if (!holds && !reader->fault) reader->fault = fault;
    return !reader->fault;
}

static void read_strings(ll__word_reader *reader, ll_pool *pool, const unsigned char *end) {
    for (const unsigned char *at = reader->end; at < end;) {
        size_t left = (size_t)(end - at);
        if (!ll__words_expect(reader, left >= 4 && load_word(at) <= left - 4, "a string is cut"))
            return;
        ll_vec_push(&reader->strings, ll_blob_make(pool, at + 4, load_word(at)));
        at += 4 + (size_t)load_word(at);
    }
}

bool ll__words_open(ll__word_reader *reader, ll_pool *pool, ll_span bytes, ll_error *error) {
    const unsigned char *head = (const unsigned char *)bytes.data;
    if (bytes.size < HEAD_BYTES || memcmp(head, MAGIC, sizeof MAGIC) != 0)
        return ll_fail(error, LL_ERROR_SYNTAX, "this is not a snapshot of a world");
    if (load_word(head + FORMAT_AT) != LL_SNAPSHOT_FORMAT)
        return ll_fail(error, LL_ERROR_SYNTAX,
                       "the snapshot has format %u, and this livelink reads up to %d",
                       load_word(head + FORMAT_AT), LL_SNAPSHOT_FORMAT);
    if (load_wide(head + CHECKSUM_AT) != ll_hash_bytes(head + SIZE_AT, bytes.size - SIZE_AT) ||
        load_wide(head + SIZE_AT) > bytes.size - HEAD_BYTES)
        return ll_fail(error, LL_ERROR_SYNTAX, "the snapshot is damaged: its checksum is wrong");
    *reader = (ll__word_reader){.at = head + HEAD_BYTES};
    reader->end = reader->at + load_wide(head + SIZE_AT);
    read_strings(reader, pool, head + bytes.size);
    return true;
}

void ll__words_close(ll__word_reader *reader) {
    LL_VEC_EACH (const ll_blob *, string, &reader->strings)
        ll_blob_release(*string);
    ll_vec_free(&reader->strings);
    ll_vec_free(&reader->words);
}

static bool has_bytes(ll__word_reader *reader, size_t size) {
    return ll__words_expect(reader, (size_t)(reader->end - reader->at) >= size, "a record is cut");
}

bool ll__next_record(ll__word_reader *reader) {
    ll__words_expect(reader, reader->taken == reader->words.count, "a record is too long");
    if (!has_bytes(reader, 4)) return false;
    uint32_t count = load_word(reader->at);
    reader->at += 4;
    if (!has_bytes(reader, count / MASK_WORDS)) return false;
    ll_vec_reserve(&reader->words, count);
    for (uint32_t i = reader->words.count; i < count; i++)
        reader->words.items[i] = 0;
    reader->words.count = count;
    reader->taken = 0;
    for (uint32_t first = 0; first < count && has_bytes(reader, 1); first += MASK_WORDS) {
        unsigned mask = *reader->at++;
        for (uint32_t i = first; mask && i < count; i++, mask >>= 1) {
            if (!(mask & 1) || !has_bytes(reader, 4)) continue;
            reader->words.items[i] = load_word(reader->at);
            reader->at += 4;
        }
    }
    return !reader->fault;
}

uint32_t ll__take_word(ll__word_reader *reader) {
    if (!ll__words_expect(reader, reader->taken < reader->words.count, "a record is too short"))
        return 0;
    return reader->words.items[reader->taken++];
}

uint64_t ll__take_wide(ll__word_reader *reader) {
    uint64_t low = ll__take_word(reader);
    return low | (uint64_t)ll__take_word(reader) << 32;
}

const ll_blob *ll__take_blob(ll__word_reader *reader) {
    uint32_t number = ll__take_word(reader);
    bool known = ll__words_expect(reader, number <= reader->strings.count, "a string is missing");
    return known && number ? reader->strings.items[number - 1] : NULL;
}

static void take_list(ll__word_reader *reader, const ll_field *item, ll_list *list) {
    uint32_t count = ll__take_word(reader);
    *list = (ll_list){0};
    if (!ll__words_expect(reader, count <= reader->words.count - reader->taken, "a list is cut"))
        return;
    while (list->count < count && !reader->fault)
        ll__take_value(reader, item, ll_list_push(list, item->size));
}

/* Code elsewhere trusts these: it indexes by them, or copies them into messages as they are. */
static bool is_possible(const ll_field *field, const void *value) {
    if (field->kind == LL_ENUM) return *(const uint32_t *)value < field->count;
    if (field->kind == LL_ROTATION) return ((const ll_rotation *)value)->count <= 4;
    if (field->kind != LL_JSON) return true;
    const ll_string *json = *(const ll_string *const *)value;
    ll_error ignored;
    return !json || ll_json_validate((ll_span){ll_string_text(json), ll_blob_size(json)}, &ignored);
}

void ll__take_value(ll__word_reader *reader, const ll_field *field, void *value) {
    if (field->kind == LL_STRUCT) {
        if (field->size) memset(value, 0, field->size);
        for (uint32_t i = 0; i < field->count; i++)
            ll__take_value(reader, &field->fields[i], (char *)value + field->fields[i].offset);
    } else if (field->kind == LL_LIST) {
        take_list(reader, field->item, value);
    } else if (field->owns) {
        *(const ll_blob **)value = ll_blob_retain(ll__take_blob(reader));
    } else if (field->kind == LL_BOOL) {
        *(bool *)value = ll__take_word(reader) != 0;
    } else if (field->kind == LL_I16) {
        *(uint16_t *)value = (uint16_t)ll__take_word(reader);
    } else if (is_wide(field->kind)) {
        for (uint64_t number, at = 0; at < field->size; at += sizeof number) {
            number = ll__take_wide(reader);
            memcpy((char *)value + at, &number, sizeof number);
        }
    } else {
        for (uint32_t word, at = 0; at < field->size; at += sizeof word) {
            word = ll__take_word(reader);
            memcpy((char *)value + at, &word, sizeof word);
        }
    }
    ll__words_expect(reader, is_possible(field, value), "a value is not of its field's type");
}
