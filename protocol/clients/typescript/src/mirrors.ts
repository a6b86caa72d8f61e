// Local copies of the live world. Each calls `changed` with the GUIDs that came, changed or went.
import type { Client, Subscription } from "./client.js";
import type { DescribedMethods } from "./described.js";
import { ErrorCode, RpcError } from "./errors.js";
import { applyPoses, type Frame } from "./frames.js";
import type { Components, Entity, Subscriptions, WorldChanged } from "./types.js";

export class WorldMirror {
  /** An entity that changes is replaced, so one that was read earlier stays as it was. */
  readonly entities = new Map<string, Entity>();
  readonly #subscription: Subscription;
  readonly #stopListening: () => void;
  readonly #waiting: { resolve(): void; reject(error: RpcError): void }[] = [];
  #current = false;
  #failure: RpcError | undefined;

  constructor(
    client: Client,
    filter: Subscriptions["world.subscribe"][0] = {},
    changed?: (guids: string[]) => void,
    error?: (error: RpcError) => void,
  ) {
    this.#stopListening = client.onConnection(() => {
      if (client.closed) this.close();
      else this.#settle(false);
    });
    this.#subscription = client.subscribe("world.subscribe", filter, {
      start: () => {
        const guids = empty(this.entities);
        changed?.(guids);
      },
      event: (event) => {
        const guids = this.#apply(event);
        if (!event.partial) this.#settle(true);
        changed?.(guids);
      },
      error: (refusal) => {
        this.#settle(false, refusal);
        error?.(refusal);
      },
    });
    if (client.closed) this.close();
  }

  /** False until the whole first state has come, and again while the connection is lost. */
  get current(): boolean {
    return this.#current;
  }

  /** Waits until it is `current`. Rejects if the filter is refused, or the mirror is closed. */
  ready(): Promise<void> {
    return new Promise((resolve, reject) => {
      this.#waiting.push({ resolve, reject });
      this.#settle(this.#current, this.#failure);
    });
  }

  close(): void {
    this.#stopListening();
    this.#subscription.close();
    this.#settle(false, new RpcError(ErrorCode.disconnected, "the mirror is closed"));
  }

  #settle(current: boolean, failure?: RpcError): void {
    this.#current = current;
    this.#failure = failure;
    if (!current && !failure) return;
    for (const { resolve, reject } of this.#waiting.splice(0)) {
      if (failure) reject(failure);
      else resolve();
    }
  }

  #apply({ destroyed, created, updated }: WorldChanged): string[] {
    for (const guid of destroyed) this.entities.delete(guid);
    for (const entity of created) this.entities.set(entity.guid, entity);
    for (const { guid, name, components, removed } of updated) {
      const old = this.entities.get(guid);
      if (!old) continue;
      const merged = { ...old.components, ...components };
      for (const type of removed) delete merged[type];
      this.entities.set(guid, { guid, name: name ?? old.name, components: merged });
    }
    return destroyed.concat([...created, ...updated].map(({ guid }) => guid));
  }
}

interface Slot {
  guid: string;
  pose: Float32Array;
}

/** What a camera sees: the parameters of `viewport.look`. */
export type Gaze = Omit<DescribedMethods["viewport.look"][0], "subscription">;

export class PoseMirror {
  /** Each entity's LocalToWorld: 16 numbers, column-major, updated in place. */
  readonly poses = new Map<string, Float32Array>();
  /** The `components` asked for, of entities that have any. Those alike share one object. */
  readonly looks = new Map<string, Components>();
  readonly #slots: (Slot | undefined)[] = [];
  readonly #defined: Components[] = [];
  readonly #client: Client;
  /** All that `look` has said, for the next connection. */
  #gaze: Gaze | undefined;
  #id: number | undefined;
  readonly #subscription: Subscription;

  constructor(
    client: Client,
    params: Subscriptions["viewport.subscribe"][0],
    changed: (guids: string[]) => void,
    error?: (error: RpcError) => void,
  ) {
    let asked: Gaze | undefined;
    const ask = (): typeof params => {
      this.#id = undefined;
      asked = this.#gaze;
      if (!asked) return params;
      const { camera: _, ...rest } = params;
      return { ...rest, cull: true, ...asked };
    };
    this.#client = client;
    this.#subscription = client.subscribe("viewport.subscribe", ask, {
      start: ({ subscription }) => {
        this.#id = subscription;
        if (this.#gaze && this.#gaze !== asked) this.look(this.#gaze).catch((it) => error?.(it));
        this.#slots.length = this.#defined.length = 0;
        this.looks.clear();
        changed(empty(this.poses));
      },
      event: (frame) => changed(this.#apply(frame)),
      error,
    });
  }

  /** Moves the camera of one that culls. While connected, it resolves once the mirror has followed. */
  async look(gaze: Gaze): Promise<void> {
    const { keep, extents } = this.#gaze ?? {};
    this.#gaze = { ...(keep && { keep }), ...gaze, extents: { ...extents, ...gaze.extents } };
    if (this.#id === undefined || !this.#client.connected) return;
    await this.#client.call("viewport.look", { subscription: this.#id, ...gaze });
  }

  close(): void {
    this.#id = undefined;
    this.#subscription.close();
  }

  #apply(frame: Frame): string[] {
    const guids: string[] = [];
    const touch = (id: number): Slot => {
      const slot = this.#slots[id] as Slot;
      guids.push(slot.guid);
      return slot;
    };
    for (const id of frame.dropped) {
      const { guid } = touch(id);
      this.#slots[id] = undefined;
      this.poses.delete(guid);
      this.looks.delete(guid);
    }
    for (const { id, guid } of frame.bound) {
      const pose = new Float32Array(16);
      pose[15] = 1;
      this.#slots[id] = { guid, pose };
      this.poses.set(guid, pose);
    }
    for (const { look, components } of frame.defined) this.#defined[look] = components;
    for (const { id, look } of frame.dressed) {
      const { guid } = touch(id);
      const components = this.#defined[look];
      if (components) this.looks.set(guid, components);
      else this.looks.delete(guid);
    }
    applyPoses(frame, (id) => touch(id).pose);
    return guids;
  }
}

function empty(map: Map<string, unknown>): string[] {
  const keys = [...map.keys()];
  map.clear();
  return keys;
}
