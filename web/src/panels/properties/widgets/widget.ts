import type { Field, Json } from "@livelink/client";
import type { FunctionComponent } from "preact";

export interface WidgetProps {
  field: Field;
  value: Json;
  /** Names the control for screen readers: "Transform position". */
  label: string;
  /** Sets the value, or the part of it at `path`. Rejects with the reason for a refusal. */
  set(value: Json, path?: (string | number)[]): Promise<void>;
  /** Shows a refusal beside the field; null takes it away. */
  report(reason: string | null): void;
}

export type Widget = FunctionComponent<WidgetProps>;

/** For controls that commit at a click, with no text to keep. */
export function choose({ set, report }: WidgetProps, value: Json): void {
  set(value).then(
    () => report(null),
    (error: Error) => report(error.message),
  );
}
