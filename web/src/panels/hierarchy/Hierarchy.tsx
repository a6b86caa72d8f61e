import type { JSX } from "preact";
import { isSpawned } from "../../lib/guids";
import { createObject, deleteObject, duplicateObject, PRESETS } from "../../state/objects";
import { query } from "../../state/search";
import { selected } from "../../state/selection";
import { Icon, IconButton } from "../../ui/Icon";
import { Menu } from "../../ui/Menu";
import { Tree } from "./Tree";
import "./hierarchy.css";

const CREATE_ITEMS = Object.entries(PRESETS).map(([label, components]) => ({
  label,
  choose: () => {
    query.value = "";
    createObject(label, components);
  },
}));

export function Hierarchy(): JSX.Element {
  const id = selected.value;
  return (
    <section class="hierarchy" aria-label="Hierarchy">
      <header>
        <Menu items={CREATE_ITEMS}>
          <Icon name="plus" /> Create
        </Menu>
        <IconButton
          icon="copy"
          label="Duplicate (Ctrl+D)"
          disabled={id === null || isSpawned(id)}
          onClick={() => id !== null && duplicateObject(id)}
        />
        <IconButton
          icon="trash"
          label="Delete (Del)"
          disabled={id === null}
          onClick={() => id !== null && deleteObject(id)}
        />
        <input
          type="search"
          aria-label="Search"
          placeholder="Search by name or id"
          value={query.value}
          onInput={({ currentTarget }) => {
            query.value = currentTarget.value;
          }}
        />
      </header>
      <Tree />
    </section>
  );
}
