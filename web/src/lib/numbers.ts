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

/** Reads a number as people type it, with a decimal point or comma. */
export function parseNumber(text: string): number {
  const plain = text.trim().replace("−", "-").replace(",", ".");
  const value = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(plain) ? Number(plain) : Number.NaN;
  if (!Number.isFinite(value)) throw new Error(`“${text}” is not a number`);
  return value;
}
