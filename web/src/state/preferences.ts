// Choices that this browser remembers between visits.
import { type Signal, signal } from "@preact/signals";

/** A signal kept in local storage. Where storage is denied, it lasts as long as the page. */
export function preference<T>(name: string, initial: T): Signal<T> {
  const key = `livelink.${name}`;
  const value = signal(initial);
  try {
    const stored: unknown = JSON.parse(localStorage.getItem(key) ?? "null");
    if (stored !== null && typeof stored === typeof initial) value.value = stored as T;
  } catch {}
  let loaded = false;
  value.subscribe((next) => {
    try {
      if (loaded) localStorage.setItem(key, JSON.stringify(next));
    } catch {}
    loaded = true;
  });
  return value;
}
