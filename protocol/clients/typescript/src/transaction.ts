// Operations that are gathered, then applied wholly or not at all, as one undo step.
import type { Edit, EditResult, Input, Operation } from "./types.js";

export type TransactionOptions = Omit<Edit, "ops">;

type Op = Operation<Input>;
type Details<Name> = Omit<Extract<Op, { op: Name }>, "op">;

/** A JSON Pointer from its parts, which may hold "/" and "~". */
export function pointer(...parts: (string | number)[]): string {
  return parts.map((part) => `/${`${part}`.replaceAll("~", "~0").replaceAll("/", "~1")}`).join("");
}

export class Transaction {
  readonly ops: Op[] = [];
  readonly #send: (ops: Op[]) => Promise<EditResult>;

  /** Use `client.transaction()`. */
  constructor(send: (ops: Op[]) => Promise<EditResult>) {
    this.#send = send;
  }

  /** Any operation, as the protocol spells it. */
  add(op: Op): this {
    this.ops.push(op);
    return this;
  }

  create(object: Details<"create"> = {}): this {
    return this.add({ op: "create", ...object });
  }

  set(id: string, path: string, value: Input): this {
    return this.add({ op: "set", id, path, value });
  }

  unset(id: string, path: string): this {
    return this.add({ op: "unset", id, path });
  }

  move(id: string, parent: string | null, how: Omit<Details<"move">, "id" | "parent"> = {}): this {
    return this.add({ op: "move", id, parent, ...how });
  }

  duplicate(id: string): this {
    return this.add({ op: "duplicate", id });
  }

  delete(id: string): this {
    return this.add({ op: "delete", id });
  }

  commit(): Promise<EditResult> {
    return this.#send(this.ops);
  }
}
