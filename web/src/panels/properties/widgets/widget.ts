import type { Field, Json } from "@livelink/client";
import type { FunctionComponent } from "preact";
import { messageOf } from "../../../lib/text";
import { allEqual, memberOf, type Path } from "../../../lib/values";

/** Stands for the values of objects that disagree. */
export const MIXED = "—";

export interface WidgetProps {
  field: Field;
  /** One for each object that is being edited, with all defaults written out. */
  values: Json[];
  /** Names the control for screen readers: "Transform position". */
  label: string;
  /**
   * Sets each object's value, or the `part` of it. Calls that share a gesture are one undo step.
   * Rejects with the reason for a refusal.
   */
  set(values: Json[], part?: Path, gesture?: string): Promise<void>;
  /** Shows a refusal beside the field; null takes it away. */
  report(reason: string | null): void;
}

export type Widget = FunctionComponent<WidgetProps>;

/** The value that all have; undefined if they disagree. */
export function shared({ values }: WidgetProps): Json | undefined {
  return allEqual(values) ? values[0] : undefined;
}

export function setAll({ values, set }: WidgetProps, value: Json): Promise<void> {
  return set(values.map(() => value));
}

/** For controls that have no text to keep when they are refused. */
export function reporting({ report }: Pick<WidgetProps, "report">, work: Promise<void>): void {
  report(null); // Not on success, which may come after a later edit's refusal.
  work.catch((error) => report(messageOf(error)));
}

export function choose(props: WidgetProps, value: Json): void {
  reporting(props, setAll(props, value));
}

/** What edits one axis, item or member of a value. */
export function partOf(
  whole: WidgetProps,
  step: string | number,
  field: Field,
  name = String(step),
): WidgetProps {
  return {
    field,
    values: whole.values.map((value) => memberOf(value, step) ?? null),
    label: `${whole.label} ${name}`,
    set: (values, part = [], gesture) => whole.set(values, [step, ...part], gesture),
    report: whole.report,
  };
}
