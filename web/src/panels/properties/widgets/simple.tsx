import type { JSX } from "preact";
import { TextField } from "../../../ui/TextField";
import { choose, type WidgetProps } from "./widget";

export function BoolWidget(props: WidgetProps): JSX.Element {
  return (
    <input
      type="checkbox"
      aria-label={props.label}
      checked={props.value === true}
      onChange={({ currentTarget }) => choose(props, currentTarget.checked)}
    />
  );
}

export function EnumWidget(props: WidgetProps): JSX.Element {
  return (
    <select
      aria-label={props.label}
      value={String(props.value)}
      onChange={({ currentTarget }) => choose(props, currentTarget.value)}
    >
      {props.field.values?.map((name) => (
        <option key={name} value={name}>
          {name}
        </option>
      ))}
    </select>
  );
}

export function StringWidget({ label, value, set, report }: WidgetProps): JSX.Element {
  return <TextField label={label} value={String(value ?? "")} commit={set} report={report} />;
}

export function JsonWidget({ label, value, set, report }: WidgetProps): JSX.Element {
  return (
    <TextField
      label={label}
      value={JSON.stringify(value)}
      commit={(text) => set(JSON.parse(text))}
      report={report}
    />
  );
}
