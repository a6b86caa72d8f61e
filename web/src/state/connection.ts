import { Client } from "@livelink/client";
import { signal } from "@preact/signals";
import { randomToken } from "../lib/text";

const url = new URL("ws", location.href);
url.protocol = url.protocol.replace("http", "ws");

export const client = new Client(url.href);
export const connection = signal<"connecting" | "connected" | "disconnected">("connecting");

/** Each tab is an author of its own. */
export const author = `inspector-${randomToken()}`;

client.onConnection((connected) => {
  connection.value = connected ? "connected" : "disconnected";
});
