import type { Row } from "@livelink/client";
import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { isSpawned, prefabFileOf } from "../../lib/guids";
import { branchesOf, SPAWNED } from "../../state/branches";
import { expanded, type Line, setExpanded, siblingCount } from "../../state/hierarchy";
import { notify } from "../../state/notices";
import { setActive } from "../../state/objects";
import { selectedByOthers } from "../../state/presence";
import { transact } from "../../state/scene";
import { matches } from "../../state/search";
import { pickedPart, selectedSet, selection } from "../../state/selection";
import { Icon, IconButton } from "../../ui/Icon";
import { type IconName, iconFor } from "../../ui/icons";
import { openMenu } from "../../ui/Menu";
import { startObjectDrag } from "../../ui/object-drag";
import { TextField } from "../../ui/TextField";
import { rowItems } from "./actions";
import { current, isObject, pick, ROW_PIXELS, renaming } from "./listing";
import { canDrop, dropOn, type Zone, zoneOf } from "./reparent";
import { SubsceneMarks } from "./SubsceneMarks";

const INDENT_PIXELS = 14;
const INDENT_LEVELS_MAX = 10;
const PEOPLE_SHOWN_MAX = 3;
/** A drag that rests on a closed row for this long opens it. */
const OPEN_UNDER_DRAG_MS = 700;
const MODES = {
  stop: "It and its children stay in the scene, and have no entities",
  inject: "Its entity also carries its authoring components; its children have no entities",
};

type Kind = "object" | "instance" | "member" | "additional" | "spawned";

interface TreeRowProps {
  line: Line;
  row: Row;
  place: number;
}

export function TreeRow({ line, row, place }: TreeRowProps): JSX.Element {
  const [zone, setZone] = useState<Zone | undefined>(undefined);
  const searching = matches.value !== null;
  const branch = branchesOf(row).length > 0 && !searching;
  const open = branch && expanded.value.has(row.id);
  const indent = Math.min(line.depth, INDENT_LEVELS_MAX) * INDENT_PIXELS;
  const chosen = selectedSet.value.has(row.id) || pickedPart.value === row.id;
  const object = isObject(row);
  /** What acts on a selected row acts on the whole selection. */
  const subjects = (): readonly string[] =>
    selectedSet.peek().has(row.id) ? selection.peek() : [row.id];

  useEffect(() => {
    if (zone !== "inside" || !branch || open) return;
    const timer = setTimeout(() => setExpanded(row.id, true), OPEN_UNDER_DRAG_MS);
    return () => clearTimeout(timer);
  }, [zone, branch, open]);

  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the tree has the focus and takes the keys
    <div
      id={`row-${row.id}`}
      class={row.activeInHierarchy ? "tree-row" : "tree-row inactive"}
      role="treeitem"
      aria-label={row.name}
      aria-level={line.depth + 1}
      aria-posinset={line.index + 1}
      aria-setsize={searching ? -1 : siblingCount(line.branch)}
      aria-selected={chosen}
      aria-expanded={branch ? open : undefined}
      title={describe(row)}
      data-kind={kindOf(row)}
      data-current={current.value === row.id}
      data-drop={zone}
      style={{ top: `${place * ROW_PIXELS}px`, paddingLeft: `${indent}px` }}
      draggable={renaming.value !== row.id && row.id !== SPAWNED}
      onClick={(event) =>
        pick(row.id, place, { range: event.shiftKey, toggle: event.ctrlKey || event.metaKey })
      }
      onDblClick={() => {
        if (object) renaming.value = row.id;
        else if (branch) setExpanded(row.id, !open);
      }}
      onContextMenu={(event) => {
        if (row.id === SPAWNED) return;
        if (!chosen) pick(row.id, place, {});
        openMenu(event, rowItems(row, event));
      }}
      onDragStart={(event) => startObjectDrag(event, subjects())}
      onDragOver={(event) =>
        object ? canDrop(event) && setZone(zoneOf(event, open)) : event.stopPropagation()
      }
      onDragLeave={() => setZone(undefined)}
      onDrop={(event) => {
        event.preventDefault();
        event.stopPropagation();
        setZone(undefined);
        if (object) dropOn(event, line, row, zoneOf(event, open));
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
      <Marks row={row} />
      {object && (
        <span class={row.active ? "tree-eye" : "tree-eye shut"}>
          <IconButton
            icon={row.active ? "eye" : "eyeShut"}
            label={row.active ? "Deactivate" : "Activate"}
            tabIndex={-1}
            onClick={() => setActive(subjects(), !row.active)}
          />
        </span>
      )}
    </div>
  );
}

function Marks({ row }: { row: Row }): JSX.Element {
  const people = selectedByOthers.value.get(row.id) ?? [];
  return (
    <span class="tree-marks">
      {isSpawned(row.id) && (
        <span class="tag muted">
          {row.id === SPAWNED ? row.children.toLocaleString("en") : row.id}
        </span>
      )}
      {row.additional && (
        <span class="tag muted" title="Additional entities">
          +{row.additional}
        </span>
      )}
      {row.mode && (
        <span class="tag muted" title={MODES[row.mode]}>
          {row.mode}
        </span>
      )}
      {row.subscene && <SubsceneMarks row={row} />}
      {row.overridden && <span class="override-mark" title="Differs from its prefab" />}
      {row.problems && (
        <span class="warning" title="Has problems">
          <Icon name="warning" />
        </span>
      )}
      {people.slice(0, PEOPLE_SHOWN_MAX).map(({ person, name, color }) => (
        <span
          key={person}
          class="tree-person"
          title={`Selected by ${name}`}
          style={{ background: color }}
        >
          {[...name][0]}
        </span>
      ))}
    </span>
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
        commit={(value) =>
          transact([{ op: "set", id: row.id, path: "/name", value }], { label: "Rename" })
        }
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

function kindOf(row: Row): Kind {
  if (!isObject(row)) return isSpawned(row.id) ? "spawned" : "additional";
  return row.member ? "member" : row.prefab === undefined ? "object" : "instance";
}

function describe(row: Row): string | undefined {
  return {
    object: undefined,
    instance: `An instance of ${row.prefab}`,
    member: `Part of ${prefabFileOf(row.source ?? "")}`,
    additional: "An additional entity, made by conversion",
    spawned: "Made at run time, and not saved",
  }[kindOf(row)];
}

function iconOf(row: Row): IconName {
  if (!isObject(row)) return isSpawned(row.id) ? "bolt" : "branch";
  if (row.prefab !== undefined) return "prefab";
  return iconFor(row.components) ?? (row.children > 0 ? "group" : "object");
}
