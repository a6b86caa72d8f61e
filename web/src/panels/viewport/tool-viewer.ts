// Makes this page's camera the viewer, which streaming, LOD, triggers, lights and sound follow. That
// is an input to the game, and recorded like any other, so it is done only on request.
import { OrthographicCamera } from "three";
import { coalesce } from "../../lib/coalesce";
import { messageOf } from "../../lib/text";
import { client } from "../../state/connection";
import { notify } from "../../state/notices";
import { playState } from "../../state/play";
import { onScene } from "../../state/scene";
import { actingAsViewer } from "../../state/tools";
import type { View } from "./layers/layer";
import { pause, REPORT_PERIOD_MS } from "./sight";

/** Above that of any viewer in a scene. */
const PRIORITY = 2 ** 31 - 1;

export class ToolViewer {
  readonly #view: () => View;
  /** The last camera that the server was told of, as JSON; empty if it has none of ours. */
  #sent = "";

  constructor(view: () => View) {
    this.#view = view;
    actingAsViewer.subscribe(() => this.update());
    // Stop takes the viewer away with all else that was spawned.
    playState.subscribe((state) => state === "stopped" && this.#tellAgain());
    onScene(({ kind }) => {
      if (kind === "connected") this.#tellAgain();
      if (kind !== "opened" && kind !== "reopened") return;
      // An input would make a branch of the past that is being looked at.
      this.#sent = "";
      actingAsViewer.value = false;
    });
    addEventListener("pagehide", () => {
      if (this.#sent) client.call("Viewer.release").catch(() => {});
    });
  }

  update(): void {
    if (!actingAsViewer.peek() && !this.#sent) return;
    this.#send().catch((error) => {
      this.#sent = "";
      actingAsViewer.value = false;
      notify("error", `Could not be the viewer: ${messageOf(error)}`);
    });
  }

  #tellAgain(): void {
    if (this.#sent) this.#sent = "{}";
    this.update();
  }

  readonly #send = coalesce(async () => {
    const camera = actingAsViewer.peek() ? describe(this.#view()) : undefined;
    const text = camera ? JSON.stringify(camera) : "";
    if (text === this.#sent) return;
    this.#sent = text;
    await (camera ? client.call("Viewer.look", camera) : client.call("Viewer.release"));
    await pause(REPORT_PERIOD_MS);
  });
}

function describe({ camera, size, focus, distance }: View) {
  const flat = camera instanceof OrthographicCamera;
  // A flat camera stands far back, and what the user sees is around its focus.
  const position = flat ? focus.clone().setZ(focus.z + distance) : camera.position;
  return {
    position: position.toArray(),
    rotation: camera.quaternion.toArray(),
    ...(flat ? { size: camera.top } : { fov: camera.fov }),
    near: camera.near,
    far: camera.far,
    aspect: size.x / size.y,
    priority: PRIORITY,
  };
}
