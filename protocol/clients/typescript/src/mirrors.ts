// Local copies of the live world. Each calls `changed` with the GUIDs that came, changed or went.
import type { Client, Subscription } from "./client.js";
import { ErrorCode, RpcError } from "./errors.js";
import type { Frame } from "./frames.js";
import type { Entity, Subscriptions, WorldChanged } from "./types.js";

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

export class PoseMirror {
  /** Each entity's LocalToWorld: 16 numbers, column-major, updated in place. */
  readonly poses = new Map<string, Float32Array>();
  readonly #slots = new Map<number, { guid: string; pose: Float32Array }>();
  readonly #subscription: Subscription;

  constructor(
    client: Client,
    params: Subscriptions["viewport.subscribe"][0],
    changed: (guids: string[]) => void,
    error?: (error: RpcError) => void,
  ) {
    this.#subscription = client.subscribe("viewport.subscribe", params, {
      start: () => {
        this.#slots.clear();
        changed(empty(this.poses));
      },
      event: (frame) => changed(this.#apply(frame)),
      error,
    });
  }

  close(): void {
    this.#subscription.close();
  }

  #apply({ dropped, bound, matrices, positions }: Frame): string[] {
    const guids: string[] = [];
    const drop = (id: number): void => {
      const slot = this.#slots.get(id);
      if (!slot) return;
      this.#slots.delete(id);
      // The GUID may have been bound to another id since.
      if (this.poses.get(slot.guid) === slot.pose) this.poses.delete(slot.guid);
      guids.push(slot.guid);
    };
    dropped.forEach(drop);
    for (const { id, guid } of bound) {
      drop(id);
      const pose = new Float32Array(16);
      pose[15] = 1;
      this.#slots.set(id, { guid, pose });
      this.poses.set(guid, pose);
    }
    // Both kinds of record end with the matrix's last column.
    for (const { count, stride, ids, values } of [matrices, positions]) {
      const firstColumn = 4 - (stride - 1) / 3;
      for (let record = 0; record < count; record++) {
        let at = record * stride;
        const slot = this.#slots.get(ids[at++] as number);
        if (!slot) continue;
        for (let column = firstColumn; column < 4; column++) {
          for (let row = 0; row < 3; row++) slot.pose[column * 4 + row] = values[at++] as number;
        }
        guids.push(slot.guid);
      }
    }
    return guids;
  }
}

function empty(map: Map<string, unknown>): string[] {
  const keys = [...map.keys()];
  map.clear();
  return keys;
}
