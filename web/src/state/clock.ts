// The world's time, for what the page animates by itself.
import { TICKS_PER_SECOND } from "../lib/units";
import { playState, tick } from "./play";
import { speed } from "./timeline";

/** How far the clock runs on without word from the server. */
const TICKS_AHEAD_MAX = 30;

let heard = { tick: 0, at: 0 };
let shown = 0;

function hear(): void {
  if (tick.peek() < heard.tick || playState.peek() !== "playing") shown = 0;
  heard = { tick: tick.peek(), at: performance.now() };
}

/** Exact unless playing. Then it fills in between the server's reports, and never runs back. */
export function worldSeconds(): number {
  const since = playState.peek() === "playing" ? (performance.now() - heard.at) / 1000 : 0;
  const ahead = Math.floor(since * TICKS_PER_SECOND * speed.peek());
  const ticks = heard.tick + Math.min(ahead, TICKS_AHEAD_MAX);
  shown = Math.max(shown, ticks);
  return shown / TICKS_PER_SECOND;
}

tick.subscribe(hear);
playState.subscribe(hear);
