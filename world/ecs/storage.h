/* How the live world is stored; shared by the files of this folder and by no one else.
 *
 *   archetype   a set of types
 *   family      an archetype, with one value for each of its shared types, and one origin
 *   chunk       some rows of one family, a column for each type
 *   slot        where an entity's row is, by the entity's index
 *
 * Outside a structural change no chunk and no family is empty, and every shared value is in use.
 * Every order that a caller can see follows from the sequence of structural changes alone: never
 * from addresses, from a map's order, or from when anyone looked. */
#ifndef LL_ECS_STORAGE_H
#define LL_ECS_STORAGE_H

#include <sys/queue.h>

#include "world/base/arena.h"
#include "world/base/guid.h"
#include "world/base/vec.h"
#include "world/ecs/directory.h"
#include "world/ecs/events.h"
#include "world/ecs/input.h"
#include "world/ecs/retired.h"
#include "world/ecs/schedule.h"
#include "world/ecs/slab.h"
#include "world/ecs/table.h"
#include "world/ecs/vacancies.h"
#include "world/ecs/world.h"

typedef struct ll__chunk ll__chunk;

/* --- Archetypes --- */

/* One type of an archetype. */
typedef struct ll__member {
    const ll_type *type;
    uint32_t stride; /* Bytes in each row: 0 for a tag or a shared type. */
    uint32_t offset; /* Within a row image, which is one row's values side by side. */
    bool shared, holds_blobs;
} ll__member;

typedef struct ll__archetype {
    ll__table_node node;
    uint32_t count;
    ll_type_id *types;   /* In rising order. */
    ll__member *members; /* In the same order. */
    uint16_t *member_of; /* By type number, below `type_limit`: a member's index, or LL__ABSENT. */
    uint32_t type_limit;
    uint32_t image_bytes, rows_max;

    /* An archetype lasts as long as the world, but queries know it only once it has had a chunk
     * since the last clear. It is then world->listed.items[order]. */
    bool listed;
    uint32_t order, entity_count;
    LL_VEC(ll__chunk *) chunks;
    struct ll__slabs slabs; /* That have room. */
    ll_arena headers;
    ll__chunk *spare_header; /* Leads to the others through `in_family`. */
} ll__archetype;

enum { LL__ABSENT = UINT16_MAX };

static inline uint32_t ll__archetype_member(const ll__archetype *archetype, ll_type_id type) {
    return type < archetype->type_limit ? archetype->member_of[type] : LL__ABSENT;
}

static inline bool ll__archetype_has(const ll__archetype *archetype, ll_type_id type) {
    return ll__archetype_member(archetype, type) != LL__ABSENT;
}

ll__archetype *ll__archetype_get(ll_world *world, const ll_type_id *types, uint32_t count);
/* By its types as they are now. It may have no chunks. */
void ll__archetype_lay_out(const ll_schema *schema, ll__archetype *archetype);
void ll__archetype_add_chunk(ll_world *world, ll__archetype *archetype, ll__chunk *chunk);
void ll__archetype_list(ll_world *world, ll__archetype *archetype); /* Unless it is listed. */
void ll__archetype_remove_chunk(ll__archetype *archetype, const ll__chunk *chunk);
void ll__archetypes_unlist(ll_world *world);
void ll__archetypes_free(ll_world *world);

/* --- Shared values --- */

typedef struct ll__shared {
    ll__table_node node;
    const ll_type *type;
    uint32_t families; /* That use it. */
    _Alignas(8) unsigned char value[];
} ll__shared;

/* The one stored copy of `value`, made if need be. A family must then take it up. */
ll__shared *ll__shared_get(ll_world *world, const ll_type *type, const void *value);
void ll__shared_release(ll_world *world, ll__shared *shared);

/* --- Families --- */

LIST_HEAD(ll__chunk_list, ll__chunk);

typedef struct ll__family {
    ll__table_node node;
    ll__archetype *archetype;
    ll_guid origin;
    struct ll__family *previous_of_origin, *next_of_origin;
    /* Where adding or removing a type last led. It holds while no family has been freed. */
    struct {
        ll_type_id type;
        uint64_t frees;
        struct ll__family *family;
    } shortcut;
    struct ll__chunk_list open, full; /* Full chunks have the archetype's `rows_max` rows. */
    ll__shared *shared[];             /* By member; NULL for those that are not shared. */
} ll__family;

/* What an entity is made of, in the order of type numbers. The values are borrowed. */
typedef struct ll__recipe {
    uint32_t count;
    ll_type_id types[LL_ENTITY_COMPONENTS_MAX];
    const void *values[LL_ENTITY_COMPONENTS_MAX];
    ll_guid origin;
} ll__recipe;

void ll__recipe_read(ll__recipe *recipe, const ll__chunk *chunk, uint32_t row);
/* Adds or replaces. False for an unknown type, or over LL_ENTITY_COMPONENTS_MAX. */
bool ll__recipe_set(ll__recipe *recipe, const ll_schema *schema, ll_component component);
void ll__recipe_remove(ll__recipe *recipe, ll_type_id type);
/* Fills a row image with shallow copies, which stay good while chunks grow and rows move. */
void ll__recipe_write_image(const ll__recipe *recipe, const ll__archetype *archetype, void *image);

/* Made if need be, so the caller must go on to give it a row. */
ll__family *ll__family_get(ll_world *world, const ll__recipe *recipe);
/* The same, for a row's family without a type that it has, or with one that it lacks and that is
 * not shared. NULL if that cannot be added. */
ll__family *ll__family_toggle(ll_world *world, const ll__chunk *chunk, uint32_t row,
                              ll_type_id type);
void ll__family_free(ll_world *world, ll__family *family);

/* --- Chunks --- */

enum { LL__COLUMN_ALIGN_BYTES = 16 };

typedef struct ll__column {
    unsigned char *data; /* For a shared type its one value; for a tag, anything but NULL. */
    uint64_t written;    /* The version at which any of it was last written... */
    uint64_t rewritten;  /* ...and at which all of it was. */
} ll__column;

/* Stays where it is for life; only its block of rows moves, as it grows. */
struct ll__chunk {
    ll__archetype *archetype;
    ll__family *family;
    uint32_t count, capacity;
    uint32_t position;    /* In the archetype's chunks. */
    uint32_t unhashed_at; /* One more than its place in world->unhashed; 0 while `hash` holds. */
    uint64_t hash;
    uint64_t changed, arrived; /* The versions of its last write, and its last new row. */
    LIST_ENTRY(ll__chunk) in_family;
    TAILQ_ENTRY(ll__chunk) by_change;

    ll__slab_place home; /* Of its rows; zeroed if they are a block that starts at `entities`. */
    ll_entity *entities;
    ll_guid *guids;
    const ll_string **names;
    uint64_t *row_versions;
    ll__column columns[]; /* By member. */
};

/* Neighbouring rows of one chunk. */
typedef struct ll__rows {
    ll__chunk *chunk;
    uint32_t first, count;
} ll__rows;

static inline void *ll__chunk_value(const ll__chunk *chunk, uint32_t member, uint32_t row) {
    return chunk->columns[member].data + (size_t)row * chunk->archetype->members[member].stride;
}

size_t ll__chunk_bytes(const ll__archetype *archetype, uint32_t capacity);
/* Adds from one to `wanted` rows to a family, stamped as arrivals and otherwise unset. */
ll__rows ll__rows_add(ll_world *world, ll__family *family, uint32_t wanted);
/* As ll__rows_add for one row, in a new chunk even if another has room. */
ll__rows ll__chunk_start(ll_world *world, ll__family *family);
/* Gives each row the name, and a deep copy of the image's values. */
void ll__rows_fill(ll__rows rows, const ll_string *name, const void *image);
/* Closes the gap with the last row, and frees what that leaves empty. Frees nothing in the row. */
void ll__row_remove(ll_world *world, ll__chunk *chunk, uint32_t row);

/* --- The world --- */

typedef struct ll__slot {
    ll__chunk *chunk; /* NULL while it is free. */
    uint32_t row;
    uint32_t generation; /* Of its entity, or its last one. */
} ll__slot;

typedef struct ll__work {
    uint64_t entities, chunks;
} ll__work;

typedef enum ll__activity { LL__BETWEEN_TICKS, LL__TICKING, LL__SETTLING } ll__activity;

struct ll_world {
    const ll_schema *schema;
    ll_pool *pool;
    uint64_t seed, tick, next_serial;

    LL_VEC(ll__slot) slots; /* Those from `index_limit` up only remember their generation. */
    uint32_t index_limit;
    ll__vacancies vacancies; /* Below the limit. */
    ll__directory by_guid;
    uint32_t spawned_count;

    ll__table archetypes, families, shared_values;
    LL_VEC(ll__archetype *) listed;
    ll_map by_origin; /* To the first of its families. */
    uint64_t family_frees;
    uint32_t chunk_count;
    uint64_t chunk_bytes;
    ll__quarry quarry;
    LL_VEC(uint64_t) image; /* Scratch. */
    ll__retired retired;

    uint64_t version;                                 /* What writes are stamped with now. */
    TAILQ_HEAD(ll__change_list, ll__chunk) by_change; /* Every chunk, last changed first. */
    LL_VEC(ll__chunk *) unhashed;
    uint64_t hash; /* The sum of the chunks' `hash`. */

    LL_VEC(ll_query *) queries;
    LL_VEC(const ll_observer *) observers;
    uint32_t locks; /* Walks and observers under way; structural changes are refused meanwhile. */
    bool parallel;  /* In a parallel walk, even on one thread: nothing here may be written. */
    ll__work *work; /* Apart, since reading a const world counts too. */

    struct ll__schedule *schedule;
    ll_clock clock;
    bool in_system;  /* Or in a method. */
    bool inspecting; /* In a read-only method, which `parallel` keeps from writing. */
    ll__activity activity;
    ll__events events, next_events;
    LL_VEC(ll_commands *) pending; /* From finished walks, in order. */
    ll_commands *tick_commands;
    struct ll__workers *workers;
    ll__input input;
};

/* NULL for a stale handle. */
static inline ll__slot *ll__slot_find(const ll_world *world, ll_entity entity) {
    if (entity.index >= world->index_limit) return NULL;
    ll__slot *slot = &world->slots.items[entity.index];
    return slot->chunk && slot->generation == entity.generation ? slot : NULL;
}

/* As ll__slot_find, and counts as work. */
static inline ll__slot *ll__slot_visit(const ll_world *world, ll_entity entity) {
    if (!world->parallel) world->work->entities++;
    return ll__slot_find(world, entity);
}

/* Gives a free slot a row, and its next generation. Returns the new entity. */
static inline ll_entity ll__slot_renew(ll__slot *slot, uint32_t index, ll__chunk *chunk,
                                       uint32_t row) {
    slot->chunk = chunk;
    slot->row = row;
    if (__builtin_expect(++slot->generation == 0, false)) slot->generation = 1;
    return (ll_entity){index, slot->generation};
}

/* --- Entities --- */

/* Whether `count` more entities may be made now. */
bool ll__entities_fit(const ll_world *world, uint64_t count);
/* Takes `count` slots, each of which must then be given a row and bound. */
void ll__entities_reserve(ll_world *world, ll_entity *entities, uint32_t count);
/* Makes entities of new rows that have their handles, and GUIDs that are not in use. Takes over a
 * count of each GUID's spelling. */
void ll__rows_bind(ll_world *world, ll__rows rows);
/* Both at once, for a chunk's last rows, whose GUIDs are not spawned but may be in use. It takes
 * the rows back from the first that is, freeing nothing in them, and returns how many stay. */
uint32_t ll__rows_claim(ll_world *world, ll__rows rows, ll__pending_copy copy);
/* Destroys a live entity without telling observers. */
void ll__entity_erase(ll_world *world, ll_entity entity);

void ll__observers_created(ll_world *world, const ll_entity *entities, const ll_guid *guids,
                           uint32_t count);
void ll__observers_destroying(ll_world *world, ll_entity entity);

/* --- Changes --- */

/* Notes that the chunk was written to. Main thread only. */
void ll__chunk_touch(ll_world *world, ll__chunk *chunk);
/* Notes only that its hash no longer holds. */
void ll__hash_invalidate(ll_world *world, ll__chunk *chunk);
/* Takes a chunk that is about to be freed out of the world's hash. */
void ll__hash_forget(ll_world *world, ll__chunk *chunk);
uint64_t ll__chunk_hash(const ll__chunk *chunk);

/* Stamps one value, and returns it for writing. The caller touches the chunk. */
void *ll__value_open(ll_world *world, ll__chunk *chunk, uint32_t member, uint32_t row);
/* Frees one value in a column, retiring its strings and blobs. */
void ll__value_discard(ll_world *world, ll__chunk *chunk, uint32_t member, uint32_t row);

#endif
