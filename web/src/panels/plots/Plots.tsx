import type { Entity, Json } from "@livelink/client";
import type { JSX } from "preact";
import { spellPath } from "../../lib/json-path";
import { pointer } from "../../lib/text";
import { live } from "../../state/inspection";
import { isPlotted, numbersIn, plots, togglePlot } from "../../state/plots";
import { selected } from "../../state/selection";
import { Menu, type MenuItem } from "../../ui/Menu";
import { Sheet } from "../common/parts";
import { Chart } from "./Chart";
import "./plots.css";

const CHOICES_MAX = 500;

/** The paths of the numbers and vectors in a value, and of each axis of a vector. */
function* numericPaths(value: Json, path: string): Generator<string> {
  if (numbersIn(value).length > 0) yield path;
  if (typeof value !== "object" || value === null) return;
  for (const [key, part] of Object.entries(value)) yield* numericPaths(part, path + pointer(key));
}

function choicesOf(entity: Entity | null): MenuItem[] {
  const choices: MenuItem[] = [];
  if (!entity) return choices;
  // A matrix has sixteen numbers that few want, so it goes last.
  const { LocalToWorld, ...others } = entity.components;
  for (const path of numericPaths({ ...others, LocalToWorld: LocalToWorld ?? {} }, "/components")) {
    const detail = isPlotted(entity.guid, path) ? "✓" : undefined;
    const choose = (): void => togglePlot(entity.guid, path);
    if (choices.push({ label: spellPath(path), detail, choose }) === CHOICES_MAX) break;
  }
  return choices;
}

export function Plots(): JSX.Element {
  const nothing = selected.value === null;
  const bar = (
    <>
      <Menu icon="plus" disabled={nothing} items={search}>
        Plot a field
      </Menu>
      <span class="muted">{nothing ? "Select an object first" : "of the selected object"}</span>
    </>
  );
  return (
    <Sheet bar={bar}>
      {plots.value.length === 0 ? (
        <p class="empty">Any number or vector of the running world can be followed over time.</p>
      ) : (
        <div class="plots">
          {plots.value.map((plot) => (
            <Chart key={`${plot.guid} ${plot.path}`} plot={plot} />
          ))}
        </div>
      )}
    </Sheet>
  );
}

function search(text: string): MenuItem[] {
  const wanted = text.toLowerCase();
  return choicesOf(live.peek()).filter(({ label }) => label.toLowerCase().includes(wanted));
}
