// The shapes that cross the wire.
import type { DescribedMethods } from "./described.js";
import type { Frame } from "./frames.js";

export type Json = null | boolean | number | string | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };
/** A value to send. A bigint is how to give a 64-bit integer beyond 2^53. */
export type Input = Json | bigint | Input[] | { [key: string]: Input };
export type Components = Record<string, JsonObject>;

export interface Entity {
  guid: string;
  name: string;
  components: Components;
}

/** An object without a mode is converted. */
export type Mode = "stop" | "inject";

/** As in a scene file: whatever has its default is left out. */
export interface SceneObject {
  id: string;
  name?: string;
  parent?: string | null;
  active?: boolean;
  mode?: Mode;
  /** On an instance, the prefab's path. */
  prefab?: string;
  overrides?: JsonObject;
  components?: Components;
}

export interface Row {
  id: string;
  name: string;
  parent: string | null;
  active: boolean;
  activeInHierarchy: boolean;
  children: number;
  components: string[];
  problems: boolean;
  mode?: Mode;
  /** While a subscene is open, its roots are listed after the object's own children. */
  subscene?: "open" | "closed" | "copy";
  /** On an instance, the prefab's path. */
  prefab?: string;
  member?: true;
  /** The object in a prefab that an instance or a member follows. */
  source?: string;
  /** It differs from that object. */
  overridden?: true;
  /** How many entities it converted to besides its own. */
  additional?: number;
}

export interface Explanation {
  id: string;
  /** The object in a prefab that it follows. */
  source: string | null;
  entities: string[];
  converters: {
    component: string;
    phase: string;
    revision?: number;
    because: string;
    reads: string[];
    error?: string;
  }[];
  /** Why it has no entities. */
  unconverted?: string;
}

export type FieldType =
  | ("bool" | "i16" | "i32" | "u32" | "i64" | "u64" | "f32" | "f64")
  | ("vec2" | "vec3" | "vec4" | "quat" | "rotation" | "mat4" | "color")
  | ("string" | "entity" | "prefab" | "asset" | "enum" | "list" | "struct" | "json" | "blob");

export interface Field {
  type: FieldType;
  default: Json;
  description?: string;
  min?: number;
  max?: number;
  values?: string[];
  of?: Field;
  fields?: Record<string, Field>;
}

export interface ComponentType {
  name: string;
  description?: string;
  authoring: boolean;
  runtime: boolean;
  shared: boolean;
  derived: boolean;
  declared: boolean;
  fields: Record<string, Field>;
}

export interface Problem {
  severity: "error" | "warning";
  message: string;
  id?: string;
  path?: string;
  file?: string;
  line?: number;
  column?: number;
}

export interface SceneInfo {
  path: string;
  folder: string;
  imported: boolean;
  unsaved: boolean;
  objects: number;
  revision: number;
  errors: number;
  warnings: number;
}

export interface PlayStatus {
  state: "stopped" | "playing" | "paused";
  tick: number;
  revision: number;
}

export type Operation<Value = Json> =
  | { op: "set"; id: string; path: string; value: Value }
  | { op: "unset"; id: string; path: string }
  | {
      op: "create";
      id?: string;
      name?: string;
      parent?: string;
      before?: string;
      prefab?: string;
      components?: Record<string, Record<string, Value>>;
    }
  | { op: "delete" | "duplicate" | "open" | "close"; id: string }
  | { op: "paste"; objects: JsonObject[]; folder?: string; parent?: string | null }
  | { op: "revert" | "apply"; id: string; path?: string }
  | { op: "makePrefab"; id: string; prefab: string }
  | { op: "move"; id: string; parent: string | null; before?: string; keepWorld?: boolean };

export interface Edit {
  ops: Operation<Input>[];
  author?: string;
  label?: string;
  gesture?: string;
  ifRevision?: number;
  dryRun?: boolean;
}

/** A value on which the bake and the live world disagree. */
export interface Difference {
  guid: string;
  path: string;
  authored?: Json;
  runtime?: Json;
}

export interface EditResult {
  revision: number;
  created: string[];
  converted: number;
  /** The game's values that the edit replaced. */
  overwritten?: Difference[];
  /** What the edit changed, but the game had removed. */
  missed?: { guid: string; path?: string }[];
  problems?: Problem[];
}

export interface ChangeSet {
  created: Entity[];
  destroyed: string[];
  changed: { guid: string; path: string; old?: Json; new?: Json }[];
}

export interface Filter {
  entities?: string[];
  all?: string[];
  any?: string[];
  none?: string[];
  components?: string[];
  includeDisabled?: boolean;
  includePrefab?: boolean;
}

/** An unsaved value that lost to a file. Either value is absent where that side had nothing. */
export interface Conflict {
  conflict: number;
  id: string;
  path: string;
  file: string;
  lost?: Json;
  won?: Json;
}

export type Cursor = string | number;
type Page = { cursor?: Cursor; limit?: number };
type None = Record<string, never>;

/**
 * Parameters and results, in the shapes above. The other methods are typed by described.ts. To
 * type one of your own: `declare module "@livelink/client" { interface Methods { … } }`.
 */
export interface Methods {
  "rpc.discover": [None, JsonObject];
  "schema.list": [None, { types: ComponentType[] }];
  "scene.info": [None, SceneInfo];
  "scene.open": [{ path: string; discard?: boolean }, SceneInfo];
  "scene.get": [{ id: string }, SceneObject];
  "scene.list": [
    Page & { parent?: string | null; offset?: number },
    { objects: Row[]; total: number; cursor: Cursor | null },
  ];
  "scene.search": [
    Page & { text?: string; component?: string; orComponent?: boolean; within?: string | null },
    { objects: (Row & { ancestors: string[] })[]; cursor: Cursor | null },
  ];
  "scene.problems": [None, { problems: Problem[]; errors: number; warnings: number }];
  "scene.explain": [{ id: string }, Explanation];
  "scene.edit": [Edit, EditResult];
  "scene.keep": [
    Omit<Edit, "ops"> & { entity: string; paths?: string[] },
    EditResult & { ops: Operation[]; skipped?: { path: string; reason: string }[] },
  ];
  "asset.reload": [{ path: string; author?: string }, EditResult];
  "scene.conflicts": [
    { after?: number; limit?: number },
    { conflicts: Conflict[]; total: number; dropped: number },
  ];
  "scene.resolve": [
    { conflict: number; take: "lost" | "won"; author?: string },
    { revision: number; remaining: number },
  ];
  "scene.undo": [Pick<Edit, "author" | "ifRevision" | "dryRun">, EditResult];
  "scene.redo": Methods["scene.undo"];
  "scene.skipUndo": [{ author?: string }, null];
  "scene.save": [{ path?: string; replace?: boolean }, { written: string[] }];
  "world.get": [{ entity: string }, Entity];
  "world.query": [Filter & Page, { entities: Entity[]; cursor: Cursor | null }];
  "world.edit": [{ ops: Operation<Input>[]; author?: string }, { created: string[] }];
  "world.differences": [
    Page & { entities?: string[] },
    { changed: Difference[]; spawned: string[]; destroyed: string[]; cursor: Cursor | null },
  ];
  "world.reset": [
    { entity: string; paths?: string[]; descendants?: boolean; author?: string },
    null,
  ];
  "world.hash": [None, { hash: string; tick: number }];
  "world.verify": [None, { equal: boolean; differences: ChangeSet; stale: string[] }];
  "play.start": [None, PlayStatus];
  "play.pause": [None, PlayStatus];
  "play.stop": [None, PlayStatus];
  "play.status": [None, PlayStatus];
  "play.step": [{ ticks?: number }, PlayStatus];
  "play.input": [{ key: string; down: boolean }, { tick: number }];
}

export interface SceneChanged {
  method: "scene.changed";
  revision: number;
  author: string;
  label?: string;
  gesture?: string;
  /** A file that changed on disk, from the scene's folder. */
  asset?: string;
  /** The types that came, changed or went. */
  types?: string[];
  ops: Operation[];
  changes: ChangeSet;
}

export interface SceneOpened {
  method: "scene.opened";
  revision: number;
  path: string;
}

export interface SceneProblemsChanged {
  method: "scene.problemsChanged";
  revision: number;
}

export interface WorldChanged {
  method: "world.changed";
  tick: number;
  revision: number;
  created: Entity[];
  updated: { guid: string; name?: string; components: Components; removed: string[] }[];
  destroyed: string[];
  /** More of the first state follows. */
  partial?: boolean;
}

export interface PlayChanged extends PlayStatus {
  method: "play.changed";
  unsaved: boolean;
}

/** Each subscription's parameters, and what it delivers: a notification's params and method. */
export interface Subscriptions {
  "scene.subscribe": [{ since?: number }, SceneChanged | SceneOpened | SceneProblemsChanged];
  "world.subscribe": [Filter & { rate?: number }, WorldChanged];
  "play.subscribe": [None, PlayChanged];
  "viewport.subscribe": [DescribedMethods["viewport.subscribe"][0], Frame];
}
