// In a subscene's row: a mark for each section, and the switch that opens it for editing.
import type { Row } from "@livelink/client";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import {
  closeSubscene,
  followSubscenes,
  openSubscene,
  requestSections,
  type Section,
  subscenes,
} from "../../state/subscenes";
import { Icon, IconButton } from "../../ui/Icon";
import { type MenuItem, openMenu } from "../../ui/Menu";

const SECTIONS_SHOWN_MAX = 6;

function requestItems(sections: readonly Section[]): MenuItem[] {
  const guids = sections.map(({ guid }) => guid);
  return [
    { label: "Keep loaded", choose: () => requestSections(guids, true) },
    { label: "Keep unloaded", choose: () => requestSections(guids, false) },
    { label: "Load as the scene says", choose: () => requestSections(guids, undefined) },
  ];
}

function editingItem({ id, subscene }: Row): MenuItem {
  return subscene === "open"
    ? { label: "Close the subscene", choose: () => closeSubscene(id) }
    : { label: "Open the subscene", disabled: subscene === "copy", choose: () => openSubscene(id) };
}

export function subsceneItems(row: Row): MenuItem[] {
  if (!row.subscene) return [];
  const sections = subscenes.peek().get(row.id)?.sections ?? [];
  return [{ ...editingItem(row), divided: true }, ...requestItems(sections)];
}

function describe({ number, state, wanted, entities }: Section): string {
  const noun = entities === 1 ? "entity" : "entities";
  const size = entities === undefined ? "" : `, ${entities.toLocaleString("en")} ${noun}`;
  return `Section ${number}: ${state === "unloaded" && wanted ? "waiting" : state}${size}`;
}

export function SubsceneMarks({ row }: { row: Row }): JSX.Element {
  useEffect(followSubscenes, []);
  const { sections = [], stale = false } = subscenes.value.get(row.id) ?? {};
  const rest = sections.slice(SECTIONS_SHOWN_MAX);
  const editing = editingItem(row);
  return (
    <>
      {stale && (
        <span class="warning" title="Its files cannot be used as they are; see the problems">
          <Icon name="warning" />
        </span>
      )}
      {sections.slice(0, SECTIONS_SHOWN_MAX).map((section) => (
        <button
          key={section.number}
          type="button"
          class="section-mark"
          tabIndex={-1}
          data-state={section.state}
          title={describe(section)}
          aria-label={describe(section)}
          onClick={(event) => openMenu(event.currentTarget, requestItems([section]))}
        >
          {section.number}
        </button>
      ))}
      {rest.length > 0 && (
        <span class="tag muted" title={rest.map(describe).join("\n")}>
          +{rest.length}
        </span>
      )}
      {row.subscene !== "copy" && (
        <IconButton
          icon={row.subscene === "open" ? "unlocked" : "locked"}
          label={editing.label}
          tabIndex={-1}
          onClick={editing.choose}
        />
      )}
    </>
  );
}
