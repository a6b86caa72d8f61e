import type { Field, Json } from "@livelink/client";
import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { evaluateInteger, evaluateNumber } from "../../../lib/arithmetic";
import { round } from "../../../lib/numbers";
import { nearestEuler, toQuaternion } from "../../../lib/rotation";
import { withPart } from "../../../lib/values";
import { addShortcuts } from "../../../ui/shortcuts";
import { TextField } from "../../../ui/TextField";
import { isLong, scrub, stepByKey, wholeOf } from "./scrub";
import { MIXED, partOf, shared, type WidgetProps } from "./widget";

/** In radians: what storing a quaternion in 32-bit floats may cost. */
const SAME_TURN = 1e-5;

addShortcuts("Fields", [
  { keys: ["Enter", "Escape"], does: "Commit, cancel" },
  { keys: ["Drag", "↑", "↓"], does: "Change a number" },
  { keys: ["Shift", "Alt"], does: "Ten times faster, slower" },
  { keys: ["2*(3+4)", "+=1"], does: "Work a number out" },
  { keys: ["Right-click"], does: "Keep, reset, revert, apply, plot" },
]);

export function NumberWidget(props: WidgetProps & { decimals?: number }): JSX.Element {
  const { field, label, values, set, report, decimals } = props;
  const value = shared(props);
  const evaluate = (text: string, old: Json): Json =>
    isLong(field) ? String(evaluateInteger(text, wholeOf(old))) : evaluateNumber(text, Number(old));
  return (
    <TextField
      class="number"
      label={label}
      value={String(value ?? "")}
      brief={
        typeof value === "number" && decimals !== undefined
          ? String(round(value, Math.abs(value) >= 10 ? Math.min(2, decimals) : decimals))
          : undefined
      }
      placeholder={MIXED}
      commit={(text) => set(values.map((old) => evaluate(text, old)))}
      report={report}
      onKey={(event) => stepByKey(props, event)}
      onPress={(event, input) => scrub(props, event, () => input.focus())}
    />
  );
}

/** `names` has a letter for each; without, they are numbered. */
export function Axes(props: WidgetProps & { names?: string }): JSX.Element {
  const { length } = props.values[0] as number[];
  const axis: Field = { ...props.field, default: 0 };
  return (
    <div class="axes" data-count={Math.min(length, 4)}>
      {Array.from({ length }, (_, at) => {
        const name = props.names?.[at] ?? String(at);
        return (
          <span key={name} data-axis={name} title={name}>
            <NumberWidget {...partOf(props, at, axis, name)} decimals={length > 3 ? 2 : 3} />
          </span>
        );
      })}
    </div>
  );
}

export function VectorWidget(props: WidgetProps): JSX.Element {
  return <Axes {...props} names="xyzw" />;
}

/** For what is edited an axis at a time, but is one value to the server. */
function asWhole(
  values: Json[],
  set: (wholes: Json[], gesture?: string) => Promise<void>,
): WidgetProps["set"] {
  return (parts, part = [], gesture) =>
    set(
      values.map((whole, at) => withPart(whole, part, parts[at] ?? 0)),
      gesture,
    );
}

export function MatrixWidget(props: WidgetProps): JSX.Element {
  return (
    <Axes
      {...props}
      set={asWhole(props.values, (wholes, gesture) => props.set(wholes, [], gesture))}
    />
  );
}

/** The angles last shown, for as long as they still mean this rotation; else the nearest that do. */
function stableAngles(rotation: number[], last: number[] | undefined): number[] {
  if (rotation.length === 3) return rotation;
  const turn = toQuaternion(rotation);
  if (last && toQuaternion(last).angleTo(turn) < SAME_TURN) return last;
  return nearestEuler(turn, last).map((angle) => round(angle, 3));
}

/** Always in degrees. A `rotation` takes the angles as they are typed; a `quat` cannot. */
export function RotationWidget(props: WidgetProps): JSX.Element {
  const last = useRef<number[][]>([]);
  const angles = props.values.map((value, at) => stableAngles(value as number[], last.current[at]));
  last.current = angles;
  if (props.values.every((value) => (value as number[]).length === 3))
    return <Axes {...props} names="xyz" />;
  const store = (degrees: Json): Json =>
    props.field.type === "quat"
      ? toQuaternion(degrees as number[])
          .toArray()
          .map((part) => round(part, 8))
      : degrees;
  const set = asWhole(angles, (typed, gesture) => {
    last.current = typed as number[][];
    return props.set(typed.map(store), [], gesture);
  });
  return (
    <Axes
      {...props}
      field={{ type: "rotation", default: 0 }}
      values={angles}
      set={set}
      names="xyz"
    />
  );
}
