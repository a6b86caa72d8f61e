// What is selected. The page's address names it too, so a link or a reload leads back to it.
import { batch, computed, signal } from "@preact/signals";
import { isSpawned } from "../lib/guids";
import { onScene } from "./scene";

export const SELECTED_MAX = 1000;
const LINKED_MAX = 100;
/** Safari refuses more than 100 changes of address in 10 seconds. */
const LINK_DELAY_MS = 150;

/** Everything that is selected, in the order it was picked. */
export const selection = signal<readonly string[]>([]);
export const selectedSet = computed<ReadonlySet<string>>(() => new Set(selection.value));
/** The one picked last, which the gizmo sits on. */
export const selected = computed(() => selection.value.at(-1) ?? null);
/** The additional entity by which that one was picked, if any. */
export const pickedPart = signal<string | null>(null);

/** An additional entity is edited through the object that it came from. */
export function ownerOf(guid: string): string {
  return isSpawned(guid) ? guid : guid.replace(/#[\w-]+$/, "");
}

export function select(guid: string | null): void {
  selectMany(guid === null ? [] : [guid]);
}

export function toggleSelected(guid: string): void {
  const id = ownerOf(guid);
  const others = selection.peek().filter((other) => other !== id);
  selectMany(selectedSet.peek().has(id) ? others : [...others, id]);
}

export function selectMany(guids: readonly string[]): void {
  const ids = [...new Set(guids.map(ownerOf))].slice(-SELECTED_MAX);
  const [only] = guids;
  batch(() => {
    if (ids.join() !== selection.peek().join()) selection.value = ids;
    pickedPart.value = only !== undefined && guids.length === 1 && only !== ids[0] ? only : null;
  });
}

export function linkToSelection(): string {
  const url = new URL(location.href);
  const others = url.hash
    .slice(1)
    .split("&")
    .filter((part) => part && !part.startsWith("select="));
  const ids = selection.peek().slice(-LINKED_MAX).map(encodeURIComponent);
  url.hash = [...others, ...(ids.length > 0 ? [`select=${ids.join(",")}`] : [])].join("&");
  return url.href;
}

function followLink(address: string): void {
  const ids = /[#&]select=([^&]+)/.exec(new URL(address).hash)?.[1]?.split(",");
  // Unlike decodeURIComponent, this does not throw on a link that was cut short.
  if (ids) selectMany(ids.map((id) => new URLSearchParams(`id=${id}`).get("id") ?? ""));
}

followLink(location.href);
// By the time the event arrives, `relink` may have written over the address.
addEventListener("hashchange", ({ newURL }) => followLink(newURL));

let relink: ReturnType<typeof setTimeout> | undefined;
selection.subscribe(() => {
  clearTimeout(relink);
  relink = setTimeout(() => history.replaceState(null, "", linkToSelection()), LINK_DELAY_MS);
});

onScene(({ kind }) => kind === "opened" && select(null));
