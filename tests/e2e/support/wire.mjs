// A bare socket to the test's server, for saying things that a well-behaved client would not.
import { once } from "node:events";
import net from "node:net";
import { until } from "./wait.mjs";

export const OPCODE = { continuation: 0, text: 1, binary: 2, close: 8, ping: 9, pong: 10 };

export const HANDSHAKE = {
  Upgrade: "websocket",
  Connection: "Upgrade",
  "Sec-WebSocket-Version": "13",
  "Sec-WebSocket-Key": "dGhlIHNhbXBsZSBub25jZQ==",
};

export function rpcText(id, method = "play.status", params = undefined) {
  return JSON.stringify({ jsonrpc: "2.0", id, method, params });
}

/** A client's frame. `length` may promise more than `payload` holds. */
export function frame(opcode, payload = "", { fin = true, masked = true, length } = {}) {
  const bytes = Buffer.from(payload);
  const size = length ?? bytes.length;
  const extended = Buffer.alloc(size < 126 ? 0 : size < 65536 ? 2 : 8);
  if (extended.length === 2) extended.writeUInt16BE(size);
  if (extended.length === 8) extended.writeBigUInt64BE(BigInt(size));
  const sizeCode = { 0: size, 2: 126, 8: 127 }[extended.length];
  const start = Buffer.from([(fin ? 0x80 : 0) | opcode, (masked ? 0x80 : 0) | sizeCode]);
  if (!masked) return Buffer.concat([start, extended, bytes]);
  const mask = Buffer.from([7, 99, 0, 250]);
  return Buffer.concat([start, extended, mask, bytes.map((byte, i) => byte ^ mask[i % 4])]);
}

export class Wire {
  ended = false;
  #input = Buffer.alloc(0);

  static async open(server) {
    const wire = new Wire(server.port);
    await once(wire.socket, "connect");
    return wire;
  }

  /** Opens, and shakes hands as a WebSocket. */
  static async upgrade(server) {
    const wire = await Wire.open(server);
    wire.write(wire.head("GET /ws", HANDSHAKE));
    const { status } = await wire.response();
    if (status !== 101) throw new Error(`the handshake got ${status}`);
    return wire;
  }

  constructor(port) {
    this.host = `127.0.0.1:${port}`;
    this.socket = net.connect({ host: "127.0.0.1", port, noDelay: true });
    this.socket.on("error", () => {}); // "close" follows.
    this.socket.on("close", () => {
      this.ended = true;
    });
    this.socket.on("data", (data) => {
      this.#input = Buffer.concat([this.#input, data]);
    });
  }

  /** The text of a request's head. `start` is like "GET /". */
  head(start, headers = {}) {
    const lines = Object.entries({ Host: this.host, ...headers }).map(([k, v]) => `${k}: ${v}\r\n`);
    return `${start} HTTP/1.1\r\n${lines.join("")}\r\n`;
  }

  /** The text of a whole POST /rpc. */
  post(body, headers = {}) {
    const framing = { "Content-Type": "application/json", "Content-Length": body.length };
    return this.head("POST /rpc", { ...framing, ...headers }) + body;
  }

  write(...pieces) {
    this.socket.write(Buffer.concat(pieces.map((piece) => Buffer.from(piece))));
  }

  async trickle(data) {
    for (const byte of Buffer.from(data)) {
      this.write([byte]);
      await new Promise((resolve) => setTimeout(resolve, 1));
    }
  }

  async #take(size) {
    if (this.#input.length < size) await until(() => this.#input.length >= size, `${size} bytes`);
    const taken = this.#input.subarray(0, size);
    this.#input = this.#input.subarray(size);
    return taken;
  }

  async response({ hasBody = true } = {}) {
    const size = 3 + (await until(() => this.#input.indexOf("\r\n\r\n") + 1, "a response"));
    const [start, ...lines] = `${await this.#take(size)}`.trim().split("\r\n");
    const fields = lines.map((line) => /^(.*?): (.*)$/.exec(line));
    const headers = Object.fromEntries(fields.map(([, k, v]) => [k.toLowerCase(), v]));
    const body = await this.#take(hasBody ? Number(headers["content-length"] ?? 0) : 0);
    return { status: Number(/^HTTP\/1\.1 (\d+) /.exec(start)[1]), headers, text: `${body}` };
  }

  async frame() {
    const [first, sizeCode] = await this.#take(2);
    let size = sizeCode;
    if (sizeCode === 126) size = (await this.#take(2)).readUInt16BE();
    if (sizeCode === 127) size = Number((await this.#take(8)).readBigUInt64BE());
    return { opcode: first & 15, payload: await this.#take(size) };
  }

  async message() {
    return JSON.parse((await this.frame()).payload);
  }

  /** Waits for the server to close, and returns what was left unread. */
  async closed() {
    await until(() => this.ended, "the server to close the connection");
    return `${this.#input}`;
  }
}
