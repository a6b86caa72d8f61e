// The methods that the hierarchy and the properties read with.
import type { JsonObject, Row, SceneObject } from "@livelink/client";

export interface Located extends Row {
  /** From the root down. */
  ancestors: string[];
  /** Each ancestor's place among its siblings, then its own. */
  indexes: number[];
}

export interface Inspected {
  object: SceneObject;
  /** The object in a prefab that it follows, and the JSON Pointers at which it differs from that. */
  source: string | null;
  overridden: string[];
}

export interface Counterpart {
  authoring: string;
  runtime: string;
  field?: string;
}

export interface Copied {
  folder: string;
  objects: JsonObject[];
}

declare module "@livelink/client" {
  interface Methods {
    "scene.locate": [{ ids: readonly string[] }, { objects: Located[] }];
    "scene.inspect": [
      { ids: readonly string[] },
      { objects: Inspected[]; counterparts: Counterpart[] },
    ];
    "scene.copy": [{ ids: readonly string[] }, Copied];
    "world.spawned": [
      { text?: string; offset?: number; limit?: number },
      { total: number; entities: { guid: string; name: string }[] },
    ];
    "project.list": [
      { folder?: string },
      { files: string[]; folders: string[]; complete: boolean; unwritten: string[] },
    ];
  }
}
