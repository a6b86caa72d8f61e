// Changing numbers by dragging sideways, or with the arrow keys.
import type { Field, Json } from "@livelink/client";
import { round } from "../../../lib/numbers";
import { randomToken } from "../../../lib/text";
import { reporting, type WidgetProps } from "./widget";

const SLACK_PIXELS = 3;
const PIXELS_PER_STEP = 4;
/** A bounded field is crossed in about this many steps. */
const STEPS_PER_RANGE = 50;
const WHOLE_RANGES: Record<string, [bigint, bigint]> = {
  i16: [-(2n ** 15n), 2n ** 15n - 1n],
  i32: [-(2n ** 31n), 2n ** 31n - 1n],
  u32: [0n, 2n ** 32n - 1n],
  i64: [-(2n ** 63n), 2n ** 63n - 1n],
  u64: [0n, 2n ** 64n - 1n],
};

export function isScalar({ type }: Field): boolean {
  return type in WHOLE_RANGES || type === "f32" || type === "f64";
}

/** 64-bit integers stay text, since a JavaScript number would round them. */
export function isLong({ type }: Field): boolean {
  return type === "i64" || type === "u64";
}

export function wholeOf(value: Json | undefined): bigint {
  return /^-?\d+$/.test(String(value)) ? BigInt(String(value)) : 0n;
}

function clamp<T extends number | bigint>(value: T, min: T, max: T): T {
  return value < min ? min : value > max ? max : value;
}

function stepOf({ type, min, max }: Field, value: number): number {
  if (type === "rotation") return 1;
  if (type === "color") return 0.02;
  const bounded = min !== undefined && max !== undefined && max > min;
  const size = bounded ? (max - min) / STEPS_PER_RANGE : Math.max(0.1, Math.abs(value) / 50);
  return 10 ** Math.floor(Math.log10(size));
}

/** `steps` on from `value`, within the field's range. */
function stepped(field: Field, value: Json, steps: number): Json {
  const range = WHOLE_RANGES[field.type];
  if (range) {
    const min = field.min === undefined ? range[0] : wholeOf(field.min);
    const max = field.max === undefined ? range[1] : wholeOf(field.max);
    const next = clamp(wholeOf(value) + BigInt(Math.round(steps)), min, max);
    return isLong(field) ? String(next) : Number(next);
  }
  const start = Number(value) || 0;
  const moved = Number((start + round(steps, 1) * stepOf(field, start)).toPrecision(12));
  const floor = field.type === "color" ? 0 : Number.NEGATIVE_INFINITY;
  return clamp(round(moved, 9), field.min ?? floor, field.max ?? Number.POSITIVE_INFINITY);
}

function pace({ shiftKey, altKey }: MouseEvent | KeyboardEvent): number {
  return shiftKey ? 10 : altKey ? 0.1 : 1;
}

/** Returns whether it is a key that steps. */
export function stepByKey(props: WidgetProps, event: KeyboardEvent): boolean {
  const way = { ArrowUp: 1, ArrowDown: -1 }[event.key];
  if (way === undefined) return false;
  reporting(
    props,
    props.set(props.values.map((value) => stepped(props.field, value, way * pace(event)))),
  );
  return true;
}

/** Follows a press. A drag is one undo step, and Escape takes it back; no drag is a `click`. */
export function scrub(props: WidgetProps, down: PointerEvent, click: () => void): void {
  const handle = down.currentTarget as HTMLElement;
  const gesture = randomToken();
  const listening = new AbortController();
  let last: number | undefined;
  let steps = 0;
  let sent = props.values;
  const send = (values: Json[]): void => {
    if (values.some((value, at) => value !== sent[at]))
      reporting(props, props.set(values, [], gesture));
    sent = values;
  };
  const move = (event: PointerEvent): void => {
    if (last === undefined && Math.abs(event.x - down.x) <= SLACK_PIXELS) return;
    steps += ((event.x - (last ?? down.x)) / PIXELS_PER_STEP) * pace(event);
    last = event.x;
    const taken = event.altKey ? steps : Math.round(steps);
    send(props.values.map((value) => stepped(props.field, value, taken)));
  };
  const end = (event: Event): void => {
    listening.abort();
    if (event.type === "pointerup" && last === undefined) click();
    else if (event.type !== "pointerup") send(props.values);
  };
  const cancel = (event: KeyboardEvent): void => {
    if (event.key !== "Escape") return;
    event.preventDefault();
    end(event);
  };

  // The press must not focus the field, but must still commit another that is being typed in.
  down.preventDefault();
  if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
  handle.setPointerCapture(down.pointerId);
  const options = { capture: true, signal: listening.signal };
  addEventListener("pointermove", move, options);
  addEventListener("pointerup", end, options);
  addEventListener("pointercancel", end, options);
  addEventListener("keydown", cancel, options);
}
