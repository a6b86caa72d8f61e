import type { JSX } from "preact";
import { isSpawned, prefabFileOf } from "../../lib/guids";
import { deleteObjects, duplicateObjects } from "../../state/objects";
import { closePrefab, openPrefab } from "../../state/prefabs";
import { types } from "../../state/scene";
import { query } from "../../state/search";
import { selection } from "../../state/selection";
import { Icon, IconButton } from "../../ui/Icon";
import { Menu, searchable } from "../../ui/Menu";
import { Editable } from "../access/Access";
import { becomingPrefab, createItems } from "./actions";
import { MakePrefabDialog } from "./MakePrefabDialog";
import { Tree } from "./Tree";
import "./hierarchy.css";

export function Hierarchy(): JSX.Element {
  const ids = selection.value;
  return (
    <section class="hierarchy" aria-label="Hierarchy">
      <header>
        <Editable>
          <Menu items={createItems()}>
            <Icon name="plus" /> Create
          </Menu>
          <IconButton
            icon="copy"
            label="Duplicate (Ctrl+D)"
            disabled={ids.every(isSpawned)}
            onClick={() => duplicateObjects(ids)}
          />
          <IconButton
            icon="trash"
            label="Delete (Del)"
            disabled={ids.length === 0}
            onClick={() => deleteObjects(ids)}
          />
        </Editable>
        <Search />
      </header>
      {openPrefab.value !== null && (
        <nav class="open-prefab" aria-label="Prefab">
          <button type="button" class="button" aria-label="Back to the scene" onClick={closePrefab}>
            ‹ Scene
          </button>
          <span class="clip">{prefabFileOf(openPrefab.value)}</span>
        </nav>
      )}
      <Tree />
      {becomingPrefab.value && (
        <MakePrefabDialog row={becomingPrefab.value} close={() => (becomingPrefab.value = null)} />
      )}
    </section>
  );
}

function Search(): JSX.Element {
  const filters = [...types.value.values()]
    .filter(({ authoring, name }) => authoring && name !== "Transform")
    .sort((a, b) => a.name.localeCompare(b.name))
    .map(({ name }) => ({ label: name, choose: () => (query.value = `t:${name} `) }));
  return (
    <div class="hierarchy-search">
      <input
        type="search"
        aria-label="Search"
        placeholder="Name, id or component"
        maxLength={200}
        spellcheck={false}
        value={query.value}
        onInput={({ currentTarget }) => {
          query.value = currentTarget.value;
        }}
        onKeyDown={(event) => {
          if (event.isComposing || (event.key !== "ArrowDown" && event.key !== "Enter")) return;
          const tree = event.currentTarget
            .closest(".hierarchy")
            ?.querySelector<HTMLElement>(".tree");
          event.preventDefault();
          tree?.focus();
          tree?.dispatchEvent(new KeyboardEvent("keydown", { key: "Home" }));
        }}
      />
      <Menu icon="filter" label="Search by component" items={searchable(filters)} />
    </div>
  );
}
