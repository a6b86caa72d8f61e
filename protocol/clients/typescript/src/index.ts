export * from "./client.js";
export * from "./errors.js";
export * from "./frames.js";
export * from "./mirrors.js";
export type * from "./types.js";
