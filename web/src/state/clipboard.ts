// Copying and pasting objects. They travel as JSON text, so also between tabs and scenes.

import { plural } from "../lib/text";
import { session } from "./access";
import { client } from "./connection";
import type { Copied } from "./methods";
import { attempt, notify } from "./notices";
import { deleteObjects, editAndSelect, topmost } from "./objects";
import { openPrefab } from "./prefabs";
import { selected } from "./selection";

/** The last copy, and whether the system's clipboard took it. */
let last: Promise<{ text: string; shared: boolean } | null> = Promise.resolve(null);

async function share(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // A page from another machine, without TLS, has only the old way.
    const fill = (event: ClipboardEvent): void => {
      event.clipboardData?.setData("text/plain", text);
      event.preventDefault();
      event.stopImmediatePropagation();
    };
    addEventListener("copy", fill, true);
    const copied = document.execCommand("copy");
    removeEventListener("copy", fill, true);
    return copied;
  }
}

export function copyText(what: string, text: string): void {
  void share(text).then((copied) =>
    copied
      ? notify("info", `Copied ${what}`)
      : notify("error", `The browser would not copy ${what}`),
  );
}

/** A command for a POSIX shell. */
export function copyCall(method: string, params: object): void {
  const quote = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;
  const request = JSON.stringify({ jsonrpc: "2.0", id: 1, method, params });
  const url = new URL("rpc", location.href).href;
  const token = session.peek().signedIn ? ' -H "Authorization: Bearer $LIVELINK_TOKEN"' : "";
  copyText(
    "the API call",
    `curl ${quote(url)}${token} -H 'Content-Type: application/json' -d ${quote(request)}`,
  );
}

export function copyObjects(ids: readonly string[], cut = false): void {
  const copy = async (): Promise<{ text: string; shared: boolean } | null> => {
    const roots = (await topmost(ids)).map(({ id }) => id);
    if (roots.length === 0) return null;
    const text = JSON.stringify({
      livelink: 1,
      ...(await client.call("scene.copy", { ids: roots })),
    });
    const shared = await share(text);
    if (cut) deleteObjects(roots);
    else notify("info", `Copied ${plural(roots.length, "object")}`);
    return { text, shared };
  };
  const copying = copy();
  last = copying.catch(() => null);
  attempt("copy it", copying);
}

function parse(text: string): Copied {
  try {
    const { folder, objects } = JSON.parse(text);
    if (Array.isArray(objects)) return { folder, objects };
  } catch {}
  throw new Error("the clipboard holds no objects");
}

/** Under `parent`, or else beside the selection. `pasted` is a paste event's text. */
export function pasteObjects(parent?: string, pasted?: string): void {
  const paste = async (): Promise<void> => {
    const own = await last;
    const text = own && !own.shared ? own.text : await readShared(pasted, own?.text);
    const [beside] = parent === undefined ? await topmost([selected.peek() ?? ""]) : [];
    const under = parent ?? beside?.parent ?? openPrefab.peek();
    await editAndSelect([{ op: "paste", ...parse(text), parent: under }], "Paste");
  };
  attempt("paste", paste());
}

/** Reading the clipboard from a menu takes a permission, so this tab's own copy comes first. */
async function readShared(pasted: string | undefined, own: string | undefined): Promise<string> {
  return pasted ?? own ?? (await navigator.clipboard?.readText()) ?? "";
}
