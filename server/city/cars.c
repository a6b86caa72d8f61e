/* The traffic's prefabs, and the glTF file of their meshes. A car is one entity, lights and all,
 * since thousands of them move on every tick. */
#include "server/city/writer.h"
#include "world/base/vec.h"

enum { BODY, CABIN, HEADLIGHTS, TAILLIGHTS, PIECES };
enum { CORNERS = 8, INDICES = 36, PIECE_BYTES = CORNERS * sizeof(ll_vec3) };

static const struct {
    const char *name;
    ll_vec3 size;
    ll__paint paint;
    float multiplier;
} CARS[LL__CAR_KINDS] = {
    {"Taxi", {3.2F, 1.4F, 7}, {0.9F, 0.6F, 0.04F, 0.25F}, 3},
    {"Racer", {3, 1.1F, 6.4F}, {0.6F, 0.04F, 0.1F, 0.2F}, 3.6F},
    {"Saloon", {3.2F, 1.4F, 7.6F}, {0.5F, 0.55F, 0.65F, 0.15F}, 3},
    {"Freighter", {4, 3, 13}, {0.06F, 0.35F, 0.4F, 0.2F}, 2.4F},
};

/* Of the pieces after the body. */
static const ll__paint FITTINGS[] = {
    {0.1F, 0.3F, 0.45F, 0.5F}, {1, 0.95F, 0.8F, 1}, {1, 0.02F, 0.01F, 1}};

/* A box whose front, towards -Z, is `taper` of the size of its back. */
typedef struct wedge {
    ll_vec3 at, size;
    float taper;
} wedge;

static wedge piece_of(uint32_t car, uint32_t piece) {
    ll_vec3 s = CARS[car].size;
    switch (piece) {
    case BODY: return (wedge){{0, 0, 0}, s, 0.7F};
    case CABIN: return (wedge){{0, s.y / 2, 0}, {s.x * 0.75F, 1.4F, s.z / 2}, 0.55F};
    case HEADLIGHTS: return (wedge){{0, 0, 0.2F - s.z / 2}, {s.x * 0.85F, 0.9F, 1.2F}, 1};
    default: return (wedge){{0, 0, s.z / 2 - 0.2F}, {s.x * 1.06F, 0.7F, 1}, 1};
    }
}

static void add_float(ll_text *bytes, float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    for (int shift = 0; shift < 32; shift += 8)
        ll_text_char(bytes, (char)(bits >> shift));
}

static ll_vec3 corner_of(wedge shape, uint32_t corner) {
    float half = corner & 4 ? 0.5F : 0.5F * shape.taper;
    return (ll_vec3){shape.at.x + (corner & 1 ? half : -half) * shape.size.x,
                     shape.at.y + (corner & 2 ? half : -half) * shape.size.y,
                     shape.at.z + (corner & 4 ? 0.5F : -0.5F) * shape.size.z};
}

/* The indices that all pieces share, and then each piece's corners. With no normals, faces are
 * flat. */
static void write_accessors(ll_text *json, ll_text *bytes) {
    static const char TRIANGLES[INDICES] = {0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4,
                                            2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5};
    ll_text_append(bytes, TRIANGLES, INDICES);
    ll_text_printf(json,
                   "  'accessors': [\n    {'bufferView': 0, 'componentType': 5121, 'count': %d, "
                   "'type': 'SCALAR'}",
                   INDICES);
    for (uint32_t i = 0; i < LL__CAR_KINDS * PIECES; i++) {
        wedge shape = piece_of(i / PIECES, i % PIECES);
        for (uint32_t corner = 0; corner < CORNERS; corner++) {
            add_float(bytes, corner_of(shape, corner).x);
            add_float(bytes, corner_of(shape, corner).y);
            add_float(bytes, corner_of(shape, corner).z);
        }
        ll_vec3 low = corner_of(shape, 4), high = corner_of(shape, 7);
        ll_text_printf(json,
                       ",\n    {'bufferView': 1, 'byteOffset': %u, 'componentType': 5126, 'count': "
                       "%d, 'type': 'VEC3', "
                       "'min': [%.9g, %.9g, %.9g], 'max': [%.9g, %.9g, %.9g]}",
                       i * PIECE_BYTES, CORNERS, low.x, low.y, corner_of(shape, 0).z, high.x,
                       high.y, high.z);
    }
    ll_text_printf(
        json,
        "\n  ],\n  'bufferViews': [\n    {'buffer': 0, 'byteLength': %d},\n"
        "    {'buffer': 0, 'byteOffset': %d, 'byteLength': %zu, 'byteStride': 12}\n  ],\n"
        "  'buffers': [{'uri': 'cars.bin', 'byteLength': %zu}],\n",
        INDICES, INDICES, bytes->size - INDICES, bytes->size);
}

/* Each car's body, and then the fittings. */
static void write_materials(ll_text *json) {
    ll_text_add(json, "  'materials': [");
    for (uint32_t i = 0; i < LL__CAR_KINDS + LL_COUNT(FITTINGS); i++) {
        ll__paint p = i < LL__CAR_KINDS ? CARS[i].paint : FITTINGS[i - LL__CAR_KINDS];
        ll_text_printf(json,
                       "%s\n    {'pbrMetallicRoughness': {'baseColorFactor': [%g, %g, %g, 1], "
                       "'metallicFactor': 0}, "
                       "'emissiveFactor': [%g, %g, %g]}",
                       i ? "," : "", p.red, p.green, p.blue, p.red * p.emission,
                       p.green * p.emission, p.blue * p.emission);
    }
    ll_text_add(json, "\n  ],\n");
}

static void write_meshes(ll_text *json) {
    ll_text_add(json, "  'meshes': [");
    for (uint32_t car = 0; car < LL__CAR_KINDS; car++) {
        ll_text_printf(json, "%s\n    {'name': '%s', 'primitives': [", car ? "," : "",
                       CARS[car].name);
        for (uint32_t piece = 0; piece < PIECES; piece++)
            ll_text_printf(
                json, "%s\n      {'attributes': {'POSITION': %u}, 'indices': 0, 'material': %u}",
                piece ? "," : "", 1 + car * PIECES + piece,
                piece == BODY ? car : LL__CAR_KINDS + piece - 1);
        ll_text_add(json, "\n    ]}");
    }
    ll_text_add(json, "\n  ]\n");
}

void ll__city_cars(ll__city *city) {
    ll_text json = {0}, bytes = {0};
    ll_text_add(&json, "{\n  'asset': {'version': '2.0'},\n");
    write_accessors(&json, &bytes);
    write_materials(&json);
    write_meshes(&json);
    ll_text_add(&json, "}\n");
    ll__city_put_json(city, "prefabs/cars.gltf", &json);
    ll__city_put_bytes(city, "prefabs/cars.bin", &bytes);
    ll_text_free(&json);
    ll_text_free(&bytes);

    for (uint32_t car = 0; car < LL__CAR_KINDS; car++) {
        ll__city_add_with(city, (ll__part){"car", .name = CARS[car].name},
                          "'MeshRenderer': {'mesh': 'cars.gltf#%s'}, 'Vehicle': {'multiplier': %g, "
                          "'radius': 3}%s",
                          CARS[car].name, CARS[car].multiplier,
                          city->plan->sound ? ", 'VehicleSound': {}" : "");
        ll__city_put(city, ll__city_label("prefabs/car-%u.scene.json", car).text);
    }
}
