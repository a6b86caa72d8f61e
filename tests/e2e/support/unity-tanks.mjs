// A Unity project with nested prefabs, a variant, and every kind of override.
import {
  asset,
  attached,
  builtIn,
  file,
  instance,
  material,
  nested,
  object,
  ref,
  script,
  stub,
} from "./unity.mjs";

export const GUN_IN_TANK = -4611686018427387000n;
const TANK_IN_VARIANT = 7000000000000000001n;
const inVariant = (id) => nested(id, TANK_IN_VARIANT);
const gunInVariant = (id) => inVariant(nested(id, GUN_IN_TANK));
const RED = [
  ["MeshFilter", `m_Mesh: ${builtIn(10202)}`],
  ["MeshRenderer", "m_Materials:", `- ${asset("Red.mat", 2100000)}`],
];

export const gun = (position, ...lines) =>
  file(
    object(100, "Gun", {
      components: [script("Aim.cs", `at: ${ref(201)}`, "marks:", "- 1", ...lines)],
    }),
    object(200, "Barrel", { parent: 101, position, components: RED }),
  );

export const FILES = {
  "Aim.cs": null,
  "Red.mat": material({ _Color: [1, 0, 0] }),
  "Blue.mat": material({ _Color: [0, 0, 1] }),
  "Parts/Gun.prefab": gun([1, 2, 3]),
  "Tank.prefab": file(
    object(10, "Tank", {
      components: [1, 2].map((radius) => ["CircleCollider2D", `m_Radius: ${radius}`]),
    }),
    object(20, "Flag", { parent: 11 }),
    object(30, "Tassel", { parent: 21 }),
    instance(GUN_IN_TANK, "Parts/Gun.prefab", { parent: 11 }),
  ),
  "Heavy.prefab": file(
    instance(TANK_IN_VARIANT, "Tank.prefab", {
      changes: [[nested(201, GUN_IN_TANK), "m_LocalPosition.x", 10]],
      removed: [12],
    }),
    stub("Transform", inVariant(11), TANK_IN_VARIANT, "Tank.prefab", 11),
    object(20, "Armour", { parent: inVariant(11) }),
  ),
  "Main.unity": file(
    instance(1, "Heavy.prefab", {
      changes: [
        [inVariant(10), "m_Name", "Boss"],
        [inVariant(11), "m_LocalPosition.z", 100],
        [gunInVariant(201), "m_LocalPosition.y", 20],
        [gunInVariant(203), "m_Materials.Array.data[0]", "", asset("Blue.mat", 2100000)],
        [gunInVariant(102), "marks.Array.data[1]", 2.5],
        [gunInVariant(102), "marks.Array.size", 2],
        [20, "m_IsActive", 0],
        [999, "m_Name", "Stale"],
      ],
      removedObjects: [inVariant(20)],
    }),
    stub("GameObject", 2, 1, "Heavy.prefab", gunInVariant(200)),
    stub("Transform", 3, 1, "Heavy.prefab", gunInVariant(201)),
    attached(4, 2, script("Aim.cs", `at: ${ref(50)}`)),
    object(50, "Scope", { parent: 3 }),
    instance(60, "Tank.prefab"),
  ),
};
