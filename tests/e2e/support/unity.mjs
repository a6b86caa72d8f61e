// Small Unity projects, written as the editor writes them. Ids are BigInts or small numbers.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { run } from "./livelink.mjs";
import { makeProject } from "./project.mjs";

const CLASS_IDS = { GameObject: 1, Transform: 4, MonoBehaviour: 114, PrefabInstance: 1001 };

export const guidOf = (path) => createHash("md5").update(path).digest("hex");
export const ref = (id) => `{fileID: ${id}}`;
export const asset = (path, id) => `{fileID: ${id}, guid: ${guidOf(path)}, type: 3}`;
export const builtIn = (id) => `{fileID: ${id}, guid: 0000000000000000e000000000000000, type: 0}`;
export const vector = ([x, y, z]) => `{x: ${x}, y: ${y}, z: ${z}}`;
/** What a file calls that which one of its instances has from its prefab. */
export const nested = (source, instance) => BigInt.asUintN(63, BigInt(source) ^ BigInt(instance));

export function document(name, id, lines, { stripped = false } = {}) {
  const header = `--- !u!${CLASS_IDS[name] ?? 9} &${id}${stripped ? " stripped" : ""}`;
  return `${[header, `${name}:`, ...lines.map((line) => `  ${line}`)].join("\n")}\n`;
}

export const file = (...documents) =>
  `%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n${documents.join("")}`;

/** `component` is its class, then its lines. */
export const attached = (id, owner, [name, ...lines]) =>
  document(name, id, [`m_GameObject: ${ref(owner)}`, ...lines]);

export const script = (path, ...lines) => [
  "MonoBehaviour",
  `m_Script: ${asset(path, 11500000)}`,
  "m_Name: ",
  ...lines,
];

/** A GameObject. Its Transform's id is one more, and its components' follow that. */
export function object(id, name, options = {}) {
  const { parent = 0, position = [0, 0, 0], active = 1, transform = [], components = [] } = options;
  const all = [
    ["Transform", `m_LocalPosition: ${vector(position)}`, `m_Father: ${ref(parent)}`, ...transform],
    ...components,
  ];
  const idOf = (index) => BigInt(id) + BigInt(index + 1);
  const own = document("GameObject", id, [
    "m_Component:",
    ...all.map((_, index) => `- component: ${ref(idOf(index))}`),
    `m_Name: ${name}`,
    `m_IsActive: ${active}`,
  ]);
  return own + all.map((component, index) => attached(idOf(index), id, component)).join("");
}

/** `changes` are [target, propertyPath, value, objectReference]. */
export function instance(id, prefab, options = {}) {
  const { parent = 0, changes = [], removed = [], removedObjects = [], lines = [] } = options;
  const list = (key, ids) => [`  ${key}:`, ...ids.map((each) => `  - ${asset(prefab, each)}`)];
  return document("PrefabInstance", id, [
    "m_Modification:",
    `  m_TransformParent: ${ref(parent)}`,
    "  m_Modifications:",
    ...changes.flatMap(([target, path, value, reference = ref(0)]) => [
      `  - target: {fileID: ${target}, guid: ${guidOf(prefab)},`,
      "      type: 3}",
      `    propertyPath: ${path}`,
      `    value: ${value}`,
      `    objectReference: ${reference}`,
    ]),
    ...list("m_RemovedComponents", removed),
    ...list("m_RemovedGameObjects", removedObjects),
    ...lines,
    `m_SourcePrefab: ${asset(prefab, 100100000)}`,
  ]);
}

export const stub = (name, id, instanceId, prefab, source) =>
  document(
    name,
    id,
    [
      `m_CorrespondingSourceObject: ${asset(prefab, source)}`,
      `m_PrefabInstance: ${ref(instanceId)}`,
    ],
    { stripped: true },
  );

export const material = (color, ...lines) =>
  file(
    document("Material", 2100000, [
      ...lines,
      "m_SavedProperties:",
      "  m_Colors:",
      ...Object.entries(color).map(
        ([name, [r, g, b]]) => `  - ${name}: {r: ${r}, g: ${g}, b: ${b}, a: 1}`,
      ),
    ]),
  );

/** Puts the files under Assets, each with a .meta file. One that is null has only that. */
export function unityProject(files) {
  const entries = Object.entries(files).flatMap(([path, content]) => [
    [`Assets/${path}.meta`, `fileFormatVersion: 2\nguid: ${guidOf(path)}\n`],
    ...(content === null ? [] : [[`Assets/${path}`, content]]),
  ]);
  return makeProject(Object.fromEntries(entries));
}

/** The entities of the scene's own objects, each with its names from the root down, and the rest. */
export async function convert(path, ...args) {
  const { status, stdout, stderr } = await run(["convert", path, ...args]);
  assert.equal(status, 0, stderr);
  const { entities } = JSON.parse(stdout);
  const byGuid = new Map(entities.map((entity) => [entity.guid, entity]));
  const pathOf = (entity) =>
    entity ? [...pathOf(byGuid.get(entity.components.Parent?.value)), entity.name] : [];
  const objects = entities
    .filter(({ guid }) => !/[:#]/.test(guid))
    .map((entity) => ({
      ...entity,
      path: pathOf(entity),
      active: !entity.components.Disabled,
      position: entity.components.LocalToWorld.value.slice(12, 15),
    }));
  const at = (names) =>
    objects.find((each) => each.path.join("/") === names) ?? assert.fail(`no object ${names}`);
  return { entities, objects, at, report: stderr };
}
