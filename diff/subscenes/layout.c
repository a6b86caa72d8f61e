#include "diff/subscenes/layout.h"

#include <math.h>
#include <stdlib.h>

#include "diff/subscenes/trim.h"
#include "world/base/error.h"
#include "world/base/hash.h"
#include "world/base/map.h"
#include "world/scene/subscenes.h"
#include "world/schema/value.h"

/* --- Bounds --- */

bool ll_extent_include(ll_extent *extent, const ll_extent *other) {
    ll_extent old = *extent;
    extent->min = (ll_vec3){fminf(old.min.x, other->min.x), fminf(old.min.y, other->min.y),
                            fminf(old.min.z, other->min.z)};
    extent->max = (ll_vec3){fmaxf(old.max.x, other->max.x), fmaxf(old.max.y, other->max.y),
                            fmaxf(old.max.z, other->max.z)};
    return extent->min.x < old.min.x || extent->min.y < old.min.y || extent->min.z < old.min.z ||
           extent->max.x > old.max.x || extent->max.y > old.max.y || extent->max.z > old.max.z;
}

static bool has_mesh(const ll_object *object) {
    const ll_authored *const *components;
    for (uint32_t i = ll_object_components(object, &components); i-- > 1;)
        if (strcmp(ll_string_text(components[i]->key), "MeshRenderer") == 0) return true;
    return false;
}

bool ll_object_extent(const ll_bake *bake, const ll_scene *scene, const ll_object *object,
                      ll_extent *extent) {
    static const ll_extent UNIT_CUBE = {{-0.5F, -0.5F, -0.5F}, {0.5F, 0.5F, 0.5F}};
    const ll_extent *own = ll_baked_extent(bake, ll_bake_find(bake, ll_object_guid(object)));
    if (!own && has_mesh(object)) own = &UNIT_CUBE;
    ll_mat4 matrix = ll_object_world_matrix(object);
    *extent = ll_extent_placed(own ? *own : (ll_extent){0}, &matrix);
    return own || ll_scene_child_count(scene, object) == 0;
}

/* --- Gathering --- */

typedef struct tally {
    ll_outline outline;
    bool measured; /* Its bounds come from more than an object that only groups. */
} tally;

typedef struct gathering {
    ll_section_layout *layout;
    const ll_type *tag, *section, *parent, *matrix;
    ll_baked_parts listed;
    ll_map kinds, tallies;
} gathering;

static ll_outline *widen(gathering *work, uint32_t number, const ll_extent *extent, bool measured) {
    ll_map_entry *entry = ll_map_insert(&work->tallies, (uint64_t)number + 1);
    bool first = !entry->pointer;
    if (first) entry->pointer = ll_alloc(sizeof(tally));
    tally *section = entry->pointer;
    section->outline.number = number;
    if (first || (measured && !section->measured))
        section->outline.bounds = *extent;
    else if (measured || !section->measured)
        ll_extent_include(&section->outline.bounds, extent);
    section->measured |= measured;
    return &section->outline;
}

static void add_part(ll_section_layout *layout, ll_section_row *row, ll_baked_part part) {
    ll_vec_push(&layout->parts, part);
    ll_baked_part *parts = layout->parts.items + row->first;
    uint32_t at = row->count++;
    for (; at > 0 && parts[at - 1].type->name_hash > part.type->name_hash; at--)
        parts[at] = parts[at - 1];
    parts[at] = part;
}

static uint32_t kind_of(gathering *work, const ll_section_row *row) {
    uint64_t hash = 0;
    for (uint32_t i = 0; i < row->count; i++) {
        const ll_baked_part *part = &work->layout->parts.items[row->first + i];
        hash = ll_hash_mix(hash, part->type->name_hash);
        if (part->type->flags & LL_TYPE_SHARED)
            hash = ll_value_hash(&part->type->value, part->value, hash);
    }
    ll_map_entry *entry = ll_map_insert(&work->kinds, hash | 1);
    if (!entry->number) entry->number = work->kinds.count;
    return (uint32_t)entry->number;
}

/* `depth` is what the entity has if it has a parent. */
static void add_entity(gathering *work, ll_section_row row, const ll_baked_part *opening,
                       uint32_t depth) {
    ll_section_layout *layout = work->layout;
    const ll_baked_part *end = work->listed.items + work->listed.count;
    bool placed = false;
    row.first = layout->parts.count;
    for (const ll_baked_part *part = opening + 1; part < end && part->type; part++) {
        if (part->type == work->parent) row.depth = depth;
        placed |= part->type == work->matrix;
        if (part->type != work->tag && part->type != work->section) add_part(layout, &row, *part);
    }
    if (layout->copy && placed && row.depth == 0)
        add_part(layout, &row, (ll_baked_part){.type = work->parent, .value = &layout->holder});
    row.kind = kind_of(work, &row);
    ll_vec_push(&layout->rows, row);
}

static void add_object(void *context, const ll_baked *baked) {
    gathering *work = context;
    const ll_section_layout *layout = work->layout;
    const ll_object *object =
        ll_guid_is_null(layout->holder) ? NULL : ll_scene_find(layout->scene, ll_baked_guid(baked));
    ll_extent extent = {0};
    bool measured = object && ll_object_extent(layout->bake, layout->scene, object, &extent);
    uint32_t depth = 0;
    for (; object; object = ll_object_parent(object))
        depth++;
    ll_baked_list(layout->bake, baked, &work->listed);
    bool needed =
        layout->open || ll_trim_merged_meshes(layout->bake, layout->scene, baked, &work->listed);
    LL_VEC_EACH (const ll_baked_part, part, &work->listed) {
        if (part->type) continue;
        ll_section_row row = {part->entity, ll_baked_name(baked),
                              .section = ll_baked_home(layout->bake, baked, part->entity).number};
        /* What is left out has its part in the bounds, so that opening does not change them. */
        ll_outline *outline = widen(work, row.section, &extent, measured);
        if (!needed) continue;
        outline->entities++;
        add_entity(work, row, part, depth + !ll_guid_equal(part->entity, ll_baked_guid(baked)));
    }
}

static int compare(uint32_t a, uint32_t b) {
    return (a > b) - (a < b);
}

static int compare_rows(const void *first, const void *second) {
    const ll_section_row *a = first, *b = second;
    if (a->section != b->section) return compare(a->section, b->section);
    if (a->depth != b->depth) return compare(a->depth, b->depth);
    if (a->kind != b->kind) return compare(a->kind, b->kind);
    return compare(a->first, b->first);
}

static int compare_outlines(const void *a, const void *b) {
    return compare(((const ll_outline *)a)->number, ((const ll_outline *)b)->number);
}

/* Section 0 is there even if it is empty, and its bounds hold the others'. */
static void list_sections(gathering *work) {
    ll_outlines *sections = &work->layout->sections;
    const tally *base = ll_map_get(&work->tallies, 1);
    bool measured = base && base->measured;
    if (!base) ll_vec_push(sections, (ll_outline){0});
    LL_MAP_EACH (entry, &work->tallies) {
        ll_vec_push(sections, ((const tally *)entry->pointer)->outline);
        ll_free(entry->pointer);
    }
    qsort(sections->items, sections->count, sizeof(ll_outline), compare_outlines);
    if (!measured && sections->count > 1) sections->items[0].bounds = sections->items[1].bounds;
    for (uint32_t i = 1; i < sections->count; i++)
        ll_extent_include(&sections->items[0].bounds, &sections->items[i].bounds);
}

void ll_section_layout_make(ll_section_layout *layout) {
    const ll_schema *schema = ll_bake_schema(layout->bake);
    gathering work = {layout, ll_schema_find(schema, "SceneTag"),
                      ll_schema_find(schema, "SceneSection"), ll_schema_find(schema, "Parent"),
                      .matrix = ll_schema_find(schema, "LocalToWorld")};
    if (ll_guid_is_null(layout->holder)) ll_bake_each_in_order(layout->bake, add_object, &work);
    for (const ll_object *each = ll_subscene_first_root(layout->scene, layout->holder); each;
         each = ll_object_walk(each, NULL)) {
        const ll_baked *baked = ll_bake_find(layout->bake, ll_object_guid(each));
        if (baked) add_object(&work, baked);
    }
    if (layout->rows.count)
        qsort(layout->rows.items, layout->rows.count, sizeof(ll_section_row), compare_rows);
    list_sections(&work);
    ll_vec_free(&work.listed);
    ll_map_free(&work.kinds);
    ll_map_free(&work.tallies);
}

void ll_section_layout_free(ll_section_layout *layout) {
    ll_vec_free(&layout->sections);
    ll_vec_free(&layout->rows);
    ll_vec_free(&layout->parts);
}

/* --- References between sections --- */

typedef struct crossing {
    const ll_bake *bake;
    ll_home from, to;
    ll_guid target; /* The first that is elsewhere. */
} crossing;

static void find_crossing(void *context, const ll_field *field, void *part) {
    (void)field;
    crossing *search = context;
    ll_guid target = *(const ll_guid *)part;
    if (!ll_guid_is_null(search->target)) return;
    search->to = ll_baked_home(search->bake, ll_bake_owner(search->bake, target), target);
    if (search->to.subscene == search->from.subscene && search->to.number != 0 &&
        search->to.number != search->from.number)
        search->target = target;
}

static void warn(const ll_scene *scene, const ll_baked *baked, const char *type,
                 const crossing *found, ll_diagnostics *problems) {
    const ll_pool *pool = ll_schema_pool(ll_bake_schema(found->bake));
    bool is_parent = strcmp(type, "Parent") == 0;
    char id[LL_GUID_BYTES_MAX];
    ll_error warning;
    ll_fail(&warning, LL_ERROR_INVALID,
            "%s leads from section %u to \"%s\" in section %u, and is null while that is unloaded",
            is_parent ? "the parent" : type, found->from.number,
            ll_guid_spell(pool, found->target, id), found->to.number);
    ll_error_in_key(&warning, is_parent ? "parent" : type);
    if (!is_parent) ll_error_in_key(&warning, "components");
    if (problems->list.count < LL_DIAGNOSTICS_MAX)
        ll_scene_locate(scene, ll_scene_find(scene, ll_baked_guid(baked)), &warning);
    ll_diagnostics_add(problems, LL_WARNING, ll_guid_spell(pool, ll_baked_guid(baked), id),
                       &warning);
}

/* Only what the author wrote: a converter that refers across sections is taken to mean it. */
void ll_warn_of_crossings(const ll_bake *bake, const ll_scene *scene, const ll_baked *baked,
                          ll_diagnostics *problems) {
    if (!baked || !ll_baked_home(bake, baked, ll_baked_guid(baked)).subscene) return;
    ll_baked_parts parts = {0};
    ll_baked_list(bake, baked, &parts);
    LL_VEC_EACH (const ll_baked_part, part, &parts) {
        const ll_type *type = part->type;
        if (!type || !type->value.refers || type->id == LL_TYPE_GROUP ||
            !ll_guid_equal(part->entity, ll_baked_guid(baked)) ||
            !(part->repeatable || strcmp(type->name, "Parent") == 0))
            continue;
        crossing search = {bake, .from = ll_baked_home(bake, baked, part->entity)};
        ll_value_visit(&type->value, (void *)part->value, LL_KIND_BIT(LL_ENTITY), find_crossing,
                       &search);
        if (!ll_guid_is_null(search.target)) warn(scene, baked, type->name, &search, problems);
    }
    ll_vec_free(&parts);
}
