// Amounts, as people read them.
import { round } from "./numbers";

export const TICKS_PER_SECOND = 60;

/** `1:05`, or with `exact`, `1:05.25`. */
export function spellTicks(ticks: number, exact = false): string {
  const whole = Math.floor(ticks / TICKS_PER_SECOND);
  const two = (value: number): string => String(Math.floor(value)).padStart(2, "0");
  const hundredths = exact ? `.${two(((ticks % TICKS_PER_SECOND) * 100) / TICKS_PER_SECOND)}` : "";
  return `${Math.floor(whole / 60)}:${two(whole % 60)}${hundredths}`;
}

export function spellBytes(bytes: number): string {
  if (bytes < 1000) return `${bytes} B`;
  return bytes < 999_500 ? `${Math.round(bytes / 1e3)} kB` : `${round(bytes / 1e6, 1)} MB`;
}

export function spellCount(count: number): string {
  return count.toLocaleString("en");
}

export function spellClock(milliseconds: number): string {
  return new Date(milliseconds).toLocaleTimeString(undefined, { hourCycle: "h23" });
}

export function spellEntities(count: number): string {
  return count === 1 ? "1 entity" : `${spellCount(count)} entities`;
}
