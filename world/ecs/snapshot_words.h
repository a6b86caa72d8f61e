/* How a snapshot is spelled. Numbers are little-endian.
 *
 *   head      "LLWS", the format (4 bytes), a checksum of the rest (8), the records' size (8)
 *   records   each a count of 32-bit words, then for each eight words a byte that marks those that
 *             differ from the record before, and the marked words
 *   strings   each a size (4) and its bytes; records give their numbers, from 1
 *
 * Neighbouring rows are much alike, so this takes about a third of their plain size. */
#ifndef LL_ECS_SNAPSHOT_WORDS_H
#define LL_ECS_SNAPSHOT_WORDS_H

#include "world/base/map.h"
#include "world/base/vec.h"
#include "world/ecs/snapshot.h"

typedef struct ll__word_writer {
    ll_text *out;
    size_t start;
    LL_VEC(uint32_t) words, previous;
    LL_VEC(const ll_blob *) strings;
    ll_map string_numbers; /* By address. */
} ll__word_writer;

ll__word_writer ll__words_begin(ll_text *out);
void ll__put_word(ll__word_writer *writer, uint32_t word);
void ll__put_wide(ll__word_writer *writer, uint64_t number);
void ll__put_blob(ll__word_writer *writer, const ll_blob *blob);
void ll__put_value(ll__word_writer *writer, const ll_field *field, const void *value);
void ll__end_record(ll__word_writer *writer);
void ll__words_end(ll__word_writer *writer);

/* Reading never stops halfway: after a fault it gives zeros, and values that are safe to free. */
typedef struct ll__word_reader {
    const unsigned char *at, *end;
    LL_VEC(uint32_t) words;
    uint32_t taken;
    LL_VEC(const ll_blob *) strings;
    const char *fault; /* The first. */
} ll__word_reader;

/* Checks the head and the checksum. Close the reader only after success. */
bool ll__words_open(ll__word_reader *reader, ll_pool *pool, ll_span bytes, ll_error *error);
void ll__words_close(ll__word_reader *reader);
/* Notes `fault` unless `holds`. Returns whether all is well so far. */
bool ll__words_expect(ll__word_reader *reader, bool holds, const char *fault);
bool ll__next_record(ll__word_reader *reader);
uint32_t ll__take_word(ll__word_reader *reader);
uint64_t ll__take_wide(ll__word_reader *reader);
const ll_blob *ll__take_blob(ll__word_reader *reader); /* Lasts until the reader is closed. */
void ll__take_value(ll__word_reader *reader, const ll_field *field, void *value);

/* Differs for fields whose values are spelled differently. */
uint64_t ll__field_signature(const ll_field *field);

#endif
