/**
 * Keeps at most one run of `task` in flight. Calls made meanwhile share one more run, so the last
 * call is always followed by a whole run; the promise settles when that run has.
 */
export function coalesce(task: () => Promise<void>): () => Promise<void> {
  let running: Promise<void> | undefined;
  let queued: Promise<void> | undefined;
  const run = (): Promise<void> => {
    queued = undefined;
    running = task().finally(() => {
      running = undefined;
    });
    return running;
  };
  return () => {
    if (running) queued ??= running.then(run, run);
    return queued ?? run();
  };
}
