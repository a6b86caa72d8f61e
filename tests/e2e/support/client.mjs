// JSON-RPC clients, over WebSocket and over HTTP. Calls and notifications are checked against
// the server's OpenRPC document as they pass.
import { once } from "node:events";
import http from "node:http";
import https from "node:https";
import WebSocket from "ws";
import { checkCall, checkNotification } from "./openrpc.mjs";
import { until, within } from "./wait.mjs";

/** What a failed call rejects with: `code`, `message` and `data` are the server's. */
export class RpcError extends Error {
  constructor({ code, message, data }) {
    super(message);
    this.code = code;
    this.data = data;
  }
}

function resultOf(reply) {
  if (reply.error) throw new RpcError(reply.error);
  return reply.result;
}

export class Client {
  /** `{method, params}` of the notifications not yet taken by `notification`, oldest first. */
  notifications = [];
  /** The binary messages, as Buffers, not yet taken by `frame`. */
  frames = [];
  /** The replies that answer no `call`, not yet taken by `reply`. */
  replies = [];
  #pending = new Map();
  #nextId = 1;

  /** `url` is the server's; `options` go to `ws`. */
  static async connect(url, options = {}) {
    const client = new Client(new WebSocket(`${url.replace(/^http/, "ws")}ws`, options));
    await within(once(client.socket, "open"), "the WebSocket to open");
    return client;
  }

  constructor(socket) {
    this.socket = socket;
    /** Resolves to the close code. */
    this.closed = new Promise((resolve) => socket.on("close", resolve));
    socket.on("error", () => {}); // "close" follows.
    socket.on("message", (data, isBinary) => {
      if (isBinary) this.frames.push(data);
      else this.#receive(JSON.parse(data));
    });
    socket.on("close", (code) => {
      for (const { reject } of this.#pending.values()) reject(new Error(`closed with ${code}`));
    });
  }

  #receive(message) {
    if (message.method) {
      checkNotification(message);
      this.notifications.push(message);
    } else if (this.#pending.has(message.id)) {
      this.#pending.get(message.id).resolve(message);
      this.#pending.delete(message.id);
    } else {
      this.replies.push(message);
    }
  }

  /** Resolves to the result, or rejects with an RpcError. */
  async call(method, params) {
    const result = await this.#exchange(method, params);
    await checkCall(method, params, result, () => this.#exchange("rpc.discover"));
    return result;
  }

  async #exchange(method, params) {
    const id = `call-${this.#nextId++}`;
    const reply = new Promise((resolve, reject) => this.#pending.set(id, { resolve, reject }));
    this.send({ jsonrpc: "2.0", id, method, params });
    return resultOf(await within(reply, `the reply to ${method}`));
  }

  /** Sends text as it is, and anything else as JSON. Take its answer with `reply`. */
  send(message) {
    this.socket.send(typeof message === "string" ? message : JSON.stringify(message));
  }

  reply() {
    return until(() => this.replies.shift(), "a reply");
  }

  /** Takes the oldest such notification, waiting if need be, and returns its params. */
  notification(method, matches = () => true) {
    return until(() => {
      const at = this.notifications.findIndex((n) => n.method === method && matches(n.params));
      return at >= 0 && this.notifications.splice(at, 1)[0].params;
    }, `a ${method} notification`);
  }

  frame() {
    return until(() => this.frames.shift(), "a binary frame");
  }

  close() {
    this.socket.close(1000);
    return within(this.closed, "the WebSocket to close");
  }
}

/** One HTTP request, with `path` sent as written. Gives `{status, headers, body, text}`. */
export async function request(url, path, { body, ...options } = {}) {
  const outgoing = (url.startsWith("https:") ? https : http).request(url, {
    path,
    agent: false,
    ...options,
  });
  outgoing.end(body);
  const [response] = await within(once(outgoing, "response"), `the response to ${path}`);
  const bytes = Buffer.concat(await within(response.toArray(), `the body of ${path}`));
  return { status: response.statusCode, headers: response.headers, body: bytes, text: `${bytes}` };
}

/** POST /rpc with text as it is, and anything else as JSON. Adds `json` to what `request` gives. */
export async function post(url, message, { headers, ...options } = {}) {
  const response = await request(url, "/rpc", {
    ...options,
    method: "POST",
    headers: { "Content-Type": "application/json", ...headers },
    body:
      typeof message === "string" || Buffer.isBuffer(message) ? message : JSON.stringify(message),
  });
  return { ...response, json: response.status === 200 ? JSON.parse(response.text) : undefined };
}

/** As `call`, unchecked. */
export async function exchange(url, method, params, options) {
  const { status, json, text } = await post(
    url,
    { jsonrpc: "2.0", id: 1, method, params },
    options,
  );
  if (status !== 200) throw new Error(`${method}: HTTP ${status}: ${text}`);
  return resultOf(json);
}

/** One call by POST /rpc: resolves to the result, or rejects with an RpcError. */
export async function call(url, method, params, options) {
  const result = await exchange(url, method, params, options);
  await checkCall(method, params, result, () => exchange(url, "rpc.discover", undefined, options));
  return result;
}
