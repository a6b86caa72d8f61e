// The hierarchy's menus and keys.
import type { Row } from "@livelink/client";
import { signal } from "@preact/signals";
import { isSpawned } from "../../lib/guids";
import { copyCall, copyObjects, copyText, pasteObjects } from "../../state/clipboard";
import {
  createObject,
  deleteObjects,
  duplicateObjects,
  PRESETS,
  setActive,
} from "../../state/objects";
import { editPrefab } from "../../state/prefabs";
import { types } from "../../state/scene";
import { query } from "../../state/search";
import { linkToSelection, selected, selection } from "../../state/selection";
import { iconFor } from "../../ui/icons";
import { isTyping } from "../../ui/keys";
import { type MenuItem, openMenu } from "../../ui/Menu";
import { addShortcuts } from "../../ui/shortcuts";
import { isObject, renaming, selectAll } from "./listing";
import { subsceneItems } from "./SubsceneMarks";

/** The object for whose prefab a file name is being asked. */
export const becomingPrefab = signal<Row | null>(null);

export function createItems(parent?: string): MenuItem[] {
  return Object.entries(PRESETS)
    .filter(([, components]) => Object.keys(components).every((name) => types.value.has(name)))
    .map(([label, components]) => ({
      label,
      icon: iconFor(Object.keys(components)) ?? "object",
      divided: label === "Cube" || label === "Sun",
      choose: () => {
        query.value = "";
        createObject(label, components, parent);
      },
    }));
}

function rename(id: string | null): void {
  renaming.value = id !== null && !isSpawned(id) ? id : null;
}

function objectItems(row: Row, event: MouseEvent | Element): MenuItem[] {
  const ids = selection.peek();
  const { id, source, member = false } = row;
  const prefab: MenuItem = source
    ? { label: "Edit prefab", choose: () => editPrefab(source) }
    : {
        label: "Make a prefab…",
        disabled: ids.length > 1,
        choose: () => (becomingPrefab.value = row),
      };
  return [
    { label: "Create a child…", choose: () => openMenu(event, createItems(id)) },
    { label: "Rename", detail: "F2", choose: () => rename(id) },
    { label: row.active ? "Deactivate" : "Activate", choose: () => setActive(ids, !row.active) },
    {
      label: "Duplicate",
      detail: "Ctrl+D",
      divided: true,
      disabled: member,
      choose: () => duplicateObjects(ids),
    },
    { label: "Cut", detail: "Ctrl+X", disabled: member, choose: () => copyObjects(ids, true) },
    { label: "Copy", detail: "Ctrl+C", disabled: member, choose: () => copyObjects(ids) },
    { label: "Paste as a child", choose: () => pasteObjects(id) },
    { ...prefab, divided: true },
    ...subsceneItems(row),
  ];
}

/** For a row that is selected. */
export function rowItems(row: Row, at: MouseEvent | Element): MenuItem[] {
  const read = (): void =>
    isObject(row)
      ? copyCall("scene.get", { id: row.id })
      : copyCall("world.get", { entity: row.id });
  const removable = isObject(row) || isSpawned(row.id);
  return [
    ...(isObject(row) ? objectItems(row, at) : []),
    { label: "Copy a link", divided: true, choose: () => copyText("the link", linkToSelection()) },
    { label: "Copy as API call", choose: read },
    {
      label: "Delete",
      detail: "Del",
      divided: true,
      disabled: !removable,
      choose: () => deleteObjects(selection.peek()),
    },
  ];
}

export function backgroundItems(): MenuItem[] {
  return [
    ...createItems(),
    { label: "Paste", detail: "Ctrl+V", divided: true, choose: () => pasteObjects() },
  ];
}

function focusSearch(): void {
  const search = document.querySelector<HTMLInputElement>(".hierarchy input[type=search]");
  search?.focus();
  search?.select();
}

addShortcuts("Objects", [
  { keys: ["Ctrl+D"], does: "Duplicate", run: () => duplicateObjects(selection.peek()) },
  { keys: ["Ctrl+C", "Ctrl+X", "Ctrl+V"], does: "Copy, cut, paste" },
  { keys: ["Delete", "Backspace"], does: "Delete", run: () => deleteObjects(selection.peek()) },
  { keys: ["F2"], does: "Rename", run: () => rename(selected.peek()) },
  { keys: ["Ctrl+F"], does: "Search", run: focusSearch, whileTyping: true },
  { keys: ["Ctrl+A"], does: "Select all that is listed", run: selectAll },
  { keys: ["Ctrl+click", "Shift+click"], does: "Select one more, or a range" },
  { keys: ["Arrows"], does: "Walk the hierarchy" },
  { keys: ["Shift+F10"], does: "Open the row’s menu" },
]);

for (const verb of ["copy", "cut"] as const) {
  document.addEventListener(verb, (event) => {
    if (isTyping(event) || getSelection()?.toString() || selected.peek() === null) return;
    event.preventDefault();
    copyObjects(selection.peek(), verb === "cut");
  });
}
document.addEventListener("paste", (event) => {
  if (!isTyping(event)) pasteObjects(undefined, event.clipboardData?.getData("text/plain"));
});
