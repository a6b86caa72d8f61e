import type { Signal } from "@preact/signals";
import type { JSX } from "preact";

const STEP_PIXELS = 16;
/** The largest share of the window that a panel may take. */
const SHARE_MAX = { left: 0.35, right: 0.5, top: 0.6, bottom: 0.7 };

interface SplitterProps {
  label: string;
  /** The side of the page that the panel is on. */
  side: keyof typeof SHARE_MAX;
  size: Signal<number>;
  min: number;
}

/** The edge of a panel, moved by dragging or with the arrow keys. */
export function Splitter({ label, side, size, min }: SplitterProps): JSX.Element {
  const upright = side === "left" || side === "right";
  const growth = side === "left" || side === "top" ? 1 : -1;
  const max = Math.round(SHARE_MAX[side] * (upright ? innerWidth : innerHeight));
  const resize = (pixels: number): void => {
    size.value = Math.round(Math.max(min, Math.min(max, pixels)));
  };
  const onPointerDown = (down: PointerEvent): void => {
    const edge = down.currentTarget as HTMLElement;
    const start = Math.min(max, size.peek());
    edge.setPointerCapture(down.pointerId);
    edge.onpointermove = ({ x, y }) => resize(start + growth * (upright ? x - down.x : y - down.y));
    edge.onlostpointercapture = () => {
      edge.onpointermove = null;
    };
    down.preventDefault();
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const way = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
    if (way === undefined) return;
    event.preventDefault();
    resize(size.peek() + growth * way * STEP_PIXELS);
  };
  return (
    <hr
      class="splitter"
      data-side={side}
      aria-label={label}
      aria-orientation={upright ? "vertical" : "horizontal"}
      aria-valuenow={size.value}
      aria-valuemin={min}
      aria-valuemax={max}
      tabIndex={0}
      onPointerDown={onPointerDown}
      onKeyDown={onKeyDown}
    />
  );
}
