import type { PlayStatus } from "@livelink/client";
import { batch, signal } from "@preact/signals";
import { client } from "./connection";
import { attempt, reportRead } from "./notices";
import { refreshInfo } from "./scene";

export const playState = signal<PlayStatus["state"]>("stopped");
export const tick = signal(0);
export const unsaved = signal(false);

export function control(action: "start" | "pause" | "step" | "stop"): void {
  attempt(action, client.call(`play.${action}`, {}));
}

client.subscribe(
  "play.subscribe",
  {},
  {
    event: (status) => {
      // Someone's save may have given the scene another path.
      if (unsaved.value && !status.unsaved) refreshInfo().catch(reportRead);
      batch(() => {
        playState.value = status.state;
        tick.value = status.tick;
        unsaved.value = status.unsaved;
      });
    },
    error: reportRead,
  },
);
