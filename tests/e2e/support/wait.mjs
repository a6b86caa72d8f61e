// Waiting with a deadline, so that a test fails with a cause and does not hang.
import { setTimeout as sleep } from "node:timers/promises";

export const DEADLINE_MS = 30_000;

/** Settles as `promise` does, or fails at the deadline. */
export function within(promise, what, ms = DEADLINE_MS) {
  const error = new Error(`waited ${ms} ms for ${what}`);
  let timer;
  const deadline = new Promise((_, reject) => {
    timer = setTimeout(reject, ms, error);
  });
  return Promise.race([promise, deadline]).finally(() => clearTimeout(timer));
}

/** Polls `check`, which may be async, and returns its first truthy result. */
export async function until(check, what = String(check), ms = DEADLINE_MS) {
  const deadline = Date.now() + ms;
  for (;;) {
    const result = await check();
    if (result) return result;
    if (Date.now() > deadline) throw new Error(`waited ${ms} ms for ${what}`);
    await sleep(5);
  }
}
