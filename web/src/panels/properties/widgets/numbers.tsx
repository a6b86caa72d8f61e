import type { JSX } from "preact";
import { parseNumber, round } from "../../../lib/numbers";
import { nearestEuler, toQuaternion } from "../../../lib/rotation";
import { TextField } from "../../../ui/TextField";
import type { WidgetProps } from "./widget";

export function NumberWidget({ label, value, set, report }: WidgetProps): JSX.Element {
  return (
    <TextField
      label={label}
      value={String(value)}
      commit={(text) => set(parseNumber(text))}
      report={report}
    />
  );
}

/** 64-bit integers stay text, since a JavaScript number would round them. */
export function LongWidget({ label, value, set, report }: WidgetProps): JSX.Element {
  return (
    <TextField
      label={label}
      value={String(value)}
      commit={(text) => set(text.trim())}
      report={report}
    />
  );
}

interface AxesProps extends Pick<WidgetProps, "label" | "report"> {
  values: number[];
  /** A letter for each value; without, they are numbered. */
  names?: string;
  setAxis(axis: number, value: number): Promise<void>;
}

export function Axes({ label, values, names, setAxis, report }: AxesProps): JSX.Element {
  return (
    <div class="axes" data-count={Math.min(values.length, 4)}>
      {values.map((value, axis) => {
        const name = names?.[axis] ?? String(axis);
        return (
          <span key={name} data-axis={name} title={name}>
            <TextField
              label={`${label} ${name}`}
              value={String(value)}
              brief={String(round(value, values.length > 3 || Math.abs(value) >= 10 ? 2 : 3))}
              commit={(text) => setAxis(axis, parseNumber(text))}
              report={report}
            />
          </span>
        );
      })}
    </div>
  );
}

export function VectorWidget({ field, label, value, set, report }: WidgetProps): JSX.Element {
  const values = value as number[];
  // Each axis of a vector is a value of its own; a quaternion or a matrix is one value.
  const setAxis = (axis: number, next: number): Promise<void> =>
    field.type.startsWith("vec") ? set(next, [axis]) : set(withAxis(values, axis, next));
  const names = field.type === "mat4" ? undefined : "xyzw";
  return <Axes label={label} values={values} names={names} setAxis={setAxis} report={report} />;
}

/** Always shown in degrees. A quaternion stays one until an angle is typed. */
export function RotationWidget({ label, value, set, report }: WidgetProps): JSX.Element {
  const written = value as number[];
  const degrees =
    written.length === 3
      ? written
      : nearestEuler(toQuaternion(written)).map((angle) => round(angle, 3));
  const setAxis = (axis: number, next: number): Promise<void> => set(withAxis(degrees, axis, next));
  return <Axes label={label} values={degrees} names="xyz" setAxis={setAxis} report={report} />;
}

export function withAxis(values: number[], axis: number, next: number): number[] {
  return values.map((old, index) => (index === axis ? next : old));
}
