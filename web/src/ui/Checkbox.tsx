import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

interface CheckboxProps {
  label: string;
  /** One for each thing that it switches. If they disagree it shows neither state. */
  values: readonly unknown[];
  set(value: boolean): void;
}

export function Checkbox({ label, values, set }: CheckboxProps): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  const all = values.every((value) => value === true);
  useLayoutEffect(() => {
    if (input.current) input.current.indeterminate = !all && values.includes(true);
  });
  return (
    <input
      ref={input}
      type="checkbox"
      aria-label={label}
      title={label}
      checked={all}
      onChange={() => set(!all)}
    />
  );
}
