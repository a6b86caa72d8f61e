// Colours are stored as linear RGBA. The numbers show that; the picker works in sRGB.
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Color } from "three";
import { round } from "../../../lib/numbers";
import { randomToken } from "../../../lib/text";
import { Axes } from "./numbers";
import { reporting, shared, type WidgetProps } from "./widget";

export function toHex(color: number[]): string {
  return `#${new Color().fromArray(color).getHexString()}`;
}

export function ColorWidget(props: WidgetProps): JSX.Element {
  const picker = useRef<HTMLInputElement>(null);
  /** Set while the picker is being moved: the world follows it, in one undo step. */
  const gesture = useRef<string | undefined>(undefined);
  const colors = (props.values as number[][]).map(([r = 1, g = 1, b = 1, alpha = 1]) => [
    r,
    g,
    b,
    alpha,
  ]);
  const hex = toHex(colors[0] ?? []);
  useLayoutEffect(() => {
    if (picker.current && gesture.current === undefined && picker.current.value !== hex)
      picker.current.value = hex;
  });

  const pick = (chosen: string): void => {
    const linear = new Color(chosen).toArray().map((channel) => round(channel, 4));
    gesture.current ??= randomToken();
    reporting(
      props,
      props.set(
        colors.map((color) => [...linear, color[3] ?? 1]),
        [],
        gesture.current,
      ),
    );
  };
  const done = (): void => {
    gesture.current = undefined;
  };
  return (
    <div class="color">
      <input
        ref={picker}
        type="color"
        aria-label={props.label}
        data-mixed={shared(props) === undefined}
        onInput={({ currentTarget }) => pick(currentTarget.value)}
        onChange={done}
        onBlur={done}
      />
      <Axes {...props} values={colors} names="rgba" />
    </div>
  );
}
