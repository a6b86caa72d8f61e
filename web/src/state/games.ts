// The attached games, with what they report of the selected object.
import type { Json, Subscription } from "@livelink/client";
import { effect, signal } from "@preact/signals";
import { client, connection } from "./connection";
import { reportRead } from "./notices";
import { selected } from "./selection";

export interface Rejection {
  op: "create" | "set" | "unset" | "delete";
  guid: string;
  path?: string;
  reason: string;
}

export interface Game {
  game: number;
  name: string;
  state: "syncing" | "live" | "stalled";
  revision: number;
  entities: number;
  pending: number;
  accepted: number;
  rejected: number;
  rejections: Rejection[];
  problem?: string;
  /** By GUID, then by JSON Pointer into the entity. */
  values: Record<string, Record<string, Json>>;
}

declare module "@livelink/client" {
  interface Subscriptions {
    "game.subscribe": [{ entities: string[] }, { games: Game[] }];
  }
}

export const games = signal<readonly Game[]>([]);

effect(() => {
  const subscription: Subscription = client.subscribe(
    "game.subscribe",
    { entities: selected.value === null ? [] : [selected.value] },
    {
      event: (event) => {
        games.value = event.games;
      },
      error: reportRead,
    },
  );
  return () => subscription.close();
});

effect(() => {
  if (connection.value !== "connected") games.value = [];
});
