/* Ids that survive a re-export. Users' overrides and references hold them, so they never depend on
 * a node's index, and a change to these rules breaks stored scenes.
 *
 * The first that applies:
 *   1. A name that no other node has is the id, if it is valid.
 *   2. So is such a name with "_" for each dot and "-" for each space, if no other wants that id.
 *   3. Otherwise the id is what is readable of the name, and six digits of the node's identity.
 *
 * The identity of a uniquely named node is its name. That of any other is its parent's identity,
 * its name, what it holds, and last its rank among siblings that are alike in all of these. */
#include <stdio.h>
#include <string.h>

#include "world/base/map.h"
#include "world/base/utf8.h"
#include "world/import/gltf/gltf.h"

enum { TAG_DIGITS = 6, STEM_BYTES_MAX = 40 };

typedef struct namer {
    ll__gltf *gltf;
    ll_map names, respellings, twins; /* Each counts by hash. */
    ll_map taken;
    uint64_t *identities;
} namer;

static bool is_unique(const namer *n, const ll__gltf_object *object) {
    return *object->name && ll_map_find(&n->names, ll_hash_text(object->name))->number == 1;
}

static bool claim(namer *n, ll__gltf_object *object, const char *id) {
    if (ll_map_insert(&n->taken, ll_hash_text(id))->number++) return false;
    return ll_copy_text(object->id, sizeof object->id, id);
}

/* Whether rule 2 gives the object an id to ask for. */
static bool respell(const namer *n, const ll__gltf_object *object, char id[LL_ID_BYTES_MAX + 1]) {
    if (*object->id || !is_unique(n, object) ||
        !ll_copy_text(id, LL_ID_BYTES_MAX + 1, object->name))
        return false;
    for (char *at = id; *at; at++) {
        if (*at == '.') *at = '_';
        if (*at == ' ') *at = '-';
    }
    return ll_id_valid(id);
}

static const char *row_name(const ll__gltf_table *table, uint32_t row, const char *otherwise) {
    const char *name = ll_json_text(table->rows.items[row], "name");
    return name && *name ? name : otherwise;
}

static const char *content_name(const ll__gltf *gltf, const ll__gltf_object *object) {
    if (object->mesh != LL__GLTF_NONE) return row_name(&gltf->meshes, object->mesh, "mesh");
    if (object->camera != LL__GLTF_NONE) return row_name(&gltf->cameras, object->camera, "camera");
    if (object->light != LL__GLTF_NONE) return row_name(&gltf->lights, object->light, "light");
    return "node";
}

static uint64_t identify(namer *n, const ll__gltf_object *object) {
    uint64_t identity = ll_hash_text(object->name);
    if (is_unique(n, object)) return identity;
    if (object->parent != LL__GLTF_NONE)
        identity = ll_hash_mix(n->identities[object->parent], identity);
    identity = ll_hash_mix(identity, ll_hash_text(content_name(n->gltf, object)));
    return ll_hash_mix(identity, ll_map_insert(&n->twins, identity | 1)->number++);
}

/* Takes one character from *text: itself if an id may hold it, the plain letter of an accented
 * Latin-1 one, and otherwise a space. */
static char take_plain(const char **text) {
    static const char latin1[] = "AAAAAAACEEEEIIIIDNOOOOO OUUUUYTsaaaaaaaceeeeiiiidnooooo ouuuuyty";
    uint32_t character = 0;
    *text += ll_utf8_decode(*text, strnlen(*text, LL_UTF8_BYTES_MAX), &character);
    if (character >= 0xC0 && character <= 0xFF) return latin1[character - 0xC0];
    bool allowed = character < 0x80 && ll_id_valid((char[]){(char)character, '\0'});
    return (char)(allowed ? character : ' ');
}

/* The readable runs of a name, which is valid UTF-8, joined by "_"; "node" if there are none. */
static void make_stem(const char *name, char stem[STEM_BYTES_MAX + 1]) {
    size_t size = 0;
    while (*name && size < STEM_BYTES_MAX) {
        char plain = take_plain(&name);
        if (plain != ' ') {
            stem[size++] = plain;
        } else if (size && stem[size - 1] != '_') {
            stem[size++] = '_';
        }
    }
    while (size && (stem[size - 1] == '_' || stem[size - 1] == '-'))
        size--;
    stem[size] = '\0';
    if (!size) ll_copy_text(stem, STEM_BYTES_MAX + 1, "node");
}

static void claim_tagged(namer *n, ll__gltf_object *object, uint64_t identity) {
    char stem[STEM_BYTES_MAX + 1], id[LL_ID_BYTES_MAX + 1];
    make_stem(*object->name ? object->name : content_name(n->gltf, object), stem);
    do {
        unsigned tag = (unsigned)(identity & ((1U << 4 * TAG_DIGITS) - 1));
        (void)snprintf(id, sizeof id, "%s-%0*x", stem, TAG_DIGITS, tag);
        identity = ll_hash_mix(identity, 0);
    } while (!claim(n, object, id));
}

void ll__gltf_assign_ids(ll__gltf *gltf) {
    namer n = {.gltf = gltf, .identities = ll_alloc(gltf->objects.count * sizeof(uint64_t))};
    if (gltf->desc->as_prefab) ll_map_insert(&n.taken, ll_hash_text(LL__GLTF_ROOT_ID))->number++;
    LL_VEC_EACH (ll__gltf_object, it, &gltf->objects) {
        ll_map_insert(&n.names, ll_hash_text(it->name))->number++;
    }
    char id[LL_ID_BYTES_MAX + 1];
    LL_VEC_EACH (ll__gltf_object, it, &gltf->objects) {
        if (is_unique(&n, it) && ll_id_valid(it->name)) claim(&n, it, it->name);
        if (respell(&n, it, id)) ll_map_insert(&n.respellings, ll_hash_text(id))->number++;
    }
    LL_VEC_EACH (ll__gltf_object, it, &gltf->objects) {
        if (respell(&n, it, id) && ll_map_find(&n.respellings, ll_hash_text(id))->number == 1)
            claim(&n, it, id);
    }
    for (uint32_t i = 0; i < gltf->objects.count; i++) {
        ll__gltf_object *object = &gltf->objects.items[i];
        n.identities[i] = identify(&n, object);
        if (!*object->id) claim_tagged(&n, object, n.identities[i]);
    }
    ll_map_free(&n.names);
    ll_map_free(&n.respellings);
    ll_map_free(&n.twins);
    ll_map_free(&n.taken);
    ll_free(n.identities);
}
