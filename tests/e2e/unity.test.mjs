// Unity's files through the real binary: objects, components and scripts, and what goes wrong.
import assert from "node:assert/strict";
import { appendFileSync, existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { run, serve } from "./support/livelink.mjs";
import {
  asset,
  builtIn,
  convert,
  document,
  file,
  instance,
  material,
  object,
  ref,
  script,
  unityProject,
} from "./support/unity.mjs";

const SCENE = "Assets/Scenes/Main.unity";
const project = (scene, files) => unityProject({ "Scenes/Main.unity": scene, ...files });
const open = (scene, files) => convert(join(project(scene, files), SCENE));
const mesh = (link, ...materials) => [
  ["MeshFilter", `m_Mesh: ${link}`],
  ["MeshRenderer", "m_Enabled: 1", "m_Materials:", ...materials.map((each) => `- ${each}`)],
];

function assertNear(actual, expected) {
  const near = expected.every((each, index) => Math.abs(each - actual[index]) < 1e-4);
  assert.ok(near, `${actual} is not ${expected}`);
}

/** Serves one object with these components, and gives them as they are authored. */
async function authored(t, components, files) {
  const folder = project(file(object(10, "A", { components })), files);
  const server = await serve(t, { folder, path: SCENE });
  const { entities } = await server.call("world.query", { all: ["Translation"] });
  return (await server.call("scene.get", { id: entities[0].guid })).components;
}

const TREE = file(
  object(-9223372036854775808n, '"\\u8ECA \\uD83D\\uDE00"', {
    position: [1, 2, 3],
    transform: [
      "m_LocalRotation: {x: 0, y: 0.70710678, z: 0, w: 0.70710678}",
      "m_LocalScale: {x: 2, y: 2, z: 2}",
    ],
  }),
  object(20, "'it''s a long\n    name'", {
    parent: -9223372036854775807n,
    position: [0, 0, 1],
    active: 0,
  }),
  object(30, "007", { parent: 21 }),
  object(40, '"cut \\uD83D"'),
);

test("names, poses and activity carry over, however the file was saved", async () => {
  const variants = [TREE, `\uFEFF${TREE}`, TREE.replaceAll("\n", "\r\n"), TREE.trimEnd()];
  for (const text of variants) {
    const folder = unityProject({ "A.UNITY": text });
    const { objects, at, report } = await convert(join(folder, "Assets/A.UNITY"));
    assert.deepEqual([objects.length, at("cut \uFFFD").active, report], [4, true, ""]);
    assertNear(at("車 😀").position, [1, 2, -3]);
    assertNear(at("車 😀/it's a long name").position, [3, 2, -3]);
    assert.deepEqual([at("車 😀").active, at("車 😀/it's a long name/007").active], [true, false]);
  }
});

test("a # is text, as Unity writes it, except where only a person could have put it", async () => {
  const long = "a".repeat(80);
  const { objects } = await open(
    file(
      object(10, "Enemy #2 #", { active: "0 # for now" }),
      object(20, `${long}\n    #3 b`, { transform: ["# moved", "m_Children: [] # none"] }),
    ),
  );
  assert.deepEqual(
    objects.map(({ name, active }) => [name, active]),
    [
      ["Enemy #2 #", false],
      [`${long} #3 b`, true],
    ],
  );
});

test("order comes from SceneRoots, m_Children and m_RootOrder", async (t) => {
  const order = async (scene) => {
    const folder = project(scene, { "P.prefab": file(object(1, "P")) });
    const server = await serve(t, { folder, path: SCENE });
    const names = async (parent) => (await server.call("scene.list", { parent })).objects;
    const top = await names(undefined);
    return [...top, ...(await names(top[0].id))].map(({ name }) => name).join("");
  };
  const children = ["m_Children:", `- ${ref(41)}`, `- ${ref(31)}`];
  const below = object(30, "x", { parent: 21 }) + object(40, "y", { parent: 21 });
  const roots = document("SceneRoots", 9223372036854775807n, [
    "m_Roots:",
    ...[21, 50, 11].map((id) => `- ${ref(id)}`),
  ]);
  const listed = [object(10, "A"), object(20, "B", { transform: children }), below];
  assert.equal(await order(file(...listed, instance(50, "P.prefab"), roots)), "BPAyx");
  const numbered = file(
    object(10, "A", { transform: ["m_RootOrder: 2"] }),
    object(20, "B", { transform: ["m_RootOrder: 0", ...children] }),
    below,
    instance(50, "P.prefab", { changes: [[2, "m_RootOrder", 1]] }),
  );
  assert.equal(await order(numbered), "BPAyx");
});

test("built-in meshes take their materials' colours, made linear", async () => {
  const stale = { _BaseColor: [0, 1, 0], _Color: [0.5, 0, 0] };
  const standard = "m_Shader: {fileID: 46, guid: 0000000000000000f000000000000000, type: 0}";
  const { at, report } = await open(
    file(
      object(10, "old", { components: mesh(builtIn(10209), asset("Old.mat", 2100000)) }),
      object(20, "new", { components: mesh(builtIn(10206), asset("Variant.mat", 2100000)) }),
    ),
    {
      "Old.mat": material(stale, standard),
      "New.mat": material(stale),
      "Variant.mat": material({}, `m_Parent: ${asset("New.mat", 2100000)}`),
    },
  );
  const [old, variant] = ["old", "new"].map((name) => at(name).components.RenderMesh);
  assert.deepEqual([old.mesh, variant.mesh, report], ["plane10m", "cylinder2m", ""]);
  assertNear(old.color, [0.21404, 0, 0, 1]);
  assertNear(variant.color, [0, 1, 0, 1]);
});

test("lights and cameras", async (t) => {
  const { Light, Camera } = await authored(t, [
    [
      "Light",
      "m_Enabled: 0",
      "m_Type: 0",
      "m_Range: 7",
      "m_SpotAngle: 50",
      "m_Shadows: {m_Type: 2}",
    ],
    ["Camera", "orthographic: 1", "orthographic size: 3", "far clip plane: 20"],
  ]);
  assert.deepEqual(Light, {
    type: "spot",
    range: 7,
    outerAngle: 25,
    shadows: true,
    $enabled: false,
  });
  assert.deepEqual(Camera, { projection: "orthographic", size: 3, far: 20 });
});

test("a LOD group names its renderers' objects", async () => {
  const level = (height, renderer) => [
    `- screenRelativeHeight: ${height}`,
    "  renderers:",
    `  - renderer: ${ref(renderer)}`,
    `  - renderer: ${ref(0)}`,
  ];
  const group = ["LODGroup", "m_Size: 3", "m_LocalReferencePoint: {x: 0, y: 0, z: 1}", "m_LODs:"];
  const { at, report } = await open(
    file(
      object(10, "tree", { components: [[...group, ...level(0.5, 23), ...level(0.25, 33)]] }),
      object(20, "fine", { parent: 11, components: mesh(builtIn(10207)) }),
      object(30, "coarse", { parent: 11, components: mesh(builtIn(10210)) }),
    ),
  );
  const meshes = ["fine", "coarse"].map((name, index) => ({
    entity: at(`tree/${name}`).guid,
    levels: 1 << index,
  }));
  const expected = { size: 3, center: [0, 0, -1], heights: [0.5, 0.25], meshes };
  assert.deepEqual([at("tree").components.LodLevels, report], [expected, ""]);
});

test("2D components, as Unity 6 and older versions spell them", async (t) => {
  const files = {
    "Ice.physicsMaterial2D": file(
      document("PhysicsMaterial2D", 6200000, ["friction: 0.1", "bounciness: 0.5"]),
    ),
    "hero.png": null,
  };
  const body = ["Rigidbody2D", "m_BodyType: 1", "m_Mass: 0", "m_Constraints: 4"];
  const ice = `m_Material: ${asset("Ice.physicsMaterial2D", 6200000)}`;
  const six = await authored(
    t,
    [
      [...body, "m_LinearDamping: 2", "m_AngularDamping: 3"],
      ["BoxCollider2D", "m_CompositeOperation: 1", "m_Size: {x: 2, y: 3}", ice],
      ["BoxCollider2D", "m_IsTrigger: 1", "m_Offset: {x: 1, y: -1e-05}"],
      ["CapsuleCollider2D", "m_Direction: 1"],
      ["PolygonCollider2D", "m_Points:", "  m_Paths:", "  - - {x: 0, y: 0}", "    - {x: 1, y: 0}"],
      ["SpriteRenderer", `m_Sprite: ${asset("hero.png", -5)}`, "m_SortingOrder: -3", "m_FlipX: 1"],
    ],
    files,
  );
  const material = { custom: true, friction: 0.1, bounciness: 0.5 };
  const expected = { bodyType: "kinematic", mass: 0.0001, linearDrag: 2, angularDrag: 3 };
  assert.deepEqual(six, {
    ...six,
    Rigidbody2D: { ...expected, freezeRotation: true },
    BoxCollider2D: { size: [2, 3], usedByComposite: true, material },
    "BoxCollider2D#2": { isTrigger: true, offset: [1, -0.00001] },
    CapsuleCollider2D: { direction: "horizontal" },
    SpriteRenderer: { sprite: "../hero.png#-5", sortingOrder: -3, flipX: true },
  });
  assert.deepEqual(six.PolygonCollider2D.paths.flat(2), [0, 0, 1, 0]);
  const older = await authored(t, [
    [...body, "m_LinearDrag: 2", "m_AngularDrag: 3"],
    ["CircleCollider2D", "m_UsedByComposite: 1", "m_Radius: 2"],
  ]);
  assert.deepEqual(older.Rigidbody2D, six.Rigidbody2D);
  assert.deepEqual(older.CircleCollider2D, { radius: 2, usedByComposite: true });
});

test("a sheet whose sprites share a name, or are empty, still opens", async () => {
  const sprite = (id, width) =>
    `    - {name: tile, internalID: ${id}, rect: {x: 0, y: 0, width: ${width}, height: 1}}\n`;
  const components = [["SpriteRenderer", `m_Sprite: ${asset("tiles.png", 3)}`]];
  const folder = project(file(object(10, "A", { components })), { "tiles.png": null });
  const sprites = sprite(1, 1) + sprite(2, 0) + sprite(3, 1);
  const importer = `TextureImporter:\n  spriteMode: 2\n  spriteSheet:\n    sprites:\n${sprites}`;
  appendFileSync(join(folder, "Assets/tiles.png.meta"), importer);
  const { at } = await convert(join(folder, SCENE));
  assert.equal(at("A").components.RenderSprite.sprite, "../tiles.png:#sprite-1");
});

const TURRET = {
  "Turret.cs": `class Turret : MonoBehaviour {
    public bool armed = true; [SerializeField] int ammo; public string code; public List<int> ids;
    [field: SerializeField] public bool Seen { get; private set; }
  }`,
  "Spawner.cs": null,
  "Shell.prefab": file(object(1, "Shell", { components: [script("Turret.cs", "reach: 0.25")] })),
  "boom.wav": null,
};

const TURRETS = file(
  object(10, "A", {
    components: [
      script(
        "Turret.cs",
        ...["armed: 1", "ammo: 3", "code: 12", "reach: 5", "ids: 01000000ffffffff"],
        ...["<Seen>k__BackingField: 0", "seed: 9007199254740993", "tint: {r: 1, g: 0, b: 0, a: 1}"],
        ...[`target: ${ref(21)}`, `shell: ${asset("Shell.prefab", 1)}`],
        `sound: ${asset("boom.wav", 8300000)}`,
        ...["waves:", "- at: {x: 1, y: 2}", `  from: ${ref(20)}`],
      ),
      script("Spawner.cs", "rate: 2"),
      script("Gone.cs", "m_EditorClassIdentifier: Game::My.Space.Door", "open: 1"),
    ],
  }),
  object(20, "B"),
);

test("a MonoBehaviour is a data component, with editable fields and references", async (t) => {
  const server = await serve(t, { folder: project(TURRETS, TURRET), path: SCENE });
  const [a, b] = (await server.call("scene.list")).objects.map(({ id }) => id);
  const live = async () => (await server.call("world.get", { entity: a })).components;
  const { Turret, SpawnerScript, Door } = await live();
  assert.deepEqual(Turret, {
    ...{ armed: true, ammo: 3, code: "12", reach: 5, ids: [1, -1], tint: [1, 0, 0, 1] },
    ...{ "<Seen>k__BackingField": false, seed: "9007199254740993", sound: "../boom.wav" },
    ...{ target: b, shell: "../Shell.prefab:root", waves: [{ at: [1, 2], from: b }] },
  });
  assert.deepEqual([SpawnerScript, Door], [{ rate: 2 }, { open: 1 }]);

  const set = (field, value) => ({ op: "set", id: a, path: `/components/Turret/${field}`, value });
  await server.call("scene.edit", { ops: [set("reach", 5.5), set("target", a)] });
  assert.deepEqual((await live()).Turret, { ...Turret, reach: 5.5, target: a });
  const { created } = await server.call("world.edit", {
    ops: [{ op: "create", prefab: Turret.shell }],
  });
  const shell = await server.call("world.get", { entity: created[0] });
  assert.equal(shell.components.Turret.reach, 0.25);
});

test("what cannot be converted leaves a placeholder, and a line in the report", async () => {
  const joint = ["HingeJoint2D", "m_Enabled: 1"];
  const { at, report } = await open(
    file(
      object(10, "door", {
        components: [joint, ...mesh(asset("Door.fbx", 43), asset("no.mat", 1))],
      }),
      object(20, "gate", { components: [joint, ["MonoBehaviour", `m_Script: ${ref(0)}`]] }),
      instance(30, "Door.fbx", { changes: [[-8679921383154817045n, "m_LocalPosition.z", 4]] }),
      instance(40, "Gone.prefab", { changes: [[5, "m_Name", "Lost"]] }),
      instance(50, "Big.prefab"),
    ),
    { "Door.fbx": null, "Big.prefab": "version https://git-lfs.github.com/spec/v1\n" },
  );
  const lost = (name) => at(name).components.Unconverted.what.join();
  assert.match(lost("door"), /^HingeJoint2D,Assets\/Door.fbx,the missing asset \w{32}$/);
  for (const name of ["door", "Door"]) assert.equal(at(name).components.RenderMesh.mesh, "cube");
  assert.equal(lost("gate"), "HingeJoint2D,MonoBehaviour");
  assert.deepEqual([lost("Door"), at("Door").position], ["Assets/Door.fbx", [0, 0, -4]]);
  assert.match(lost("Lost"), /the prefab \w{32}/);
  assert.match(report, /Main\.unity:17:1: warning: HingeJoint2D is not converted \(2 times\)\n/);
  assert.match(report, /stands for Assets\/Big.prefab: this is a Git LFS pointer/);
  assert.equal(report.trimEnd().split("\n").length, 7, report);
});

test("a file that cannot be read says what it is, and where", async () => {
  const plain = file(object(10, "A"));
  for (const [content, message] of [
    ["", /:1:1: the file is empty/],
    ["version https://git-lfs.github.com/spec/v1\n", /Git LFS pointer.*git lfs pull/],
    [Buffer.from("\0\0\0\0\0\0\0\0\0\0\0\x16\0\0\0\x002022.3.1f1\0"), /binary.*Force Text/],
    [Buffer.from(`\uFEFF${plain}`, "utf16le"), /UTF-16; save it as UTF-8/],
    [plain.replace("  m_Name", "<<<<<<< HEAD\n  m_Name"), /:7:1: this is a git conflict marker/],
    [plain.replace("m_Name: A", "m_Name: {A"), /:8:\d+: this is not valid YAML/],
    [plain + object(10, "B"), /the id 10 is on line 3 too/],
    [file(object(10, "A", { parent: 21 }), object(20, "B", { parent: 11 })), /its own ancestor/],
    ['{"livelink": 1}', /not a Unity file/],
  ]) {
    const cwd = project(content);
    for (const command of [["convert"], ["import", "-o", "out.scene.json"]]) {
      const { status, stdout, stderr } = await run([...command, SCENE], { cwd });
      assert.deepEqual([status, stdout], [1, ""]);
      assert.match(stderr, /^Assets\/Scenes\/Main\.unity:\d+:\d+: [^\n]+\n$/);
      assert.match(stderr, message);
    }
    assert.equal(existsSync(join(cwd, "out.scene.json")), false);
  }
});
