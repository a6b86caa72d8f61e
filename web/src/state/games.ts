// The attached games, with what they report of the selected object.
import type { DescribedMethods } from "@livelink/client";
import { effect, signal } from "@preact/signals";
import { client, connection } from "./connection";
import { reportRead } from "./notices";
import { selected } from "./selection";

export type Game = DescribedMethods["game.list"][1]["games"][number];
export type Rejection = Game["rejections"][number];

declare module "@livelink/client" {
  interface Subscriptions {
    "game.subscribe": [{ entities: string[] }, { games: Game[] }];
  }
}

export const games = signal<readonly Game[]>([]);

effect(() => {
  const subscription = client.subscribe(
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
