// JSON-RPC over one WebSocket that reconnects by itself. Subscriptions outlive a connection; calls
// do not.
import { ErrorCode, RpcError } from "./errors.js";
import { decodeFrame } from "./frames.js";
import type { Methods, Subscriptions } from "./types.js";

const RETRY_MS_MIN = 100;
const RETRY_MS_MAX = 2000;

export interface ClientOptions {
  /** For runtimes without a global one. */
  WebSocket?: new (
    url: string,
  ) => WebSocket;
}

export interface Handler<Event> {
  /** The server has accepted the subscription: at first, and after each reconnection. */
  start?(): void;
  event(event: Event): void;
  /** The server has refused it. It is tried again on the next connection. */
  error?(error: RpcError): void;
}

export interface Subscription {
  close(): void;
}

interface Wanted {
  method: string;
  params: object;
  handler: Handler<unknown>;
  id?: number;
}

interface Pending {
  resolve(result: unknown): void;
  reject(error: RpcError): void;
}

interface Message {
  id?: number;
  result?: unknown;
  error?: { code: number; message: string; data?: { path?: string } };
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
  #nextId = 1;
  #retryMs = RETRY_MS_MIN;
  #retry: ReturnType<typeof setTimeout> | undefined;

  constructor(url: string, options: ClientOptions = {}) {
    this.#open = () => new (options.WebSocket ?? WebSocket)(url);
    this.#socket = this.#connect();
  }

  get connected(): boolean {
    return this.#connected;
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

  call<M extends keyof Methods>(method: M, params: Methods[M][0]): Promise<Methods[M][1]> {
    return new Promise((resolve, reject) => {
      this.#send(method, params, { resolve: (result) => resolve(result as Methods[M][1]), reject });
    });
  }

  subscribe<M extends keyof Subscriptions>(
    method: M,
    params: Subscriptions[M][0],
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
    socket.onerror = () => {}; // A close follows; unheard, `ws` would throw.
    socket.onopen = () => {
      this.#connected = true;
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
    this.#pending.set(id, pending);
    this.#socket.send(JSON.stringify({ jsonrpc: "2.0", id, method, params }));
  }

  // Callbacks, not a promise: the first event may be delivered before any microtask runs.
  #start(wanted: Wanted): void {
    this.#send(wanted.method, wanted.params, {
      resolve: (result) => {
        const id = (result as { subscription: number }).subscription;
        if (!this.#wanted.has(wanted)) return this.#unsubscribe(id);
        wanted.id = id;
        this.#active.set(id, wanted);
        wanted.handler.start?.();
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
    const { id, result, error, method, params }: Message = JSON.parse(data);
    if (params) {
      this.#active.get(params.subscription)?.handler.event({ ...params, method });
    } else if (id !== undefined) {
      const pending = this.#pending.get(id);
      this.#pending.delete(id);
      if (error) pending?.reject(new RpcError(error.code, error.message, error.data?.path));
      else pending?.resolve(result);
    }
  }
}
