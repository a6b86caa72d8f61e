/* Importing a generated Unity project, against libyaml's events for the same files. */
#include <stdio.h>
#include <yaml.h>

#include "diff/link.h"
#include "tests/bench/bench.h"
#include "tests/unit/support/memory_host.h"
#include "world/import/import.h"
#include "world/import/unity/yaml.h"
#include "world/scene/save.h"

enum { SCENE_OBJECTS = 3000, PREFABS = 20, PREFAB_OBJECTS = 3, IDS_AN_OBJECT = 10, ROUNDS = 9 };
enum { SCRIPT = 1, FIRST_MATERIAL = 100, FIRST_PREFAB = 200, SCENE = 300 }; /* GUIDs. */

static const char SCENE_PATH[] = "Assets/300.unity";

typedef struct project {
    ll_host *host;
    LL_VEC(ll_text) plain; /* The files, made standard YAML. */
    ll_link *empty;        /* For its schema. */
} project;

/* --- The project, with the fields that Unity 2022 writes --- */

static void begin(ll_text *out, int class_id, const char *name, uint32_t id, uint32_t owner) {
    ll_text_printf(out,
                   "--- !u!%d &%u\n%s:\n  m_ObjectHideFlags: 0\n"
                   "  m_CorrespondingSourceObject: {fileID: 0}\n  m_PrefabInstance: {fileID: 0}\n"
                   "  m_PrefabAsset: {fileID: 0}\n",
                   class_id, id, name);
    if (owner) ll_text_printf(out, "  m_GameObject: {fileID: %u}\n", owner);
}

static void write_renderer(ll_text *out, uint32_t id) {
    begin(out, 33, "MeshFilter", id + 2, id);
    ll_text_add(out,
                "  m_Mesh: {fileID: 10202, guid: 0000000000000000e000000000000000, type: 0}\n");
    begin(out, 23, "MeshRenderer", id + 3, id);
    ll_text_printf(
        out,
        "  m_Enabled: 1\n  m_CastShadows: 1\n  m_ReceiveShadows: 1\n  m_DynamicOccludee: 1\n"
        "  m_MotionVectors: 1\n  m_LightProbeUsage: 1\n  m_ReflectionProbeUsage: 1\n"
        "  m_RenderingLayerMask: 1\n  m_RendererPriority: 0\n  m_Materials:\n"
        "  - {fileID: 2100000, guid: %032u, type: 2}\n  m_StaticBatchInfo:\n"
        "    firstSubMesh: 0\n    subMeshCount: 0\n  m_StaticBatchRoot: {fileID: 0}\n"
        "  m_ProbeAnchor: {fileID: 0}\n  m_ScaleInLightmap: 1\n  m_ReceiveGI: 1\n"
        "  m_SortingLayerID: 0\n  m_SortingLayer: 0\n  m_SortingOrder: 0\n",
        FIRST_MATERIAL + id / IDS_AN_OBJECT % PREFABS);
}

static void write_object(ll_text *out, uint32_t id, uint32_t parent) {
    begin(out, 1, "GameObject", id, 0);
    ll_text_add(out, "  serializedVersion: 6\n  m_Component:\n");
    for (uint32_t i = 1; i <= 4; i++)
        ll_text_printf(out, "  - component: {fileID: %u}\n", id + i);
    ll_text_printf(
        out,
        "  m_Layer: 0\n  m_Name: Prop %u\n  m_TagString: Untagged\n  m_Icon: {fileID: 0}\n"
        "  m_NavMeshLayer: 0\n  m_StaticEditorFlags: 0\n  m_IsActive: 1\n",
        id);
    begin(out, 4, "Transform", id + 1, id);
    ll_text_printf(
        out,
        "  m_LocalRotation: {x: 0, y: 0.38268343, z: 0, w: 0.92387956}\n"
        "  m_LocalPosition: {x: %u.25, y: 1.5, z: -3}\n  m_LocalScale: {x: 1, y: 1, z: 1}\n"
        "  m_Children: []\n  m_Father: {fileID: %u}\n"
        "  m_LocalEulerAnglesHint: {x: 0, y: 45, z: 0}\n",
        id, parent);
    write_renderer(out, id);
    begin(out, 114, "MonoBehaviour", id + 4, id);
    ll_text_printf(out,
                   "  m_Enabled: 1\n  m_EditorHideFlags: 0\n"
                   "  m_Script: {fileID: 11500000, guid: %032u, type: 3}\n  m_Name: \n"
                   "  m_EditorClassIdentifier: \n  health: %u\n  target: {fileID: %u}\n"
                   "  offset: {x: 0, y: 0.5, z: 0}\n",
                   SCRIPT, id % 100, id + 1);
}

static void write_instance(ll_text *out, uint32_t id, uint32_t prefab) {
    static const struct {
        uint32_t target;
        const char *path;
    } CHANGES[] = {{10, "m_Name"},
                   {11, "m_LocalPosition.x"},
                   {11, "m_LocalPosition.y"},
                   {11, "m_LocalPosition.z"},
                   {11, "m_LocalRotation.w"},
                   {11, "m_LocalRotation.x"},
                   {11, "m_LocalRotation.y"},
                   {11, "m_LocalRotation.z"},
                   {24, "health"},
                   {11, "m_LocalEulerAnglesHint.x"},
                   {11, "m_LocalEulerAnglesHint.y"},
                   {11, "m_LocalEulerAnglesHint.z"}};
    ll_text_printf(
        out,
        "--- !u!1001 &%u\nPrefabInstance:\n  m_ObjectHideFlags: 0\n  serializedVersion: 2\n"
        "  m_Modification:\n    serializedVersion: 3\n    m_TransformParent: {fileID: 11}\n"
        "    m_Modifications:\n",
        id);
    for (size_t i = 0; i < LL_COUNT(CHANGES); i++)
        ll_text_printf(out,
                       "    - target: {fileID: %u, guid: %032u, type: 3}\n      propertyPath: %s\n"
                       "      value: 0.%u\n      objectReference: {fileID: 0}\n",
                       CHANGES[i].target, prefab, CHANGES[i].path, id);
    ll_text_printf(out,
                   "    m_RemovedComponents: []\n    m_RemovedGameObjects: []\n"
                   "    m_AddedGameObjects: []\n    m_AddedComponents: []\n"
                   "  m_SourcePrefab: {fileID: 100100000, guid: %032u, type: 3}\n",
                   prefab);
}

static const char *extension_of(uint32_t guid) {
    if (guid == SCRIPT || guid == SCENE) return guid == SCRIPT ? "cs" : "unity";
    if (guid >= FIRST_MATERIAL && guid < FIRST_MATERIAL + PREFABS) return "mat";
    return guid >= FIRST_PREFAB && guid < FIRST_PREFAB + PREFABS ? "prefab" : NULL;
}

static void write_asset(ll_text *out, uint32_t guid) {
    ll_text_add(out, "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n");
    if (guid < FIRST_PREFAB) {
        begin(out, 21, "Material", 2100000, 0);
        ll_text_add(
            out, "  m_SavedProperties:\n    m_Colors:\n    - _Color: {r: 1, g: 0.5, b: 0, a: 1}\n");
        return;
    }
    for (uint32_t i = 1; i <= (guid == SCENE ? SCENE_OBJECTS : PREFAB_OBJECTS); i++) {
        write_object(out, i * IDS_AN_OBJECT, i > 1 ? IDS_AN_OBJECT + 1 : 0);
        if (guid == SCENE) write_instance(out, i * IDS_AN_OBJECT + 5, FIRST_PREFAB + i % PREFABS);
    }
    if (guid != SCENE && guid % 2) write_instance(out, 1 << 20, guid - 1);
}

static bool list(void *context, const char *folder, ll_folder_entry_fn *visit, void *visitor,
                 ll_error *error) {
    (void)context, (void)error;
    if (!folder[0]) visit(visitor, "Assets", true);
    for (uint32_t guid = 0; strcmp(folder, "Assets") == 0 && guid <= SCENE; guid++) {
        char name[32];
        if (!extension_of(guid)) continue;
        snprintf(name, sizeof name, "%u.%s.meta", guid, extension_of(guid));
        visit(visitor, name, false);
    }
    return true;
}

static void add_asset(project *in, uint32_t guid) {
    char path[64], meta[64];
    snprintf(path, sizeof path, "Assets/%u.%s.meta", guid, extension_of(guid));
    snprintf(meta, sizeof meta, "fileFormatVersion: 2\nguid: %032u\n", guid);
    memory_host_put(in->host, path, meta);
    if (guid == SCRIPT) return;
    ll_text text = {0};
    write_asset(&text, guid);
    *strrchr(path, '.') = '\0';
    memory_host_put(in->host, path, text.data);
    ll__yaml_documents documents = {0};
    ll_error error;
    if (!ll__yaml_prepare(&text, &documents, &error)) bench_fail("%s: %s", path, error.message);
    ll_vec_free(&documents);
    ll_vec_push(&in->plain, text);
}

static ll_link *open_link(const project *in, const char *path) {
    ll_diagnostics problems = {0};
    ll_link *link = ll_link_open(&(ll_link_desc){.host = in->host, .path = path}, &problems);
    if (link) ll_link_problems(link, &problems);
    if (problems.list.count) bench_fail("%s: %s", path, problems.list.items[0].error.message);
    return link;
}

static void *open_project(void) {
    project *in = ll_alloc(sizeof *in);
    in->host = memory_host_create();
    in->host->list = list;
    for (uint32_t guid = 0; guid <= SCENE; guid++)
        if (extension_of(guid)) add_asset(in, guid);
    memory_host_put(in->host, "empty.scene.json", "{\"livelink\": 1}");
    in->empty = open_link(in, "empty.scene.json");
    return in;
}

static void close_project(void *fixture) {
    project *in = fixture;
    ll_link_close(in->empty);
    memory_host_destroy(in->host);
    LL_VEC_EACH (ll_text, text, &in->plain)
        ll_text_free(text);
    ll_vec_free(&in->plain);
    ll_free(in);
}

/* --- The rows --- */

static void parse(const ll_text *text) {
    yaml_parser_t parser;
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, (const unsigned char *)text->data, text->size);
    for (bool more = true; more;) {
        yaml_event_t event;
        if (!yaml_parser_parse(&parser, &event)) bench_fail("libyaml: %s", parser.problem);
        more = event.type != YAML_STREAM_END_EVENT;
        yaml_event_delete(&event);
    }
    yaml_parser_delete(&parser);
}

static void import(const project *in) {
    ll_diagnostics warnings = {0};
    ll_import_desc desc = {in->host, SCENE_PATH, .warnings = &warnings,
                           .cache = ll_import_cache_create(), .schema = ll_link_schema(in->empty)};
    ll_save save = {0};
    ll_error error;
    if (!ll_import_unity_files(&desc, "out.scene.json", &save, &error))
        bench_fail("%s", error.message);
    if (warnings.list.count || save.files.count != 1 + PREFABS)
        bench_fail("the import is not whole");
    ll_import_cache_destroy(desc.cache);
    LL_VEC_EACH (ll_save_file, file, &save.files)
        ll_text_free(&file->content);
    ll_vec_free(&save.files);
}

static double sample(void *fixture, bench_side side, int opens) {
    const project *in = fixture;
    ll_link *link = NULL;
    double start = bench_cpu_now();
    if (side == BENCH_BASELINE) {
        LL_VEC_EACH (const ll_text, text, &in->plain)
            parse(text);
    } else if (opens) {
        link = open_link(in, SCENE_PATH);
    } else {
        import(in);
    }
    double seconds = bench_cpu_now() - start;
    ll_link_close(link);
    return seconds;
}

static const bench_row ROWS[] = {
    {"unity/import", "Import a Unity scene of 3,000 objects and 3,000 prefab instances",
     "libyaml parses its files", 3, ROUNDS, sample, false},
    {"unity/open", "Open it directly, and convert its 16,500 objects", "libyaml parses its files",
     3, ROUNDS, sample, true},
    {0},
};

const bench_suite bench_unity = {open_project, close_project, .rows = ROWS};
