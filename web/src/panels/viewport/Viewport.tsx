import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { playState } from "../../state/play";
import { requestFrame, type Tool, tool } from "../../state/tools";
import { IconButton } from "../../ui/Icon";
import { forwardGameKeys } from "./game-keys";
import { Stage } from "./stage";
import "./viewport.css";

const TOOLS: [Tool, string][] = [
  ["translate", "Move (W)"],
  ["rotate", "Rotate (E)"],
  ["scale", "Scale (R)"],
];

export function Viewport(): JSX.Element {
  const panel = useRef<HTMLElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const [drawable, setDrawable] = useState(true);

  useEffect(() => {
    if (!panel.current || !canvas.current) return;
    forwardGameKeys(panel.current);
    const options = { antialias: true, stencil: true, alpha: false };
    const context = canvas.current.getContext("webgl2", options) as WebGL2RenderingContext | null;
    if (context) new Stage(canvas.current, context);
    else setDrawable(false);
  }, []);

  return (
    <section ref={panel} class="viewport" aria-label="Viewport">
      <canvas ref={canvas} tabIndex={0} aria-label="The live world" />
      {drawable ? (
        <Overlay />
      ) : (
        <p class="empty">This browser has no WebGL 2 to draw with. Everything else still works.</p>
      )}
    </section>
  );
}

function Overlay(): JSX.Element {
  return (
    <>
      <div class="viewport-tools" role="toolbar" aria-label="Tools">
        {TOOLS.map(([name, label]) => (
          <IconButton
            key={name}
            icon={name}
            label={label}
            pressed={tool.value === name}
            onClick={() => {
              tool.value = name;
            }}
          />
        ))}
        <IconButton icon="frame" label="Frame the selection (F)" onClick={requestFrame} />
      </div>
      <p class="viewport-hint">
        Drag to orbit · right-drag to pan · scroll to zoom
        {playState.value === "playing" && " · keys go to the game"}
      </p>
    </>
  );
}
