// The two bars over the viewport: how to edit, and what to see.
import type { Signal } from "@preact/signals";
import type { JSX } from "preact";
import { evaluateNumber } from "../../lib/arithmetic";
import { notify } from "../../state/notices";
import {
  flatView,
  isShown,
  localAxes,
  requestFrame,
  snapping,
  snapSteps,
  type Tool,
  toggleShown,
  tool,
  viewedState,
} from "../../state/tools";
import { IconButton } from "../../ui/Icon";
import { Menu, type MenuItem } from "../../ui/Menu";
import { TextField } from "../../ui/TextField";
import { LAYERS } from "./layers";

const TOOLS: [Tool, string][] = [
  ["translate", "Move (W)"],
  ["rotate", "Rotate (E)"],
  ["scale", "Scale (R)"],
];
const STEP_UNITS = { translate: "m", rotate: "°", scale: "×" };
const SHOWN = ["Grid", "Scene lights", "Shadows", ...LAYERS.flatMap(({ title }) => title ?? [])];

export const toggle = (setting: Signal<boolean>) => (): void => {
  setting.value = !setting.value;
};

export function ViewTools(): JSX.Element {
  return (
    <div class="viewport-bars">
      <div class="viewport-tools" role="toolbar" aria-label="Tools">
        {TOOLS.map(([name, label]) => (
          <IconButton
            key={name}
            icon={name}
            label={label}
            pressed={tool.value === name}
            onClick={() => {
              tool.value = name;
            }}
          />
        ))}
        <hr />
        <Switch text="Local" hint="Use the object's own axes (X)" setting={localAxes} />
        <Switch text="Snap" hint="Go in steps (or hold Ctrl)" setting={snapping} />
        {snapping.value && <SnapStep key={tool.value} />}
      </div>
      <div class="viewport-tools" role="toolbar" aria-label="View">
        <StateButton state="editing" text="Editing" hint="Show the scene as it is authored" />
        <StateButton state="live" text="Live" hint="Show the running game" />
        <hr />
        <Switch text="2D" hint="Look straight at the XY plane (2)" setting={flatView} />
        <IconButton icon="frame" label="Frame the selection (F)" onClick={requestFrame} />
        <Menu icon="eye" label="Show" items={SHOWN.map(switchFor)} />
      </div>
    </div>
  );
}

function switchFor(title: string): MenuItem {
  return {
    label: title,
    icon: isShown(title) ? "eye" : "eyeShut",
    detail: isShown(title) ? undefined : "off",
    choose: () => toggleShown(title),
  };
}

function Switch(props: { text: string; hint: string; setting: Signal<boolean> }): JSX.Element {
  return (
    <button
      type="button"
      class="icon-button viewport-text"
      title={props.hint}
      aria-pressed={props.setting.value}
      onClick={toggle(props.setting)}
    >
      {props.text}
    </button>
  );
}

function StateButton(props: {
  state: "live" | "editing";
  text: string;
  hint: string;
}): JSX.Element {
  return (
    <button
      type="button"
      class="icon-button viewport-text"
      title={props.hint}
      aria-label={`${props.text} state`}
      aria-pressed={viewedState.value === props.state}
      onClick={() => {
        viewedState.value = props.state;
      }}
    >
      {props.text}
    </button>
  );
}

function SnapStep(): JSX.Element {
  const step = snapSteps[tool.value];
  const commit = async (text: string): Promise<void> => {
    const value = evaluateNumber(text, step.value);
    if (value <= 0) throw new Error("a step must be more than 0");
    step.value = value;
  };
  const report = (reason: string | null): void => {
    if (reason) notify("error", `Could not set the snap step: ${reason}`);
  };
  return (
    <span class="viewport-step">
      <TextField label="Snap step" value={String(step.value)} commit={commit} report={report} />
      {STEP_UNITS[tool.value]}
    </span>
  );
}
