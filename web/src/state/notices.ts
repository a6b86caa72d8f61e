// Short messages about things that have no place of their own on the page.
import { ErrorCode, RpcError } from "@livelink/client";
import { signal } from "@preact/signals";
import { messageOf } from "../lib/text";

const NOTICES_MAX = 3;
const SHOWN_MS = { info: 2500, warning: 8000, error: 8000 };

export interface Notice {
  kind: keyof typeof SHOWN_MS;
  text: string;
}

export const notices = signal<Notice[]>([]);

export function dismiss(notice: Notice): void {
  notices.value = notices.peek().filter((other) => other !== notice);
}

export function notify(kind: Notice["kind"], text: string): void {
  const notice = { kind, text };
  const others = notices.peek().filter((other) => other.text !== text);
  notices.value = [...others, notice].slice(-NOTICES_MAX);
  setTimeout(() => dismiss(notice), SHOWN_MS[kind]);
}

export function hasCode(error: unknown, code: number): boolean {
  return error instanceof RpcError && error.code === code;
}

/** For what the user asked for: says why it was refused. */
export function attempt(what: string, work: Promise<unknown>): void {
  work.catch((error) => notify("error", `Could not ${what}: ${messageOf(error)}`));
}

/** For reads in the background, which are made again after a reconnection. */
export function reportRead(error: unknown): void {
  if (!hasCode(error, ErrorCode.disconnected)) notify("error", messageOf(error));
}
