// What Node imports. Its own WebSocket, where it has one, cannot be told whom to trust.
import WebSocket from "ws";
import { Client as PortableClient } from "./client.js";
import type { ClientOptions } from "./socket.js";

export * from "./index.js";

export class Client extends PortableClient {
  constructor(url: string, options: ClientOptions = {}) {
    super(url, { ...options, WebSocket: options.WebSocket ?? WebSocket });
  }
}
