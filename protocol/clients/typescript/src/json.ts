// JSON that loses no digits. The server writes 64-bit fields as strings, but hands back a bare
// number as a file or another client spelled it.

const MAY_HOLD_LONG_INTEGER = /[:,[]\s*-?(?:\d{17}|9\d{15})/;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
const LONG_INTEGER = /^-?\d{16,}$/;

/** A whole number whose digits a `number` would change becomes a decimal string. */
export function parseExactly(text: string): unknown {
  if (!MAY_HOLD_LONG_INTEGER.test(text)) return JSON.parse(text);
  const quote = (token: string): string =>
    LONG_INTEGER.test(token) && String(Number(token)) !== token ? `"${token}"` : token;
  return JSON.parse(text.replace(STRING_OR_NUMBER, quote));
}

/** Takes bigints, and refuses the numbers that JSON would turn into null. */
export function stringifyExactly(message: object): string {
  return JSON.stringify(message, (key, value: unknown) => {
    if (typeof value === "bigint") {
      return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
    }
    if (typeof value === "number" && !Number.isFinite(value)) {
      throw new RangeError(`cannot send ${value}, at "${key}": JSON has only finite numbers`);
    }
    return value;
  });
}
