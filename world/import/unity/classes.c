/* What each of Unity's own classes becomes. Unity's space is left-handed, so z is negated; its
 * lights and cameras look along +Z, and so come to look along -Z, as ours do. */
#include <math.h>

#include "world/base/json_write.h"
#include "world/import/unity/writer.h"
#include "world/schema/value.h"

static bool is_set(const ll__yaml *body, const char *key) {
    return ll__unity_number(body, key, 0) != 0;
}

static void negate(cJSON *vector, int axis) {
    cJSON *number = cJSON_GetArrayItem(vector, axis);
    if (number) cJSON_SetNumberValue(number, -number->valuedouble);
}

/* Unity saves a colour as it is shown, in sRGB. Alpha is left, and so is what is beyond white. */
static void make_linear(cJSON *color) {
    for (cJSON *part = color ? color->child : NULL; part && part->next; part = part->next) {
        double shown = part->valuedouble;
        if (shown <= 0 || shown >= 1) continue;
        double linear = shown <= 0.04045 ? shown / 12.92 : pow((shown + 0.055) / 1.055, 2.4);
        cJSON_SetNumberValue(part, round(linear * 1e6) / 1e6);
    }
}

/* --- Transforms --- */

static bool finish_transform(ll__unity_writer *writer, const ll__yaml *body, const ll_field *type,
                             cJSON *json) {
    (void)writer, (void)type;
    negate(ll_json_member(json, "position"), 2);
    const ll__yaml *turn = ll__yaml_get(body, "m_LocalRotation");
    const double parts[] = {-ll__unity_number(turn, "x", 0), -ll__unity_number(turn, "y", 0),
                            ll__unity_number(turn, "z", 0), ll__unity_number(turn, "w", 1)};
    bool turns = (float)parts[0] != 0 || (float)parts[1] != 0 || (float)parts[2] != 0;
    const double none[] = {0, 0, 0};
    ll_json_put(json, "rotation", cJSON_CreateDoubleArray(turns ? parts : none, turns ? 4 : 3));
    return true;
}

/* Unity works out x and y at run time, from the anchors and the parent's size. */
static bool finish_rect(ll__unity_writer *writer, const ll__yaml *body, const ll_field *type,
                        cJSON *json) {
    const ll__yaml *anchored = ll__yaml_get(body, "m_AnchoredPosition");
    const double position[] = {ll__unity_number(anchored, "x", 0),
                               ll__unity_number(anchored, "y", 0),
                               ll__unity_number(ll__yaml_get(body, "m_LocalPosition"), "z", 0)};
    ll_json_put(json, "position", cJSON_CreateDoubleArray(position, 3));
    ll__unity_remark(writer, "a RectTransform becomes a Transform, without its anchors and size");
    return finish_transform(writer, body, type, json);
}

/* --- Rendering --- */

static bool finish_filter(ll__unity_writer *writer, const ll__yaml *body, const ll_field *type,
                          cJSON *json) {
    (void)body, (void)type, (void)json;
    if (ll__unity_component(writer, writer->item->object, "MeshRenderer")) return false;
    ll__unity_remark(writer, "a MeshFilter that has no renderer is not converted");
    ll__unity_leave_placeholder(writer, "MeshFilter");
    return false;
}

static bool finish_mesh(ll__unity_writer *writer, const ll__yaml *body, const ll_field *type,
                        cJSON *json) {
    const ll__unity_item *renderer = writer->item;
    const ll__unity_item *filter = ll__unity_component(writer, renderer->object, "MeshFilter");
    const ll__yaml_link *mesh =
        filter ? ll__yaml_link_at(ll__unity_body(writer, filter), "m_Mesh") : NULL;
    if (!mesh) {
        ll__unity_remark(writer, "a MeshRenderer that has no mesh is not converted");
        ll__unity_leave_placeholder(writer, "MeshRenderer");
        return false;
    }
    writer->item = filter;
    cJSON_AddStringToObject(json, "mesh", ll__unity_mesh(writer, mesh));
    writer->item = renderer;

    const ll__yaml *materials = ll__yaml_get(body, "m_Materials");
    const ll__yaml_link *first = ll__yaml_link_of(ll__yaml_next(materials, NULL));
    ll__unity_put(writer, type, "color", ll__unity_material_color(writer, first), json);
    make_linear(ll_json_member(json, "color"));
    if (first && materials->count > 1)
        ll__unity_remark(writer, "only the first of a MeshRenderer's materials is converted");
    return true;
}

static bool finish_light(ll__unity_writer *writer, const ll__yaml *body, const ll_field *type,
                         cJSON *json) {
    enum { SPOT, DIRECTIONAL, POINT };
    double kind = ll__unity_number(body, "m_Type", POINT);
    cJSON_AddStringToObject(json, "type",
                            kind == SPOT          ? "spot"
                            : kind == DIRECTIONAL ? "directional"
                                                  : "point");
    if (kind > POINT) ll__unity_remark(writer, "a point light stands for an area light");
    if (kind != DIRECTIONAL)
        ll__unity_put(writer, type, "range", ll__yaml_get(body, "m_Range"), json);
    if (kind == SPOT) {
        /* Unity's angles are from side to side. */
        double outer = ll__unity_number(body, "m_SpotAngle", 30);
        double inner = fmin(outer, ll__unity_number(body, "m_InnerSpotAngle", 0));
        ll__unity_put_number(writer, type, "innerAngle", inner / 2, json);
        ll__unity_put_number(writer, type, "outerAngle", outer / 2, json);
    }
    cJSON_AddBoolToObject(json, "shadows", is_set(ll__yaml_get(body, "m_Shadows"), "m_Type"));
    make_linear(ll_json_member(json, "color"));
    return true;
}

static bool finish_sprite(ll__unity_writer *writer, const ll__yaml *body, const ll_field *type,
                          cJSON *json) {
    (void)type;
    ll_json_put(json, "sprite", ll__unity_sprite(writer, ll__yaml_link_at(body, "m_Sprite")));
    make_linear(ll_json_member(json, "color"));
    if (is_set(body, "m_DrawMode"))
        ll__unity_remark(writer, "a sliced or tiled sprite is drawn once, at its own size");
    return true;
}

/* --- Levels of detail and subscenes --- */

/* *height is the last level's. An override can put this one above it, and then it never shows. */
static cJSON *convert_level(ll__unity_writer *writer, const ll_field *type, const ll__yaml *level,
                            double *height) {
    cJSON *json = cJSON_CreateObject();
    *height = fmin(*height, ll__unity_number(level, "screenRelativeHeight", 0));
    ll__unity_put_number(writer, type, "height", *height, json);
    const ll__yaml *renderers = ll__yaml_get(level, "renderers");
    LL_VEC(ll__yaml) links = {0};
    LL__YAML_EACH(each, renderers)
    if (ll__yaml_link_at(each, "renderer")) ll_vec_push(&links, *ll__yaml_get(each, "renderer"));
    ll__yaml list = {.kind = LL__YAML_LIST, .items = links.items, .count = links.count};
    ll__unity_put(writer, type, "objects", &list, json);
    ll_vec_free(&links);
    return json;
}

static bool finish_lod_group(ll__unity_writer *writer, const ll__yaml *body, const ll_field *type,
                             cJSON *json) {
    negate(ll_json_member(json, "center"), 2);
    cJSON *levels = cJSON_AddArrayToObject(json, "levels");
    const ll__yaml *given = ll__yaml_get(body, "m_LODs");
    double height = INFINITY;
    LL__YAML_EACH(level, given)
    cJSON_AddItemToArray(
        levels, convert_level(writer, ll_field_find(type, "levels")->item, level, &height));
    return true;
}

/* Its script is in a package, so it is known by its fields. */
const ll__yaml_link *ll__unity_subscene_of(const ll__unity_item *item) {
    return ll__unity_is(item, "MonoBehaviour") && ll__yaml_get(&item->body, "AutoLoadScene")
               ? ll__yaml_link_at(&item->body, "_SceneAsset")
               : NULL;
}

static bool finish_subscene(ll__unity_writer *writer, const ll__yaml *body, const ll_field *type,
                            cJSON *json) {
    (void)type;
    const ll__yaml_link *link = ll__yaml_link_at(body, "_SceneAsset");
    ll__unity_file *file = ll__unity_open_link(link, ".unity");
    const char *name = ll__unity_name_file(writer, file);
    writer->holds_subscenes = true;
    cJSON_AddStringToObject(json, "load", is_set(body, "AutoLoadScene") ? "always" : "request");
    if (name) return cJSON_AddStringToObject(json, "scene", name);
    const char *what = link ? ll__unity_describe(link) : "SubScene";
    ll__unity_remark(writer, "a placeholder stands for %s: %s", what,
                     file && file->fault ? file->fault->message : "the subscene cannot be found");
    ll__unity_leave_placeholder(writer, what);
    return false;
}

/* --- 2D physics --- */

static void put_material(ll__unity_writer *writer, const ll__yaml *body, const ll_field *type,
                         cJSON *json) {
    const ll__yaml *asset =
        ll__unity_physics_material(writer, ll__yaml_link_at(body, "m_Material"));
    if (!asset) return;
    const ll_field *field = ll_field_find(type, "material");
    cJSON *material = cJSON_AddObjectToObject(json, "material");
    cJSON_AddTrueToObject(material, "custom");
    ll__unity_put(writer, field, "friction", ll__yaml_get(asset, "friction"), material);
    ll__unity_put(writer, field, "bounciness", ll__yaml_get(asset, "bounciness"), material);
}

static bool finish_body(ll__unity_writer *writer, const ll__yaml *body, const ll_field *type,
                        cJSON *json) {
    enum { FREEZE_POSITION = 3, FREEZE_ROTATION = 4 };
    int64_t frozen = 0;
    ll__yaml_integer(ll__yaml_text(ll__yaml_get(body, "m_Constraints")), &frozen);
    cJSON_AddBoolToObject(json, "freezeRotation",
                          (frozen & FREEZE_ROTATION) || is_set(body, "m_FixedAngle"));
    if (frozen & FREEZE_POSITION)
        ll__unity_remark(writer,
                         "a Rigidbody2D's frozen position is not converted, so it can move");
    if (is_set(body, "m_UseAutoMass"))
        ll__unity_remark(writer, "auto mass and density are not converted; the saved mass is used");
    put_material(writer, body, type, json);
    return true;
}

static bool finish_collider(ll__unity_writer *writer, const ll__yaml *body, const ll_field *type,
                            cJSON *json) {
    const ll__yaml *offset = ll__yaml_get(body, "m_Offset");
    ll__unity_put(writer, type, "offset", offset ? offset : ll__yaml_get(body, "m_Center"), json);
    cJSON_AddBoolToObject(json, "isTrigger", is_set(body, "m_IsTrigger"));
    cJSON_AddBoolToObject(json, "usedByComposite",
                          is_set(body, "m_UsedByComposite") ||
                              is_set(body, "m_CompositeOperation"));
    put_material(writer, body, type, json);
    return true;
}

static bool finish_polygon(ll__unity_writer *writer, const ll__yaml *body, const ll_field *type,
                           cJSON *json) {
    const ll__yaml *outline = ll__yaml_get(body, "m_Points");
    if (!outline) outline = ll__yaml_get(body, "m_Poly");
    ll__unity_put(writer, type, "paths", ll__yaml_get(outline, "m_Paths"), json);
    return finish_collider(writer, body, type, json);
}

/* --- The table --- */

/* clang-format off */
static const ll__unity_class CLASSES[] = {
    {"Transform", "Transform",
     {{"position", "m_LocalPosition"}, {"scale", "m_LocalScale"}}, finish_transform},
    {"RectTransform", "Transform", {{"scale", "m_LocalScale"}}, finish_rect},
    {"MeshFilter", NULL, {{NULL}}, finish_filter},
    {"MeshRenderer", "MeshRenderer", {{NULL}}, finish_mesh},
    {"Light", "Light", {{"color", "m_Color"}, {"intensity", "m_Intensity"}}, finish_light},
    {"Camera", "Camera",
     {{"projection", "orthographic"}, {"fov", "field of view"}, {"size", "orthographic size"},
      {"near", "near clip plane"}, {"far", "far clip plane"}}, NULL},
    {"LODGroup", "LodGroup",
     {{"size", "m_Size"}, {"center", "m_LocalReferencePoint"}}, finish_lod_group},
    {"SpriteRenderer", "SpriteRenderer",
     {{"color", "m_Color"}, {"flipX", "m_FlipX"}, {"flipY", "m_FlipY"},
      {"maskInteraction", "m_MaskInteraction"}, {"sortingLayer", "m_SortingLayer"},
      {"sortingOrder", "m_SortingOrder"}}, finish_sprite},
    {"Rigidbody2D", "Rigidbody2D",
     {{"bodyType", "m_BodyType", "m_IsKinematic"}, {"simulated", "m_Simulated"}, {"mass", "m_Mass"},
      {"linearDrag", "m_LinearDamping", "m_LinearDrag"},
      {"angularDrag", "m_AngularDamping", "m_AngularDrag"},
      {"gravityScale", "m_GravityScale"}}, finish_body},
    {"BoxCollider2D", "BoxCollider2D",
     {{"size", "m_Size"}, {"edgeRadius", "m_EdgeRadius"}}, finish_collider},
    {"CircleCollider2D", "CircleCollider2D", {{"radius", "m_Radius"}}, finish_collider},
    {"CapsuleCollider2D", "CapsuleCollider2D",
     {{"size", "m_Size"}, {"direction", "m_Direction"}}, finish_collider},
    {"PolygonCollider2D", "PolygonCollider2D", {{NULL}}, finish_polygon},
    {"EdgeCollider2D", "EdgeCollider2D",
     {{"points", "m_Points"}, {"edgeRadius", "m_EdgeRadius"}}, finish_collider},
};
/* clang-format on */

static const ll__unity_class SUBSCENE = {"MonoBehaviour", "SubScene", {{NULL}}, finish_subscene};

const ll__unity_class *ll__unity_class_of(const ll__unity_item *item) {
    const ll__unity_class *found = ll__unity_subscene_of(item) ? &SUBSCENE : NULL;
    for (size_t i = 0; !found && i < LL_COUNT(CLASSES); i++)
        if (ll__unity_is(item, CLASSES[i].name)) found = &CLASSES[i];
    return found;
}
