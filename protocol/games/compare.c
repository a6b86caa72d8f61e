#include "protocol/games/compare.h"

#include "world/base/pointer.h"
#include "world/schema/value.h"

typedef struct walk {
    const ll_schema *schema;
    ll_json_leaf_fn *visit;
    void *context;
    ll_text path;
} walk;

static void compare(walk *work, const ll_field *field, const cJSON *before, const cJSON *after);

/* A NULL `parent` stands for an entity's components. */
static const ll_field *member_field(const walk *work, const ll_field *parent, const char *name) {
    return parent ? ll_field_find(parent, name) : &ll_schema_find(work->schema, name)->value;
}

static void compare_members(walk *work, const ll_field *parent, const cJSON *before,
                            const cJSON *after) {
    size_t mark = work->path.size;
    for (const cJSON *old = before->child; old; old = old->next) {
        if (ll_json_member(after, old->string)) continue;
        ll_pointer_add_key(&work->path, old->string);
        work->visit(work->context, work->path.data, NULL);
        ll_text_truncate(&work->path, mark);
    }
    for (const cJSON *now = after->child; now; now = now->next) {
        ll_pointer_add_key(&work->path, now->string);
        compare(work, member_field(work, parent, now->string), ll_json_member(before, now->string),
                now);
        ll_text_truncate(&work->path, mark);
    }
}

static void compare_items(walk *work, const ll_field *item, const cJSON *old, const cJSON *now) {
    size_t mark = work->path.size;
    for (size_t index = 0; now; index++, old = old->next, now = now->next) {
        ll_pointer_add_index(&work->path, index);
        compare(work, item, old, now);
        ll_text_truncate(&work->path, mark);
    }
}

static bool of_one_length(const cJSON *a, const cJSON *b) {
    return cJSON_IsArray(a) && cJSON_IsArray(b) && cJSON_GetArraySize(a) == cJSON_GetArraySize(b);
}

static void compare(walk *work, const ll_field *field, const cJSON *before, const cJSON *after) {
    if (ll_json_equal(before, after)) return;
    if (field->kind == LL_STRUCT && cJSON_IsObject(before))
        compare_members(work, field, before, after);
    else if (field->item && of_one_length(before, after))
        compare_items(work, field->item, before->child, after->child);
    else
        work->visit(work->context, work->path.data, after);
}

void ll__entities_compare(const ll_schema *schema, const cJSON *before, const cJSON *after,
                          ll_json_leaf_fn *visit, void *context) {
    const cJSON *name = ll_json_member(after, "name");
    if (!ll_json_equal(ll_json_member(before, "name"), name)) visit(context, "/name", name);
    walk work = {schema, visit, context, {0}};
    ll_text_add(&work.path, "/components");
    compare_members(&work, NULL, ll_json_member(before, "components"),
                    ll_json_member(after, "components"));
    ll_text_free(&work.path);
}
