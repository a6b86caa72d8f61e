// Colours are stored as linear RGBA. The numbers show that; the picker works in sRGB.
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Color } from "three";
import { round } from "../../../lib/numbers";
import { Axes } from "./numbers";
import { choose, type WidgetProps } from "./widget";

export function toHex(color: number[]): string {
  return `#${new Color().fromArray(color).getHexString()}`;
}

export function ColorWidget(props: WidgetProps): JSX.Element {
  const picker = useRef<HTMLInputElement>(null);
  const [r = 1, g = 1, b = 1, alpha = 1] = props.value as number[];
  const hex = toHex([r, g, b]);
  // Set only when it changes, so that other updates leave an open picker alone.
  useLayoutEffect(() => {
    if (picker.current) picker.current.value = hex;
  }, [hex]);

  return (
    <div class="color">
      <input
        ref={picker}
        type="color"
        aria-label={props.label}
        onChange={({ currentTarget }) => {
          const linear = new Color(currentTarget.value).toArray();
          choose(props, [...linear.map((channel) => round(channel, 4)), alpha]);
        }}
      />
      <Axes
        label={props.label}
        values={[r, g, b, alpha]}
        names="rgba"
        setAxis={(channel, next) => props.set(next, [channel])}
        report={props.report}
      />
    </div>
  );
}
