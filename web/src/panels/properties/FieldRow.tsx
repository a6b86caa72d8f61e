import type { Field, Json } from "@livelink/client";
import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { pointer } from "../../lib/text";
import { edit } from "../../state/scene";
import { refreshAuthored } from "../../state/selection";
import { FieldWidget } from "./widgets/registry";

/** Settles once the panel has the new value, so that a field never flashes its old one. */
export async function setValue(id: string, path: (string | number)[], value: Json): Promise<void> {
  await edit([{ op: "set", id, path: pointer(...path), value }]);
  await refreshAuthored();
}

interface FieldRowProps {
  id: string;
  component: string;
  name: string;
  field: Field;
  value: Json;
  /** The live column; without one, the widget takes its room. */
  children?: ComponentChildren;
}

export function FieldRow(props: FieldRowProps): JSX.Element {
  const { id, component, name, field, value, children } = props;
  const [refusal, setRefusal] = useState<string | null>(null);
  const label = `${component} ${name}`;
  return (
    <div class="field">
      <FieldName name={name} description={field.description} />
      <div class={children ? "field-editor" : "field-editor wide"}>
        <FieldWidget
          field={field}
          value={value}
          label={label}
          set={(next, path = []) => setValue(id, ["components", component, name, ...path], next)}
          report={setRefusal}
        />
      </div>
      {children && (
        <output class="field-live" aria-live="off" aria-label={`Live ${label}`}>
          {children}
        </output>
      )}
      <Refusal reason={refusal} />
    </div>
  );
}

export function FieldName(props: { name: string; description?: string }): JSX.Element {
  return (
    <span class="field-name clip" title={props.description ?? props.name}>
      {props.name}
    </span>
  );
}

export function Refusal({ reason }: { reason: string | null }): JSX.Element | null {
  if (reason === null) return null;
  return (
    <p class="refusal error" role="alert">
      {reason}
    </p>
  );
}
