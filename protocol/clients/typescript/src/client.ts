// JSON-RPC over one WebSocket that reconnects by itself. Subscriptions outlive a connection; calls
// do not.
import type { DescribedMethods } from "./described.js";
import { ErrorCode, type ErrorData, RpcError } from "./errors.js";
import { decodeFrame } from "./frames.js";
import { parseExactly, stringifyExactly } from "./json.js";
import { type ClientOptions, socketOpener, withoutFragment } from "./socket.js";
import { Transaction, type TransactionOptions } from "./transaction.js";
import type { Json, Methods, Subscriptions } from "./types.js";

const RETRY_MS_MIN = 100;
const RETRY_MS_MAX = 2000;

type Calls = Methods & Omit<DescribedMethods, keyof Methods>;

/** The params, which may be left out if none is required. */
type Arguments<Params> =
  Record<string, never> extends Params ? [params?: Params] : [params: Params];

export interface Subscribed {
  subscription: number;
  /** Of `scene.subscribe`. */
  revision?: number;
  snapshotNeeded?: boolean;
}

export interface Handler<Event> {
  /** The server has accepted the subscription: at first, and after each reconnection. */
  start?(result: Subscribed): void;
  event(event: Event): void;
  /** The server has refused it. It is tried again on the next connection. */
  error?(error: RpcError): void;
}

export interface Subscription {
  close(): void;
}

interface Wanted {
  method: string;
  params: object | (() => object);
  handler: Handler<unknown>;
  id?: number;
}

interface Pending {
  resolve(result: unknown): void;
  reject(error: RpcError): void;
}

interface Message {
  id?: number | null;
  result?: unknown;
  error?: { code: number; message: string; data?: ErrorData };
  method?: string;
  params?: { subscription: number };
}

export class Client {
  readonly #open: () => WebSocket;
  readonly #pending = new Map<number, Pending>();
  readonly #wanted = new Set<Wanted>();
  readonly #active = new Map<number, Wanted>();
  readonly #listeners = new Set<(connected: boolean) => void>();
  #socket: WebSocket;
  #connected = false;
  #closed = false;
  #failure: string | undefined;
  #nextId = 1;
  #retryMs = RETRY_MS_MIN;
  #retry: ReturnType<typeof setTimeout> | undefined;

  /** Resolves once connected. If that first attempt fails, it rejects with the cause. */
  static connect(url: string, options?: ClientOptions): Promise<Client> {
    return new Promise((resolve, reject) => {
      const client = new this(url, options);
      const stop = client.onConnection((connected) => {
        stop();
        if (connected) return resolve(client);
        client.close();
        const cause = client.#failure ?? "is 'livelink serve' running?";
        reject(
          new RpcError(
            ErrorCode.disconnected,
            `cannot connect to ${withoutFragment(url)}: ${cause}`,
          ),
        );
      });
    });
  }

  /** Starts connecting, and keeps trying. `url` is the one that `serve` printed, or its `/ws`. */
  constructor(url: string, options: ClientOptions = {}) {
    this.#open = socketOpener(url, options);
    this.#socket = this.#connect();
  }

  get connected(): boolean {
    return this.#connected;
  }

  /** Why the last attempt to connect failed, where the platform tells. */
  get failure(): string | undefined {
    return this.#failure;
  }

  get closed(): boolean {
    return this.#closed;
  }

  /** Tells of each connection made, lost or failed. Returns a function that stops listening. */
  onConnection(listener: (connected: boolean) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Waits for a connection. Rejects if the client is closed first. */
  async ready(): Promise<void> {
    while (!this.#connected) {
      if (this.#closed) throw new RpcError(ErrorCode.disconnected, "the client is closed");
      await new Promise<void>((resolve) => {
        const stop = this.onConnection(() => {
          stop();
          resolve();
        });
      });
    }
  }

  call<M extends keyof Calls>(
    method: M,
    ...[params]: Arguments<Calls[M][0]>
  ): Promise<Calls[M][1]> {
    return this.request(method, params) as Promise<Calls[M][1]>;
  }

  /** As `call`, for a method that has no types here, such as a module's. */
  request(method: string, params: object = {}): Promise<Json> {
    return new Promise((resolve, reject) => this.#send(method, params, { resolve, reject }));
  }

  /** Gathers operations for one `scene.edit`. */
  transaction(options: TransactionOptions = {}): Transaction {
    return new Transaction((ops) => this.call("scene.edit", { ...options, ops }));
  }

  /** If `params` is a function, it is asked again for each connection. */
  subscribe<M extends keyof Subscriptions>(
    method: M,
    params: Subscriptions[M][0] | (() => Subscriptions[M][0]),
    handler: Handler<Subscriptions[M][1]>,
  ): Subscription {
    const wanted: Wanted = { method, params, handler };
    this.#wanted.add(wanted);
    if (this.#connected) this.#start(wanted);
    return {
      close: () => {
        if (this.#wanted.delete(wanted) && wanted.id !== undefined) this.#unsubscribe(wanted.id);
      },
    };
  }

  close(): void {
    this.#closed = true;
    clearTimeout(this.#retry);
    this.#socket.onclose = null;
    this.#socket.close();
    this.#lost();
  }

  #connect(): WebSocket {
    const socket = this.#open();
    socket.binaryType = "arraybuffer";
    socket.onmessage = ({ data }) => this.#receive(data);
    // A close follows. Only outside browsers does the event say what went wrong.
    socket.onerror = (event) => {
      this.#failure = (event as ErrorEvent).message || undefined;
    };
    socket.onopen = () => {
      this.#connected = true;
      this.#failure = undefined;
      this.#retryMs = RETRY_MS_MIN;
      for (const wanted of this.#wanted) this.#start(wanted);
      for (const listener of [...this.#listeners]) listener(true);
    };
    socket.onclose = () => {
      this.#retry = setTimeout(() => {
        this.#socket = this.#connect();
      }, this.#retryMs);
      this.#retryMs = Math.min(this.#retryMs * 2, RETRY_MS_MAX);
      this.#lost();
    };
    return socket;
  }

  #lost(): void {
    this.#connected = false;
    this.#active.clear();
    for (const wanted of this.#wanted) wanted.id = undefined;
    for (const { reject } of this.#pending.values()) {
      reject(new RpcError(ErrorCode.disconnected, "the connection to the server was lost"));
    }
    this.#pending.clear();
    for (const listener of [...this.#listeners]) listener(false);
  }

  #send(method: string, params: object, pending: Pending): void {
    if (!this.#connected) {
      pending.reject(new RpcError(ErrorCode.disconnected, "not connected to the server"));
      return;
    }
    const id = this.#nextId++;
    const text = stringifyExactly({ jsonrpc: "2.0", id, method, params });
    this.#pending.set(id, pending);
    this.#socket.send(text);
  }

  // Callbacks, not a promise: the first event may be delivered before any microtask runs.
  #start(wanted: Wanted): void {
    const params = typeof wanted.params === "function" ? wanted.params() : wanted.params;
    this.#send(wanted.method, params, {
      resolve: (result) => {
        const id = (result as Subscribed).subscription;
        if (!this.#wanted.has(wanted)) return this.#unsubscribe(id);
        wanted.id = id;
        this.#active.set(id, wanted);
        wanted.handler.start?.(result as Subscribed);
      },
      reject: (error) => {
        if (error.code !== ErrorCode.disconnected) wanted.handler.error?.(error);
      },
    });
  }

  #unsubscribe(subscription: number): void {
    this.#active.delete(subscription);
    this.#send("unsubscribe", { subscription }, { resolve() {}, reject() {} });
  }

  #receive(data: string | ArrayBuffer): void {
    if (typeof data !== "string") {
      const frame = decodeFrame(data);
      this.#active.get(frame.subscription)?.handler.event(frame);
      return;
    }
    const { id, result, error, method, params } = parseExactly(data) as Message;
    if (params) {
      this.#active.get(params.subscription)?.handler.event({ ...params, method });
    } else if (id !== undefined) {
      // A request that the server could not parse is answered without its id, but in its turn.
      const answered = id ?? this.#pending.keys().next().value ?? 0;
      const pending = this.#pending.get(answered);
      this.#pending.delete(answered);
      if (error)
        pending?.reject(new RpcError(error.code, error.message, error.data?.path, error.data));
      else pending?.resolve(result);
    }
  }
}
