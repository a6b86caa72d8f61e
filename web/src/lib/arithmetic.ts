// What people type in a number's field: `2.5`, `0,5`, `(3 + 4) / 2`, or `+= 1` to change what is there.

type Operator = "+" | "-" | "*" | "/";

interface Numbers<T> {
  read(digits: string): T;
  apply(operator: Operator, a: T, b: T): T;
}

const TOKEN = /(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|\S/gi;
const TOKENS_MAX = 200;

const FLOATS: Numbers<number> = {
  read: Number,
  // Rounded, so that 0.1 + 0.2 is 0.3.
  apply: (operator, a, b) =>
    Number({ "+": a + b, "-": a - b, "*": a * b, "/": a / b }[operator].toPrecision(15)),
};

const INTEGERS: Numbers<bigint> = {
  read: (digits) =>
    /^\d+$/.test(digits) ? BigInt(digits) : fail(`${digits} is not a whole number`),
  apply(operator, a, b) {
    if (operator !== "/") return { "+": a + b, "-": a - b, "*": a * b }[operator];
    return b !== 0n && a % b === 0n ? a / b : fail(`${a} / ${b} is not a whole number`);
  },
};

function fail(message: string): never {
  throw new Error(message);
}

function evaluate<T extends number | bigint>(numbers: Numbers<T>, text: string, old: T): T {
  const plain = text.replaceAll("−", "-").replaceAll(",", ".");
  const tokens: string[] = plain.match(TOKEN) ?? [];
  const refuse = (): never => fail(`“${text}” is not a number`);
  const take = (...wanted: string[]): Operator | undefined =>
    wanted.includes(tokens[0] ?? "") ? (tokens.shift() as Operator) : undefined;

  const factor = (): T => {
    if (take("+")) return factor();
    if (take("-")) return -factor() as T;
    if (!take("("))
      return /\d/.test(tokens[0] ?? "") ? numbers.read(tokens.shift() ?? "") : refuse();
    const inner = sum();
    return take(")") ? inner : refuse();
  };
  const chain = (operand: () => T, operators: Operator[]) => (): T => {
    let value = operand();
    for (let next = take(...operators); next; next = take(...operators)) {
      value = numbers.apply(next, value, operand());
    }
    return value;
  };
  const sum = chain(chain(factor, ["*", "/"]), ["+", "-"]);

  if (tokens.length > TOKENS_MAX) refuse();
  const relative = tokens[1] === "=" ? take("+", "-", "*", "/") : undefined;
  if (relative) take("=");
  const value = relative ? numbers.apply(relative, old, sum()) : sum();
  return tokens.length === 0 && Number.isFinite(Number(value)) ? value : refuse();
}

export function evaluateNumber(text: string, old: number): number {
  return evaluate(FLOATS, text, old) + 0;
}

/** Exact at any size. */
export function evaluateInteger(text: string, old: bigint): bigint {
  return evaluate(INTEGERS, text, old);
}
