/* What the parts of the glTF reader share. It reads structure only: the viewport loads geometry and
 * textures from the file itself.
 *
 * A fault in the structure is an error; what can be left out or approximated is a warning. Both
 * carry a JSON Pointer into the glTF document. */
#ifndef LL_IMPORT_GLTF_H
#define LL_IMPORT_GLTF_H

#include "world/base/json.h"
#include "world/import/import.h"

#define LL__GLTF_NONE UINT32_MAX
#define LL__GLTF_ROOT_ID "root"

/* One of the document's arrays of objects, with access by index in constant time. */
typedef struct ll__gltf_table {
    const char *pointer; /* "/nodes" */
    LL_VEC(const cJSON *) rows;
} ll__gltf_table;

/* A node of the imported scene. */
typedef struct ll__gltf_object {
    const char *name;
    uint32_t node, mesh, camera, light; /* Rows of their tables, or LL__GLTF_NONE. */
    uint32_t parent;                    /* An earlier object, or LL__GLTF_NONE. */
    char id[LL_ID_BYTES_MAX + 1];
} ll__gltf_object;

typedef struct ll__gltf {
    const ll_import_desc *desc;
    ll_error *error;
    uint32_t warning_count;

    ll_text file;
    bool is_binary;
    ll_span json;
    size_t binary_chunk_size;
    cJSON *document;

    ll__gltf_table scenes, nodes, meshes, materials, accessors, cameras, lights, buffers, images;
    LL_VEC(ll__gltf_object) objects; /* Depth first. */
    cJSON **mesh_components;         /* For each mesh, once a node has used it. */
} ll__gltf;

/* gltf.c */
bool ll__gltf_import(const ll_import_desc *desc, ll_text *scene, ll_error *error);
void ll__gltf_parts(const ll_import_desc *desc, ll_import_part_fn *visit, void *context);

/* document.c: reads the file, and fills everything up to the tables. */
bool ll__gltf_open(ll__gltf *gltf);
/* Adds the file, and where in it error->path leads. */
void ll__gltf_place(const ll__gltf *gltf, ll_error *error);
/* At a row of `table`, or with LL__GLTF_NONE at the table itself. */
void ll__gltf_warn(ll__gltf *gltf, const ll__gltf_table *table, uint32_t row, const char *format,
                   ...) LL_PRINTF(4, 5);

/* read.c: each takes an optional member of `owner`, which may be NULL. An absent one leaves the
 * result as it was, and a wrong one fails with the key as its path. */
bool ll__gltf_object_at(ll__gltf *gltf, const cJSON *owner, const char *key, const cJSON **object);
bool ll__gltf_array_at(ll__gltf *gltf, const cJSON *owner, const char *key, const cJSON **array);
bool ll__gltf_text_at(ll__gltf *gltf, const cJSON *owner, const char *key, const char **text);
bool ll__gltf_number_at(ll__gltf *gltf, const cJSON *owner, const char *key, double min, double max,
                        double *number);
bool ll__gltf_floats_at(ll__gltf *gltf, const cJSON *owner, const char *key, int count,
                        float *floats);
bool ll__gltf_index_at(ll__gltf *gltf, const cJSON *owner, const char *key,
                       const ll__gltf_table *table, uint32_t *row);
bool ll__gltf_index(ll__gltf *gltf, const cJSON *value, const ll__gltf_table *table, uint32_t *row);
/* The owner's KHR_lights_punctual object. */
bool ll__gltf_lights_of(ll__gltf *gltf, const cJSON *owner, const cJSON **lights);
/* Puts the row in front of the error's path. Returns false. */
bool ll__gltf_in_row(ll__gltf *gltf, const ll__gltf_table *table, uint32_t row);

/* hierarchy.c: fills `objects`, but for their ids. */
bool ll__gltf_collect_objects(ll__gltf *gltf);
/* ids.c */
void ll__gltf_assign_ids(ll__gltf *gltf);
/* components.c: adds an object's components, in the scene file's shape. */
bool ll__gltf_add_components(ll__gltf *gltf, const ll__gltf_object *object, cJSON *components);
/* uris.c */
void ll__gltf_decode_uri(const char *uri, ll_text *path);
void ll__gltf_visit_files(const ll__gltf *gltf, const ll__gltf_table *table,
                          ll_import_part_fn *visit, void *context);
/* omissions.c: warns of missing files, and of whatever will not be seen. */
bool ll__gltf_report_omissions(ll__gltf *gltf);

#endif
