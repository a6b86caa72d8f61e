/* The house style for an edited record: its keys on one line, then a line for each component and
 * for each member's overrides, so that a change to one shows as one line in a diff. */
#include <string.h>

#include "world/base/json_write.h"
#include "world/scene/model.h"

static void write_key(const char *key, ll_text *out) {
    ll_write_string(out, key);
    ll_text_add(out, ": ");
}

static void new_line(const ll_document *document, bool nested, ll_text *out) {
    const char *indent = ll_text_string(&document->indent);
    ll_text_add(out, document->newline);
    ll_text_add(out, indent);
    if (nested) ll_text_add(out, indent[0] == '\t' ? "\t" : "  ");
}

static void write_block(const ll_document *document, const cJSON *block, ll_text *out) {
    ll_text_char(out, '{');
    for (const cJSON *member = block->child; member; member = member->next) {
        new_line(document, true, out);
        write_key(member->string, out);
        ll_write_json_spaced(out, member);
        if (member->next) ll_text_char(out, ',');
    }
    new_line(document, false, out);
    ll_text_char(out, '}');
}

static bool is_block(const cJSON *member) {
    return cJSON_IsObject(member) && member->child &&
           (strcmp(member->string, "components") == 0 || strcmp(member->string, "overrides") == 0);
}

void ll__format_record(const ll_document *document, const cJSON *record, ll_text *out) {
    if (!document->newline[0]) {
        ll_write_json(out, record);
        return;
    }
    ll_text_char(out, '{');
    /* Blocks go last, so that a key added later does not trail behind them. */
    for (int blocks = 0; blocks < 2; blocks++) {
        for (const cJSON *member = record->child; member; member = member->next) {
            if (is_block(member) != blocks) continue;
            if (out->data[out->size - 1] != '{') ll_text_add(out, ", ");
            write_key(member->string, out);
            if (blocks)
                write_block(document, member, out);
            else
                ll_write_json_spaced(out, member);
        }
    }
    ll_text_char(out, '}');
}

static bool has_other_line_end(const char *text, const char *newline) {
    for (const char *at = strchr(text, '\n'); at; at = strchr(at + 1, '\n'))
        if ((at > text && at[-1] == '\r') != (newline[0] == '\r')) return true;
    return false;
}

static bool has_one_line_end(ll_document *document) {
    if (document->line_ends == LL__ENDS_UNKNOWN)
        document->line_ends =
            has_other_line_end(ll_text_string(&document->source), document->newline)
                ? LL__ENDS_MIXED
                : LL__ENDS_ALIKE;
    return document->line_ends == LL__ENDS_ALIKE;
}

void ll__format_line_ends(ll_document *document, const char *text, ll_text *out) {
    bool converts = document->newline[0] && has_other_line_end(text, document->newline) &&
                    has_one_line_end(document);
    for (const char *end; converts && (end = strchr(text, '\n')); text = end + 1) {
        ll_text_append(out, text, (size_t)(end - text) - (end > text && end[-1] == '\r'));
        ll_text_add(out, document->newline);
    }
    ll_text_add(out, text);
}
