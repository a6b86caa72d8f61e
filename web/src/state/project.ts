// The project's files, found by walking its folders.
import { computed, signal } from "@preact/signals";
import { coalesce } from "../lib/coalesce";
import { type FileKind, kindOf, relativePath } from "../lib/files";
import { client } from "./connection";
import { reportRead } from "./notices";
import { info } from "./scene";

const FOLDERS_MAX = 1000;
const FILES_MAX = 20_000;
/** Other programs' caches, and files that only go with another. */
const PASSED_OVER = /^(Library|Temp|Logs)$|(^|\/)node_modules$|\.(meta|bin)$/;

export interface ProjectFile {
  /** From the open scene's folder, as a scene names it. */
  path: string;
  kind: FileKind;
}

/** From the project root. */
const found = signal<{ paths: string[]; complete: boolean } | null>(null);
const scenePath = computed(() => info.value?.path ?? "");

export const filesComplete = computed(() => found.value?.complete ?? true);
/** All but the open scene; null until they have been listed. */
export const projectFiles = computed<ProjectFile[] | null>(() => {
  const folder = scenePath.value.replace(/\/?[^/]*$/, "");
  const others = found.value?.paths.filter((path) => path !== scenePath.value);
  return others?.map((path) => ({ path: relativePath(folder, path), kind: kindOf(path) })) ?? null;
});

async function walk(): Promise<void> {
  const wanted = (path: string): boolean => !PASSED_OVER.test(path);
  const paths = new Set<string>();
  const folders = [""];
  let complete = true;
  for (const [at, folder] of folders.entries()) {
    if (at === FOLDERS_MAX || paths.size > FILES_MAX) {
      complete = false;
      break;
    }
    const asking = client.call("project.list", { folder });
    // A folder may have gone since it was listed, or be closed to the server.
    const listing = await (at === 0 ? asking : asking.catch(() => null));
    if (!listing) continue;
    for (const path of [...listing.files.filter(wanted), ...listing.unwritten]) paths.add(path);
    folders.push(...listing.folders.filter(wanted));
    complete &&= listing.complete;
  }
  found.value = {
    paths: [...paths].sort(new Intl.Collator("en", { numeric: true }).compare),
    complete,
  };
}

export const refreshFiles = coalesce(() => walk().catch(reportRead));
