/** Rounds to `decimals` places, and never gives -0. */
export function round(value: number, decimals: number): number {
  return Number(value.toFixed(decimals)) + 0;
}

/** Drops the digits that a 32-bit float cannot hold, such as the tail of 0.1 + 0.2. */
export function tidy(value: number): number {
  return Number(value.toPrecision(7)) + 0;
}

/** A number short enough to be read at a glance while it changes. */
export function brief(value: number): string {
  const size = Math.abs(value);
  return String(round(value, size >= 100 ? 0 : size >= 10 ? 1 : 2));
}
