export * from "./client.js";
export type * from "./described.js";
export * from "./errors.js";
export * from "./frames.js";
export * from "./mirrors.js";
export * from "./scene-feed.js";
export type { ClientOptions } from "./socket.js";
export * from "./transaction.js";
export type * from "./types.js";
