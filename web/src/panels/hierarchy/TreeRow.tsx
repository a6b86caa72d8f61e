import type { Row } from "@livelink/client";
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { prefabFileOf } from "../../lib/guids";
import { expanded, type Line, setExpanded } from "../../state/hierarchy";
import { notify } from "../../state/notices";
import { setActive } from "../../state/objects";
import { edit } from "../../state/scene";
import { matches } from "../../state/search";
import { select, selected } from "../../state/selection";
import { Icon, IconButton } from "../../ui/Icon";
import type { IconName } from "../../ui/icons";
import { TextField } from "../../ui/TextField";
import { ROW_PIXELS, renaming } from "./listing";
import { dragged, dropOn, type Zone, zoneOf } from "./reparent";

const INDENT_PIXELS = 14;
const INDENT_LEVELS_MAX = 10;
const MODES = {
  stop: "It and its children stay in the scene, and have no entities",
  inject: "Its entity also carries its authoring components; its children have no entities",
};

interface TreeRowProps {
  line: Line;
  row: Row;
  place: number;
}

export function TreeRow({ line, row, place }: TreeRowProps): JSX.Element {
  const [zone, setZone] = useState<Zone | undefined>(undefined);
  const branch = row.children > 0 && matches.value === null;
  const open = branch && expanded.value.has(row.id);
  const indent = Math.min(line.depth, INDENT_LEVELS_MAX) * INDENT_PIXELS;

  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the tree has the focus and takes the keys
    <div
      id={`row-${row.id}`}
      class={row.activeInHierarchy ? "tree-row" : "tree-row inactive"}
      role="treeitem"
      aria-label={row.name}
      aria-level={line.depth + 1}
      aria-selected={selected.value === row.id}
      aria-expanded={branch ? open : undefined}
      aria-description={describe(row)}
      title={describe(row)}
      data-prefab={row.source !== undefined || undefined}
      data-drop={zone}
      style={{ top: `${place * ROW_PIXELS}px`, paddingLeft: `${indent}px` }}
      draggable={renaming.value !== row.id}
      onClick={() => select(row.id)}
      onDblClick={() => {
        renaming.value = row.id;
      }}
      onDragStart={(event) => {
        event.dataTransfer?.setData("text/plain", row.id);
        dragged.value = row.id;
      }}
      onDragEnd={() => {
        dragged.value = null;
      }}
      onDragOver={(event) => dragged.value !== null && setZone(zoneOf(event, open))}
      onDragLeave={() => setZone(undefined)}
      onDrop={(event) => {
        event.preventDefault();
        event.stopPropagation();
        setZone(undefined);
        dropOn(line, row, zoneOf(event, open));
      }}
    >
      <span class="tree-twisty">
        {branch && (
          <IconButton
            icon="chevron"
            label={open ? "Collapse" : "Expand"}
            tabIndex={-1}
            onClick={() => setExpanded(row.id, !open)}
          />
        )}
      </span>
      <Icon name={iconOf(row)} />
      {renaming.value === row.id ? (
        <Rename row={row} />
      ) : (
        <span class="tree-name clip">{row.name || row.id}</span>
      )}
      {row.mode && (
        <span class="tag muted" title={MODES[row.mode]}>
          {row.mode}
        </span>
      )}
      {row.problems && (
        <span class="warning" title="Has problems">
          <Icon name="warning" />
        </span>
      )}
      <span class={row.active ? "tree-eye" : "tree-eye shut"}>
        <IconButton
          icon={row.active ? "eye" : "eyeShut"}
          label={row.active ? "Deactivate" : "Activate"}
          tabIndex={-1}
          onClick={() => setActive(row.id, !row.active)}
        />
      </span>
    </div>
  );
}

function Rename({ row }: { row: Row }): JSX.Element {
  const holder = useRef<HTMLSpanElement>(null);
  useLayoutEffect(() => holder.current?.querySelector("input")?.focus(), []);
  return (
    <span ref={holder} class="tree-name">
      <TextField
        label="New name"
        value={row.name}
        commit={(value) => edit([{ op: "set", id: row.id, path: "/name", value }])}
        report={(reason) => reason !== null && notify("error", `Could not rename it: ${reason}`)}
        onDone={() => {
          if (renaming.value !== row.id) return;
          renaming.value = null;
          if (holder.current?.matches(":focus-within")) {
            holder.current.closest<HTMLElement>(".tree")?.focus();
          }
        }}
      />
    </span>
  );
}

function describe({ prefab, member, source = "" }: Row): string | undefined {
  if (member) return `Part of ${prefabFileOf(source)}`;
  return prefab && `An instance of ${prefab}`;
}

function iconOf({ components, children, prefab }: Row): IconName {
  if (prefab !== undefined) return "prefab";
  if (components.includes("Camera")) return "camera";
  if (components.includes("Light")) return "light";
  if (components.includes("MeshRenderer")) return "mesh";
  if (components.includes("ParticleEmitter")) return "emitter";
  return children > 0 ? "group" : "object";
}
