// Small projects and conversations that between them use every feature and nearly every method.
import { MAIN_SCENE, scene } from "../e2e/support/project.mjs";
import { asset, ref, script } from "../e2e/support/unity.mjs";

const at = (position) => ({ Transform: { position, rotation: [0, 30, 0], scale: [1, 2, 1] } });
const thing = (id, components, more) => ({
  id,
  ...more,
  components: { ...at([1, 2, 3]), ...components },
});
const cube = { MeshRenderer: { mesh: "cube", color: [1, 0.5, 0, 1] } };

const types = {
  Health: {
    hp: { type: "f32", default: 100, min: 0, max: 500 },
    guard: { type: "entity" },
    gold: { type: "i64" },
    mood: { type: "enum", values: ["calm", "angry"] },
    bag: { type: "list", of: { type: "struct", fields: { label: "string", at: "vec2" } } },
  },
};
const Health = {
  hp: 80,
  guard: "tank/gun",
  gold: "-5",
  mood: "angry",
  bag: [{ label: "é", at: [1, 2] }],
};

const yard = {
  [MAIN_SCENE]: scene(
    [
      thing("ship", { ...cube, Health, Spin: {}, "Spin#2": { $enabled: false } }, { name: "Ship" }),
      thing("wing", { Bounce: {}, Unknown: { kept: [1] } }, { parent: "ship", active: false }),
      {
        id: "tank",
        prefab: "tank.scene.json",
        overrides: { "gun/tip": { "/components/Transform/position/1": 2 } },
      },
      thing(
        "rain",
        { Spawner: { prefab: "gun.scene.json", count: 2 }, GravitySettings: {} },
        { mode: "convert" },
      ),
    ],
    { types },
  ),
  "tank.scene.json": scene([
    thing("hull", cube),
    { id: "gun", parent: "hull", prefab: "gun.scene.json" },
  ]),
  "gun.scene.json": scene([
    thing("barrel", { Gravity: {} }),
    thing("tip", {}, { parent: "barrel" }),
  ]),
};

const town = {
  [MAIN_SCENE]: scene([
    thing("eye", { Viewer: {}, Camera: {}, Streaming: {}, LodSettings: {}, LightPoolSettings: {} }),
    thing("block", {
      SubScene: { scene: "block.scene.json", load: "distance" },
      LoadRequest: { loaded: true },
    }),
  ]),
  "block.scene.json": scene(
    [
      thing("tower", {
        Static: {},
        Hlod: { levels: [{ height: 0.3, root: "fine" }, { height: 0 }] },
      }),
      thing(
        "fine",
        { LodGroup: { levels: [{ height: 0.1, objects: ["wall"] }] } },
        { parent: "tower" },
      ),
      thing("wall", cube, { parent: "fine" }),
      thing("lamp", {
        Light: {},
        PooledLight: {},
        Section: { number: 2 },
        Health: { ...Health, guard: "door" },
      }),
      thing("door", { BoxTrigger: {}, Extent: {}, Spin: {} }, { parent: "lamp" }),
    ],
    { types },
  ),
};

const waypoint = (x, i) => ({
  id: `w${i}`,
  parent: "road",
  components: { ...at([x, 20, i * 9]), RoadWaypoint: {} },
});
const streets = {
  [MAIN_SCENE]: scene([
    thing("ship", {
      PlayerShip: {},
      Viewer: {},
      TrafficObstacle: {},
      TriggerVisitor: {},
      SoundSettings: {},
    }),
    thing("rules", {
      TrafficSettings: { vehicles: ["car.scene.json"] },
      TrafficSoundSettings: { engines: ["a.wav"], flyBys: ["a.wav"] },
      MusicSettings: { layers: [{ clip: "a.wav", volume: 1 }] },
    }),
    thing("road", { Road: { startWith: 3 } }),
    ...[0, 60, 120, 200].map(waypoint),
    thing("vent", {
      SoundEmitter: { clips: ["a.wav"] },
      SoundFieldSettings: {},
      BoxTrigger: {},
      MusicTrigger: {},
    }),
  ]),
  "car.scene.json": scene([thing("car", { ...cube, VehicleSound: {} })]),
};

const flat = (id, y, components) => ({
  id,
  components: {
    Transform: { position: [0, y, 0], rotation: [0, 0, 10], scale: [1, 1, 1] },
    ...components,
  },
});
const corners = [
  [0, 0],
  [2, 0],
  [1, 0.5],
  [1, 2],
];
const bodies = {
  [MAIN_SCENE]: scene([
    flat("floor", 0, {
      EdgeCollider2D: { points: corners },
      BoxCollider2D: {},
      Physics2DSettings: {},
    }),
    flat("ball", 0.8, {
      Rigidbody2D: {},
      CircleCollider2D: {},
      SpriteRenderer: {},
      ParticleEmitter: {},
    }),
    flat("crate", 1.5, {
      Rigidbody2D: {},
      CapsuleCollider2D: {},
      PolygonCollider2D: { paths: [corners] },
    }),
    flat("sky", 9, { Environment: {}, Extras: {}, Systems: { disabled: ["Spin"], order: [] } }),
  ]),
};

export const PROJECTS = { yard, town, streets, bodies };

const set = (id, path, value) => ({ op: "set", id, path, value });
const edit = (...ops) => ["scene.edit", { ops, author: "a" }];
const camera = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, -1, 0, 0, -0.2, 0];
const look = { camera, margin: 1, minSize: 0.01, keep: ["ship"], extents: { "a.glb": 2 } };
const filter = {
  all: ["Translation"],
  any: ["Spin", "Health"],
  none: ["Gravity"],
  includeDisabled: true,
};

export const CONVERSATIONS = {
  edits: [
    edit(set("ship", "/components/Health/bag/-", { label: "x" }), set("wing", "/active", true)),
    edit({ op: "create", id: "new", parent: "ship", before: "wing", components: at([0, 0, 0]) }),
    edit(
      { op: "move", id: "wing", parent: "tank/gun", keepWorld: true },
      { op: "duplicate", id: "new", ids: { new: "twin" } },
    ),
    edit({ op: "unset", id: "ship", path: "/components/Health/hp" }, { op: "delete", id: "new" }),
    edit({ op: "put", id: "twin", text: '{"id": "twin"}', after: null, gap: ", " }),
    edit({
      op: "declare",
      types: { Health: { ...types.Health, hp: { type: "i32", default: 1 } } },
    }),
    ["scene.undo", { author: "a" }],
    ["scene.redo", { author: "a", dryRun: false }],
  ],
  prefabs: [
    edit(set("tank/gun", "/name", "Gun"), { op: "apply", id: "tank/gun", path: "/name" }),
    edit({ op: "revert", id: "tank/gun/tip" }, set("gun.scene.json:tip", "/components/Spin", {})),
    edit(
      { op: "makePrefab", id: "ship", prefab: "ship.scene.json" },
      { op: "delete", id: "tank/gun/tip" },
    ),
    edit({
      op: "paste",
      objects: [{ id: "copy", prefab: "tank.scene.json" }],
      folder: "",
      parent: "rain",
    }),
    ["scene.undo", { author: "a" }],
  ],
  live: [
    ["play.step", { ticks: 2 }],
    ["play.input", { key: "Space", down: true }],
    ["world.edit", { ops: [{ op: "create", prefab: "gun.scene.json:barrel", parent: "ship" }] }],
    [
      "world.edit",
      {
        ops: [
          set("ship", "/components/Translation/value/0", 7),
          set("tank", "/components/Parent", { value: "rain" }),
        ],
      },
    ],
    [
      "world.edit",
      { ops: [set("tank", "/components/LinkedEntityGroup", { value: ["tank", "ship"] })] },
    ],
    ["scene.keep", { entity: "ship", paths: ["/components/Translation"] }],
    ["world.reset", { entity: "tank", descendants: true }],
    ["systems.edit", { system: "Gravity", enabled: true, settings: { acceleration: 2 } }],
    [
      "Viewer.look",
      { position: [1, 2, 3], rotation: [0, 0, 0, 1], fov: 60, near: 1, far: 9, aspect: 1 },
    ],
    ["Gravity.restart"],
  ],
  browsing: [
    ["scene.list", { parent: "ship", offset: 0, limit: 1 }],
    ["scene.search", { text: "i", component: "Spin", within: "ship", limit: 1 }],
    ...["inspect", "locate", "copy"].map((verb) => [`scene.${verb}`, { ids: ["ship", "tank"] }]),
    ...["get", "explain", "history"].map((verb) => [`scene.${verb}`, { id: "tank/gun" }]),
    ["world.query", { ...filter, components: ["Health"], limit: 1, cursor: "0" }],
    ["world.differences", { entities: ["ship"], limit: 5 }],
    ["world.spawned", { text: "~", offset: 0, limit: 5 }],
    ["project.list", { folder: "" }],
    ["world.get", { entity: "ship" }],
  ],
  following: [
    ["world.subscribe", { ...filter, rate: 60 }],
    ["viewport.subscribe", { components: ["RenderMesh"], state: "live", cull: true, ...look }],
    ["viewport.subscribe", { components: ["RenderMesh"], state: "editing", rate: 60 }],
    ["scene.subscribe", { since: 0 }],
    ...["play", "timeline", "presence", "events"].map((name) => [`${name}.subscribe`]),
    ["presence.set", { author: "a", name: "A", selection: ["ship"] }],
    edit(set("ship", "/components/MeshRenderer/color/0", 0), { op: "delete", id: "tank" }),
    ["viewport.look", { subscription: 2, ...look }],
    ["play.step", { ticks: 1 }],
    ["scene.open", { path: "tank.scene.json", discard: true }],
    ["unsubscribe", { subscription: 1 }],
  ],
  game: [
    [
      "game.attach",
      { name: "g", types: { Coin: { worth: "i32" } }, any: ["Spin"], limit: 9, resume: true },
    ],
    [
      "game.resume",
      {
        entities: [{ guid: "ship", name: "S", components: { Spin: { speed: 1 } } }, { guid: "x" }],
        more: false,
      },
    ],
    ["game.subscribe", { entities: ["ship"] }],
    ["game.ack", { batch: 1, rejected: [{ index: 0, reason: "no" }] }],
    ["game.report", { values: { ship: { "/components/Spin/speed": 2 } } }],
    edit(set("ship", "/components/Spin/speed", 3)),
    ["game.list"],
  ],
  time: [
    ["play.speed", { speed: 2 }],
    ["play.step", { ticks: 3 }],
    edit(set("ship", "/name", "Later")),
    ["play.step", { ticks: 2 }],
    ["record.rewind", { ticks: 3 }],
    ["timeline.get", { limit: 5 }],
    ["scene.save", { path: "copy.scene.json" }],
    ["asset.reload", { path: "gun.scene.json" }],
    ["play.stop"],
  ],
  subscenes: [
    ["subscene.open", { id: "block" }],
    edit(set("lamp", "/components/Section/number", 1), { op: "move", id: "door", parent: "eye" }),
    ["world.edit", { ops: [set("block", "/components/LoadRequest/loaded", false)] }],
    ["play.step", { ticks: 2 }],
    ["scene.undo", { author: "a" }],
    ["subscene.list"],
  ],
};

/** The nodes of a glTF file, for the meshes of `square`. */
export const MODEL = {
  scene: 0,
  scenes: [{ nodes: [0, 3] }],
  nodes: [
    {
      name: "Top",
      children: [1, 2],
      translation: [1, 2, 3],
      rotation: [0, 0, 0, 1],
      scale: [1, 1, 1],
    },
    { name: "Same", mesh: 0, matrix: [-2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 10, 0, 0, 1] },
    { name: "Same", mesh: 1, extras: { hp: 1, tags: ["a"] }, camera: 1 },
    { camera: 0, extensions: { KHR_lights_punctual: { light: 0 } } },
  ],
  cameras: [
    { type: "perspective", perspective: { yfov: 1, znear: 0.1, zfar: 9 } },
    { type: "orthographic", orthographic: { xmag: 1, ymag: 1, znear: 0, zfar: 9 } },
  ],
  extensions: {
    KHR_lights_punctual: {
      lights: [
        {
          type: "spot",
          color: [1, 1, 1],
          intensity: 2,
          range: 5,
          spot: { innerConeAngle: 0.1, outerConeAngle: 0.5 },
        },
      ],
    },
  },
};

export const UNITY_COMPONENTS = [
  [
    "Light",
    "m_Type: 0",
    "m_Intensity: 2",
    "m_Range: 5",
    "m_SpotAngle: 30",
    "m_Color: {r: 1, g: 1, b: 1, a: 1}",
  ],
  ["Camera", "field of view: 60", "near clip plane: 0.3", "far clip plane: 99", "orthographic: 0"],
  [
    "Rigidbody2D",
    "m_BodyType: 0",
    "m_Mass: 1",
    "m_Constraints: 4",
    "m_LinearDamping: 2",
    "m_Enabled: 1",
  ],
  ["BoxCollider2D", "m_IsTrigger: 0", "m_Size: {x: 2, y: 3}", "m_Offset: {x: 1, y: 0}"],
  [
    "PolygonCollider2D",
    "m_Points:",
    "  m_Paths:",
    "  - - {x: 0, y: 0}",
    "    - {x: 1, y: 0}",
    "    - {x: 1, y: 1}",
  ],
  [
    "SpriteRenderer",
    `m_Sprite: ${asset("hero.png", 21300000)}`,
    "m_SortingOrder: -3",
    "m_FlipX: 1",
  ],
  [
    "LODGroup",
    "m_Size: 2",
    "m_LODs:",
    "- screenRelativeHeight: 0.5",
    "  renderers:",
    `  - renderer: ${ref(905)}`,
  ],
  script(
    "Aim.cs",
    'label: "\\u8239 #1"',
    "spot: {x: 1, y: 2, z: 3}",
    "waves:",
    "- size: 3",
    "  kinds: 0100000002000000",
  ),
];
