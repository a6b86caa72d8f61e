// What the menus of a field and of a component offer.

import { isSpawned } from "../../lib/guids";
import { pointer } from "../../lib/text";
import { isWithin, type Path } from "../../lib/values";
import { copyCall } from "../../state/clipboard";
import { author, client } from "../../state/connection";
import { type Binding, setOperations } from "../../state/fields";
import { inspected } from "../../state/inspection";
import { attempt, notify } from "../../state/notices";
import { isPlotted, numbersIn, togglePlot } from "../../state/plots";
import { settleOverride } from "../../state/prefabs";
import type { MenuItem } from "../../ui/Menu";
import { changesAt, type LivePlace, liveValueAt } from "./counterparts";

/** The selected objects that differ from their prefab at `path`, or somewhere inside it. */
export function overriding(path: Path): string[] {
  const at = pointer(...path);
  return inspected.value
    .filter(({ overridden }) => overridden.some((each) => isWithin(each, at)))
    .map(({ object }) => object.id);
}

export function overrideItems(path: Path): MenuItem[] {
  const ids = overriding(path);
  if (ids.length === 0) return [];
  const at = pointer(...path);
  return [
    {
      label: "Revert to the prefab",
      divided: true,
      choose: () => settleOverride("revert", ids, at),
    },
    {
      label: "Apply to the prefab",
      disabled: ids.length > 1,
      choose: () => settleOverride("apply", ids, at),
    },
  ];
}

/** Makes the game's values the authored ones. Without paths, all of the entity's. */
export async function keepLive(entity: string, paths?: string[]): Promise<void> {
  const { ops, skipped = [] } = await client.call("scene.keep", {
    entity,
    paths,
    author,
    label: "Keep live values",
  });
  if (ops.length === 0 && skipped[0]) notify("warning", `Nothing was kept: ${skipped[0].reason}`);
}

export async function resetLive(entity: string, paths?: string[]): Promise<void> {
  await client.call("world.reset", { entity, paths, author });
}

export function liveItems(place: LivePlace): MenuItem[] {
  const paths = changesAt(place);
  if (paths.length === 0) return [];
  return [
    {
      label: "Keep this value",
      hint: "Make the live value the authored one",
      choose: () => attempt("keep it", keepLive(place.guid, paths)),
    },
    {
      label: "Reset",
      hint: "Give the live world the authored value again",
      choose: () => attempt("reset it", resetLive(place.guid, paths)),
    },
  ];
}

export function plotItems(place: LivePlace): MenuItem[] {
  const { guid, path } = place;
  if (numbersIn(liveValueAt(place)).length === 0) return [];
  return [
    {
      label: isPlotted(guid, path) ? "Stop plotting" : "Plot",
      divided: true,
      choose: () => togglePlot(guid, path),
    },
  ];
}

export function callItem(binding: Binding): MenuItem {
  const method = binding.ids.some(isSpawned) ? "world.edit" : "scene.edit";
  const ops = setOperations(binding, binding.values);
  return { label: "Copy as API call", divided: true, choose: () => copyCall(method, { ops }) };
}
