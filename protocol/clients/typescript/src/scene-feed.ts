// The scene's edits in order, each once, across lost connections.
import type { Client, Subscription } from "./client.js";
import type { RpcError } from "./errors.js";
import type { SceneChanged } from "./types.js";

export interface SceneFollower {
  /** Edits follow from this revision: at first, and whenever what came before is not known. */
  reset?(revision: number): void;
  changed(edit: SceneChanged): void;
  error?(error: RpcError): void;
}

/** `since` is the last revision that an earlier run saw. */
export function followScene(client: Client, follower: SceneFollower, since?: number): Subscription {
  let seen = since;
  const reset = (revision: number): void => {
    seen = revision;
    follower.reset?.(revision);
  };
  return client.subscribe("scene.subscribe", () => ({ since: seen }), {
    start: ({ revision = 0, snapshotNeeded }) => {
      if (seen === undefined || snapshotNeeded) reset(revision);
    },
    event: (event) => {
      if (event.method === "scene.opened") reset(event.revision);
      if (event.method !== "scene.changed") return;
      seen = event.revision;
      follower.changed(event);
    },
    error: (error) => follower.error?.(error),
  });
}
