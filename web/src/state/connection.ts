import { Client } from "@livelink/client";
import { computed, signal } from "@preact/signals";
import { randomToken } from "../lib/text";
import { readOnly, refreshSession, signedOut } from "./access";
import { preference } from "./preferences";

const url = new URL("ws", location.href);
url.protocol = url.protocol.replace("http", "ws");

export const client = new Client(url.href);
export const connection = signal<"connecting" | "connected" | "disconnected">("connecting");
/** Whether a command to the server could be carried out. */
export const inControl = computed(() => connection.value === "connected" && !readOnly.value);

/** What the user has asked to be called, if anything. */
export const ownName = preference("name", "");
/** Each tab is an author of its own. The name is for those who read a recording later. */
export const author = `${ownName.peek() || "inspector"}-${randomToken()}`;

client.onConnection((connected) => {
  connection.value = connected ? "connected" : "disconnected";
  // A browser is not told why a socket was refused, and a new server may have other tokens.
  if (!client.closed) void refreshSession();
});
signedOut.subscribe((out) => out && client.close());
