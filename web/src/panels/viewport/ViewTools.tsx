// The two bars over the viewport: how to edit, and what to see.
import type { Signal } from "@preact/signals";
import type { JSX } from "preact";
import { evaluateNumber } from "../../lib/arithmetic";
import { readOnly } from "../../state/access";
import { notify } from "../../state/notices";
import {
  actingAsViewer,
  flatView,
  isShown,
  localAxes,
  requestFrame,
  riddenCamera,
  setShown,
  snapping,
  snapSteps,
  type Tool,
  tool,
  viewedState,
} from "../../state/tools";
import { IconButton } from "../../ui/Icon";
import type { IconName } from "../../ui/icons";
import { Menu, type MenuItem } from "../../ui/Menu";
import { TextField } from "../../ui/TextField";
import { LAYERS } from "./layers";
import { sceneCameras } from "./layers/cameras";
import { overlayDefaults } from "./overlay-switches";

const TOOLS: [Tool, string][] = [
  ["translate", "Move (W)"],
  ["rotate", "Rotate (E)"],
  ["scale", "Scale (R)"],
];
const STEP_UNITS = { translate: "m", rotate: "°", scale: "×" };
const SHOWN = [
  "Grid",
  "Scene lights",
  "Shadows",
  "Sky and fog",
  ...LAYERS.flatMap(({ title }) => title ?? []),
];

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
        <Menu icon="camera" label="Camera" items={cameraItems()} />
        <Menu icon="eye" label="Show" items={showItems()} />
      </div>
    </div>
  );
}

function showItems(): MenuItem[] {
  const overlays = [...(overlayDefaults.value ?? [])].map(([title, initial], at) => ({
    ...switchFor(title, isShown(title, initial)),
    divided: at === 0,
  }));
  return [...SHOWN.map((title) => switchFor(title, isShown(title))), ...overlays];
}

function switchFor(title: string, shown: boolean): MenuItem {
  return {
    label: title,
    icon: shown ? "eye" : "eyeShut",
    detail: shown ? undefined : "off",
    choose: () => setShown(title, !shown),
  };
}

function cameraItems(): MenuItem[] {
  const choice = (guid: string | null, label: string, icon: IconName): MenuItem => ({
    label,
    icon: riddenCamera.value === guid ? "check" : icon,
    choose: () => {
      riddenCamera.value = guid;
    },
  });
  return [
    choice(null, "Editor camera", "translate"),
    ...sceneCameras.value.map(({ guid, name }) => choice(guid, `Through ${name}`, "camera")),
    {
      label: "Be the viewer",
      icon: actingAsViewer.value ? "check" : "eye",
      hint: "Streaming, LOD, triggers, lights and sound follow this camera. The game records it.",
      detail: actingAsViewer.value ? "on" : "off",
      divided: true,
      disabled: readOnly.value,
      choose: toggle(actingAsViewer),
    },
  ];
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
