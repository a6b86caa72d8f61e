import type { JSX } from "preact";
import { Checkbox } from "../../../ui/Checkbox";
import { TextField } from "../../../ui/TextField";
import { choose, MIXED, setAll, shared, type WidgetProps } from "./widget";

export function BoolWidget(props: WidgetProps): JSX.Element {
  return (
    <Checkbox label={props.label} values={props.values} set={(value) => choose(props, value)} />
  );
}

export function EnumWidget(props: WidgetProps): JSX.Element {
  const value = shared(props);
  return (
    <select
      aria-label={props.label}
      value={String(value ?? "")}
      onChange={({ currentTarget }) => choose(props, currentTarget.value)}
    >
      {value === undefined && (
        <option value="" disabled>
          {MIXED}
        </option>
      )}
      {props.field.values?.map((name) => (
        <option key={name} value={name}>
          {name}
        </option>
      ))}
    </select>
  );
}

export function StringWidget(props: WidgetProps): JSX.Element {
  const value = shared(props);
  return (
    <TextField
      label={props.label}
      value={String(value ?? "")}
      placeholder={value === undefined ? MIXED : undefined}
      commit={(text) => setAll(props, text)}
      report={props.report}
    />
  );
}

export function JsonWidget(props: WidgetProps): JSX.Element {
  return (
    <TextField
      label={props.label}
      value={JSON.stringify(shared(props)) ?? ""}
      placeholder={MIXED}
      commit={(text) => setAll(props, JSON.parse(text))}
      report={props.report}
    />
  );
}
