import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { playState } from "../../state/play";
import { actingAsViewer, driving, flatView, riddenCamera, viewedState } from "../../state/tools";
import { forwardGameKeys } from "./game-keys";
import { sceneCameras } from "./layers/cameras";
import { selectionBox } from "./picking";
import { Stage } from "./stage";
import { ViewTools } from "./ViewTools";
import "./shortcuts";
import "./viewport.css";

export function Viewport(): JSX.Element {
  const panel = useRef<HTMLElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const [drawable, setDrawable] = useState(true);

  useEffect(() => {
    if (!panel.current || !canvas.current) return;
    forwardGameKeys(panel.current, canvas.current);
    const options = { antialias: true, stencil: true, alpha: false };
    const context = canvas.current.getContext("webgl2", options) as WebGL2RenderingContext | null;
    if (context) new Stage(canvas.current, context);
    else setDrawable(false);
  }, []);

  return (
    <section ref={panel} class="viewport" aria-label="Viewport">
      <canvas ref={canvas} tabIndex={0} aria-label="The world" />
      {drawable ? (
        <>
          <SelectionBox />
          <ViewTools />
          <Hint />
        </>
      ) : (
        <p class="empty">This browser has no WebGL 2 to draw with. Everything else still works.</p>
      )}
    </section>
  );
}

function SelectionBox(): JSX.Element | null {
  if (!selectionBox.value) return null;
  const { min, max } = selectionBox.value;
  const place = {
    left: `${min.x}px`,
    top: `${min.y}px`,
    width: `${max.x - min.x}px`,
    height: `${max.y - min.y}px`,
  };
  return <div class="viewport-box" style={place} />;
}

function Hint(): JSX.Element {
  const running = playState.value !== "stopped";
  if (running && viewedState.value === "editing") {
    return <p class="viewport-hint">Editing state: the game goes on out of sight</p>;
  }
  const ridden = sceneCameras.value.find(({ guid }) => guid === riddenCamera.value);
  const steering = flatView.value ? "Right-drag to pan" : "Right-drag to orbit · Shift to pan";
  const parts = [
    ridden ? `Through ${ridden.name} · Escape to leave` : `${steering} · scroll to zoom`,
    playState.value === "playing" &&
      (driving.value ? "the game has the keys" : "keys go to the game"),
    actingAsViewer.value && "the game follows this camera",
  ];
  return <p class="viewport-hint">{parts.filter(Boolean).join(" · ")}</p>;
}
