#include "tests/unit/support/probes.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "world/base/guid.h"
#include "world/base/text.h"
#include "world/base/vec.h"

/* --- Notes --- */

typedef struct note {
    const char *label;
    ll_guid object;
    char text[128];
} note;

/* A converter has no state to be given. */
static struct {
    bool listening;
    LL_VEC(note) notes;
    ll_text text;
} heard;

void probes_note(ll_convert *context, const char *label) {
    if (heard.listening)
        ll_vec_push(&heard.notes, (note){.label = label, .object = ll_convert_self(context)});
}

void probes_listen(bool listening) {
    if (listening) probes_forget();
    heard.listening = listening;
}

void probes_forget(void) {
    ll_vec_free(&heard.notes);
    ll_text_free(&heard.text);
}

static int compare_notes(const void *first, const void *second) {
    return strcmp(((const note *)first)->text, ((const note *)second)->text);
}

const char *probes_ran(const ll_pool *pool) {
    LL_VEC_EACH (note, each, &heard.notes) {
        char id[LL_GUID_BYTES_MAX];
        (void)snprintf(each->text, sizeof each->text, "%s@%.90s", each->label,
                       ll_guid_spell(pool, each->object, id));
    }
    if (heard.notes.count > 0)
        qsort(heard.notes.items, heard.notes.count, sizeof(note), compare_notes);
    ll_text_free(&heard.text);
    LL_VEC_EACH (const note, each, &heard.notes)
        ll_text_printf(&heard.text, "%s%s", heard.text.size ? " " : "", each->text);
    return ll_text_string(&heard.text);
}

const char *probes_order(void) {
    ll_text_free(&heard.text);
    LL_VEC_EACH (const note, each, &heard.notes)
        ll_text_printf(&heard.text, "%s%s", heard.text.size ? " " : "", each->label);
    return ll_text_string(&heard.text);
}

/* --- Probe and Survey --- */

enum { HEALTH, HAS, PARENT, CHILDREN, NAME, ACTIVE, MATRIX, EXISTS, CONTENT, OUTPUT, ENTITIES };
static const char *const READS[] = {"health", "has",    "parent",  "children", "name",     "active",
                                    "matrix", "exists", "content", "output",   "entities", NULL};

typedef struct probe {
    int32_t reads;
    ll_guid target;
    const ll_string *key, *asset;
} probe;

typedef struct seen {
    const ll_string *text;
} seen;

void probes_report(ll_convert *context, const char *format, ...) {
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    seen value = {ll_convert_blob(context, text, strlen(text))};
    ll_convert_add(context, ll_convert_self(context), "Seen", &value);
}

/* Health, Mark and Translation all open with a float. */
static void add_number(ll_text *text, const float *number) {
    if (number)
        ll_text_printf(text, "%g", (double)*number);
    else
        ll_text_add(text, "none");
}

static void add_name(ll_text *text, ll_convert *context, ll_guid object) {
    const char *name = ll_convert_name(context, object);
    ll_text_printf(text, "%s%s", text->size ? " " : "", name ? name : "none");
}

static void look(ll_convert *context, const probe *asked, ll_text *text) {
    ll_guid target = ll_guid_is_null(asked->target) ? ll_convert_self(context) : asked->target;
    const char *key = ll_string_text(asked->key);
    const ll_guid *guids = NULL;
    switch (asked->reads) {
    case HEALTH: add_number(text, ll_convert_read(context, target, "Health")); break;
    case HAS: ll_text_add(text, ll_convert_read(context, target, key) ? "yes" : "no"); break;
    case PARENT: add_name(text, context, ll_convert_parent(context, target)); break;
    case NAME: add_name(text, context, target); break;
    case ACTIVE: ll_text_add(text, ll_convert_active(context, target) ? "yes" : "no"); break;
    case OUTPUT: add_number(text, ll_convert_output(context, target, key)); break;
    case ENTITIES: ll_text_printf(text, "%u", ll_convert_entities(context, target, &guids)); break;
    case EXISTS:
        ll_text_add(text, ll_convert_asset_exists(context, asked->asset) ? "yes" : "no");
        break;
    case CONTENT: ll_text_add(text, ll_string_text(ll_convert_asset(context, asked->asset))); break;
    case CHILDREN:
        for (uint32_t i = 0, count = ll_convert_children(context, target, &guids); i < count; i++)
            add_name(text, context, guids[i]);
        break;
    default: ll_text_printf(text, "x=%g", (double)ll_convert_world_matrix(context, target).m[12]);
    }
}

static bool report_look(ll_convert *context, const char *label, const probe *asked) {
    ll_text text = {0};
    probes_note(context, label);
    look(context, asked, &text);
    probes_report(context, "%s", ll_text_string(&text));
    ll_text_free(&text);
    return true;
}

static bool convert_probe(ll_convert *context, const void *value) {
    return report_look(context, "Probe", value);
}

static bool convert_survey(ll_convert *context, const void *value) {
    return report_look(context, "Survey", value);
}

/* --- Maker and Fragile --- */

typedef struct maker {
    ll_list keys;
    bool group;
} maker;

static bool convert_maker(ll_convert *context, const void *value) {
    const maker *asked = value;
    const ll_string *const *keys = asked->keys.items;
    probes_note(context, "Maker");
    for (uint32_t i = 0; i < asked->keys.count; i++)
        ll_convert_add(context, ll_convert_entity(context, ll_string_text(keys[i])), "Mark",
                       &(probe_mark){(float)i});
    if (asked->group) ll_convert_declare_group(context);
    return true;
}

typedef struct fragile {
    float value;
    ll_guid needs;
} fragile;

static bool convert_fragile(ll_convert *context, const void *value) {
    const fragile *asked = value;
    probe_mark mark = {asked->value};
    probes_note(context, "Fragile");
    ll_convert_add(context, ll_convert_self(context), "Mark", &mark);
    ll_convert_add(context, ll_convert_entity(context, "part"), "Mark", &mark);
    if (asked->value < 0) return ll_convert_fail(context, "%g is negative", (double)asked->value);
    if (!ll_guid_is_null(asked->needs) && !ll_convert_read(context, asked->needs, "Health"))
        return ll_convert_fail(context, "what it needs has no Health");
    return true;
}

/* --- The module --- */

static const ll_field_desc probe_fields[] = {{LL_FIELD(probe, reads, LL_ENUM), .values = READS},
                                             {LL_FIELD(probe, target, LL_ENTITY)},
                                             {LL_FIELD(probe, key, LL_STRING)},
                                             {LL_FIELD(probe, asset, LL_ASSET)},
                                             {0}};
static const ll_field_desc seen_fields[] = {{LL_FIELD(seen, text, LL_STRING)}, {0}};
static const ll_field_desc mark_fields[] = {{LL_FIELD(probe_mark, value, LL_F32)}, {0}};
static const ll_field_desc key_field = {.kind = LL_STRING};
static const ll_field_desc maker_fields[] = {
    {LL_FIELD(maker, keys, LL_LIST), .of = &key_field}, {LL_FIELD(maker, group, LL_BOOL)}, {0}};
static const ll_field_desc fragile_fields[] = {
    {LL_FIELD(fragile, value, LL_F32)}, {LL_FIELD(fragile, needs, LL_ENTITY)}, {0}};

void probes_add_tag(ll_module *module, const ll_converter_desc *converter) {
    ll_module_add_type(module,
                       &(ll_type_desc){.name = converter->type, .flags = LL_TYPE_AUTHORING_ONLY});
    ll_module_add_converter(module, converter);
}

void probes_module(ll_module *module) {
    static const ll_type_desc types[] = {
        {"Probe", sizeof(probe), probe_fields, .flags = LL_TYPE_AUTHORING_ONLY},
        {"Survey", sizeof(probe), probe_fields, .flags = LL_TYPE_AUTHORING_ONLY},
        {"Maker", sizeof(maker), maker_fields, .flags = LL_TYPE_AUTHORING_ONLY},
        {"Fragile", sizeof(fragile), fragile_fields, .flags = LL_TYPE_AUTHORING_ONLY},
        {"Seen", sizeof(seen), seen_fields, .flags = LL_TYPE_RUNTIME_ONLY},
        {"Mark", sizeof(probe_mark), mark_fields, .flags = LL_TYPE_RUNTIME_ONLY},
    };
    static const ll_converter_desc converters[] = {
        {.type = "Probe", .convert = convert_probe},
        {.type = "Survey", .convert = convert_survey, .phase = LL_PHASE_AFTER},
        {.type = "Maker", .convert = convert_maker},
        {.type = "Fragile", .convert = convert_fragile},
    };
    for (size_t i = 0; i < LL_COUNT(types); i++)
        ll_module_add_type(module, &types[i]);
    for (size_t i = 0; i < LL_COUNT(converters); i++)
        ll_module_add_converter(module, &converters[i]);
}
