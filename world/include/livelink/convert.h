/* Converters turn an authoring component into runtime components.
 *
 * A converter sees the scene only through its context, which records each read, even one that
 * finds nothing. It runs again when its own component or anything it read changes, so it must keep
 * no state and read nothing else. Pointers that the context returns last until it returns. */
#ifndef LIVELINK_CONVERT_H
#define LIVELINK_CONVERT_H

#include "livelink/math.h"
#include "livelink/types.h"

LL_API_BEGIN

typedef struct ll_convert ll_convert;

/* Phases run in the order declare, before, convert, after, export, each over the whole scene. */
typedef enum ll_phase {
    LL_PHASE_CONVERT, /* The default. */
    LL_PHASE_DECLARE, /* The only one in which assets can be declared. */
    LL_PHASE_BEFORE,
    LL_PHASE_AFTER,
    LL_PHASE_EXPORT, /* Entities and groups are final: it can read them, and add none. */
} ll_phase;

/* Says that a runtime type is the authoring component in another form, so that a value from the
 * running game can be converted back and kept. */
typedef struct ll_counterpart {
    const char *type;
    const char *field; /* The one that the type's only field stands for. NULL: each by its name. */
} ll_counterpart;

typedef struct ll_converter_desc {
    /* An authoring type; one with no converter in LL_PHASE_CONVERT is carried over as it is. Or
     * "Asset", to convert each declared asset: the value is then its path, a `const ll_string *`.
     */
    const char *type;
    /* On failure, the converter's last good output stays and the object gets a diagnostic. */
    bool (*convert)(ll_convert *context, const void *value);
    bool when_switched_off; /* Run even if the component has "$enabled": false. */
    ll_phase phase;
    const ll_counterpart *counterparts; /* NULL, or ended by a zeroed one; not copied. */
    /* A further component "Type#key" writes to the primary entity too, and gets no child. */
    bool keeps_to_primary;
    /* It runs not on the object that has the type, but on each one below that, with the value of
     * the nearest above. Not in LL_PHASE_DECLARE. */
    bool on_descendants;
    LL_RESERVED(8);
} ll_converter_desc;

/* --- Reading --- */

/* The object being converted, and so its primary entity. */
ll_guid ll_convert_self(const ll_convert *context);
/* An object's authoring component; NULL if it has none, or it is switched off. */
const void *ll_convert_read(ll_convert *context, ll_guid object, const char *type);
/* All its components of a type that are switched on, "Type#key" too. Returns how many. */
uint32_t ll_convert_read_all(ll_convert *context, ll_guid object, const char *type,
                             const void *const **values);
/* Null for a root. */
ll_guid ll_convert_parent(ll_convert *context, ll_guid object);
/* Returns how many there are. */
uint32_t ll_convert_children(ll_convert *context, ll_guid object, const ll_guid **children);
/* NULL if there is no such object. */
const char *ll_convert_name(ll_convert *context, ll_guid object);
/* Whether the object and all its ancestors are active. */
bool ll_convert_active(ll_convert *context, ll_guid object);
/* Whether the object being converted, or an ancestor, has `Static`. A template never is. */
bool ll_convert_static(ll_convert *context);
ll_mat4 ll_convert_world_matrix(ll_convert *context, ll_guid object);
/* For the file that an asset field names, whatever its "#part". */
bool ll_convert_asset_exists(ll_convert *context, const ll_string *asset);
/* Its content; NULL if it is empty, or cannot be read. */
const ll_blob *ll_convert_asset(ll_convert *context, const ll_string *asset);

/* What earlier phases gave to an object's primary entity; NULL if they gave it no such type. A
 * derived type, such as LocalToWorld, has only its default here. */
const void *ll_convert_output(ll_convert *context, ll_guid object, const char *type);
/* The entities that earlier phases made of an object, the primary one first. Returns how many. */
uint32_t ll_convert_entities(ll_convert *context, ll_guid object, const ll_guid **entities);

/* --- Writing --- */

/* Gives the file that an asset field names one entity, however many declare it, and returns that.
 * Outside LL_PHASE_DECLARE it fails the conversion. Prefabs are declared by their fields. */
ll_guid ll_convert_declare_asset(ll_convert *context, const ll_string *asset);
/* In any phase: the entity that the file has while anything declares it. */
ll_guid ll_convert_asset_entity(ll_convert *context, const ll_string *asset);
/* Gives the primary entity a LinkedEntityGroup of all that comes from the object's subtree. */
void ll_convert_declare_group(ll_convert *context);
/* Carries one of the object's authoring components over unconverted, for the host to act on. It
 * sits on the entity, so it follows its transform, is cloned with it and dies with it. */
void ll_convert_companion(ll_convert *context, const char *type);

/* The object's additional entity "id#key", made if this is its first mention. */
ll_guid ll_convert_entity(ll_convert *context, const char *key);
/* Copies a value (NULL: the default) to the primary entity or one from ll_convert_entity or an
 * earlier phase. Another object's entity, or a type that the entity has been given already, fails
 * the conversion. For a further component "Type#key", the child entity "id#key" stands in for the
 * primary one. */
void ll_convert_add(ll_convert *context, ll_guid entity, const char *type, const void *value);
/* For use in a value; the context releases it. */
const ll_blob *ll_convert_blob(ll_convert *context, const void *data, size_t size);

void ll_convert_warn(ll_convert *context, const char *format, ...) LL_PRINTF(2, 3);
/* Returns false, for `return ll_convert_fail(...)`. */
bool ll_convert_fail(ll_convert *context, const char *format, ...) LL_PRINTF(2, 3);

LL_API_END

#endif
