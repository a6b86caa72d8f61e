import { useEffect, useRef, useState } from "preact/hooks";
import { coalesce } from "../../lib/coalesce";
import { messageOf } from "../../lib/text";
import { onScene } from "../../state/scene";

const REST_MS_MIN = 150;
const REST_MS_MAX = 5000;
/** After a slow answer the server is left alone for this many times as long. */
const REST_FACTOR = 4;

export interface Reading<T> {
  /** Undefined until the first answer. */
  value?: T | undefined;
  error?: string;
  /** Settles once a new answer is shown. */
  refresh(): Promise<void>;
}

interface Options {
  /** Read again whenever this changes. */
  key?: string;
  /** Also read this often, for what changes without an edit. */
  everyMs?: number;
  /** Do not read again after edits. */
  manual?: boolean;
}

/** Something that the server knows, kept up to date while the component is shown. */
export function useRead<T>(read: () => Promise<T>, options: Options = {}): Reading<T> {
  const { key, everyMs, manual } = options;
  const [state, setState] = useState<Omit<Reading<T>, "refresh">>({});
  const refresh = useRef(async () => {});

  useEffect(() => {
    let wanted = true;
    let rest = REST_MS_MIN;
    refresh.current = coalesce(async () => {
      if (!wanted) return;
      const began = performance.now();
      await read().then(
        (value) => wanted && setState({ value }),
        (error) => wanted && setState({ error: messageOf(error) }),
      );
      rest = Math.min(
        REST_MS_MAX,
        Math.max(REST_MS_MIN, (performance.now() - began) * REST_FACTOR),
      );
    });
    const follow = coalesce(async () => {
      if (wanted) await refresh.current();
      await new Promise((resolve) => setTimeout(resolve, rest));
    });
    void follow();
    const stop = onScene(({ kind }) => (manual && kind === "edited") || follow());
    const timer = everyMs && setInterval(() => document.hidden || follow(), everyMs);
    return () => {
      wanted = false;
      stop();
      clearInterval(timer);
    };
  }, [key, everyMs, manual]);

  return { ...state, refresh: () => refresh.current() };
}
