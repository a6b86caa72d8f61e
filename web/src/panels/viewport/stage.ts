// Draws the world on a canvas, only when something has changed.
import { effect } from "@preact/signals";
import { Color, NeutralToneMapping, Scene, Vector2, WebGLRenderer } from "three";
import { worldSeconds } from "../../state/clock";
import { reportRead } from "../../state/notices";
import { playState, tick } from "../../state/play";
import { onScene } from "../../state/scene";
import { selection } from "../../state/selection";
import { themeColor } from "../../state/theme";
import {
  flatView,
  frameRequests,
  hiddenInView,
  isShown,
  localAxes,
  tool,
  viewedState,
} from "../../state/tools";
import { DropSpot } from "./dropping";
import { Framing } from "./framing";
import { Gizmo } from "./gizmo";
import { Grid } from "./grid";
import { Highlights } from "./highlights";
import type { View } from "./layers/layer";
import { Orbit } from "./orbit";
import { Pacer } from "./pacer";
import { Picking, selectionBox } from "./picking";
import { Scenery } from "./scenery";

const PIXEL_RATIO_MAX = 2;

/** Lasts as long as the page. */
export class Stage {
  readonly #canvas: HTMLCanvasElement;
  readonly #renderer: WebGLRenderer;
  readonly #scene = new Scene();
  readonly #size = new Vector2();
  readonly #grid = new Grid();
  readonly #pacer: Pacer;
  readonly #orbit: Orbit;
  readonly #scenery: Scenery;
  readonly #framing: Framing;
  readonly #gizmo: Gizmo;
  readonly #highlights: Highlights;
  #draws = 0;
  /** What changes while a frame is being prepared is in that frame. */
  #drawing = false;

  constructor(canvas: HTMLCanvasElement, context: WebGL2RenderingContext) {
    const changed = (): void => this.#invalidate();
    const reshaped = (): void => {
      this.#framing.shapesArrived();
      changed();
    };
    this.#canvas = canvas;
    this.#pacer = new Pacer(context, () => {
      canvas.dataset.due = "false";
      this.#draw();
    });
    this.#renderer = new WebGLRenderer({ canvas, context, stencil: true });
    this.#renderer.toneMapping = NeutralToneMapping;
    this.#renderer.shadowMap.enabled = true;
    this.#orbit = new Orbit(canvas);
    this.#scenery = new Scenery({ changed, reshaped });
    this.#framing = new Framing(this.#orbit, this.#scenery);
    this.#gizmo = new Gizmo(canvas, (guid) => this.#scenery.poseOf(guid), changed);
    this.#highlights = new Highlights(this.#scenery, this.#size, changed);
    const dropSpot = new DropSpot(canvas, this.#scenery, () => this.#view(), changed);
    this.#scene.add(this.#grid, this.#scenery, this.#highlights, dropSpot, this.#gizmo);
    this.#followSettings();
    this.#followWorld();
    this.#followPointer();
  }

  #followSettings(): void {
    flatView.subscribe((flat) => {
      if (flat !== this.#orbit.flat && !this.#drawing) this.#framing.leaveToUser();
      this.#orbit.flat = flat;
    });
    // The gizmo cannot wait for a frame: a drag begun before then would use the last tool.
    for (const setting of [
      selection,
      tool,
      localAxes,
      flatView,
      viewedState,
      hiddenInView,
      playState,
    ]) {
      setting.subscribe(() => {
        this.#placeGizmo();
        this.#invalidate();
      });
    }
    effect(() => {
      const background = new Color(themeColor("stage"));
      this.#scene.background = background;
      this.#grid.paint(background, new Color(themeColor("muted")));
      this.#invalidate();
    });
    frameRequests.subscribe((count) => {
      if (count > 0) this.#framing.frame(selection.peek()).catch(reportRead);
    });
    new ResizeObserver(() => this.#draw()).observe(this.#canvas);
    this.#canvas.addEventListener("webglcontextrestored", () => this.#invalidate());
  }

  #followWorld(): void {
    tick.subscribe(() => this.#animated() && this.#invalidate());
    onScene((event) => {
      const { kind } = event;
      const asset = kind === "edited" ? event.asset : undefined;
      if (kind === "opened" || kind === "connected" || asset !== undefined) {
        for (const layer of this.#scenery.all) layer.reload?.(asset);
      }
      if (kind === "edited") this.#framing.sceneEdited();
      if (kind === "reopened") this.#framing.leaveToUser();
      if (kind === "opened") {
        this.#framing.sceneOpened();
        this.#invalidate();
      }
    });
  }

  #followPointer(): void {
    const canvas = this.#canvas;
    const [orbit, gizmo] = [this.#orbit, this.#gizmo];
    // These run after the orbit's and the gizmo's own listeners.
    const picking = new Picking(
      canvas,
      this.#scenery,
      () => this.#view(),
      () => gizmo.dragging,
    );
    gizmo.onClick = (event) => picking.clickThrough(event);
    canvas.addEventListener("pointerdown", () => {
      if (gizmo.dragging) orbit.enabled = false;
    });
    canvas.addEventListener("lostpointercapture", () => {
      orbit.enabled = true;
    });
    canvas.addEventListener("keydown", (event) => {
      if (event.key !== "Escape" || !(gizmo.dragging || selectionBox.peek())) return;
      event.stopPropagation();
      gizmo.cancel();
      picking.cancel();
    });
    // In play, the arrows are the game's.
    playState.subscribe((state) =>
      state === "playing" ? orbit.stopListenToKeyEvents() : orbit.listenToKeyEvents(canvas),
    );
    orbit.addEventListener("change", () => {
      if (orbit.steered) this.#framing.leaveToUser();
      this.#invalidate();
    });
  }

  #invalidate(): void {
    if (this.#drawing) return;
    this.#canvas.dataset.due = "true";
    this.#pacer.request();
  }

  #animated(): boolean {
    const animated = this.#scenery.all.some((layer) => layer.animated && layer.parent?.visible);
    return animated && viewedState.peek() === "live";
  }

  #resize(): void {
    const { clientWidth: width, clientHeight: height } = this.#canvas;
    const ratio = Math.min(devicePixelRatio, PIXEL_RATIO_MAX);
    const size = new Vector2(width || 1, height || 1);
    if (size.equals(this.#size) && ratio === this.#renderer.getPixelRatio()) return;
    this.#size.copy(size);
    this.#renderer.setDrawingBufferSize(size.x, size.y, ratio);
    this.#orbit.object.aspect = size.x / size.y;
  }

  #view(first = false): View {
    const orbit = this.#orbit;
    orbit.fit();
    return {
      camera: orbit.camera,
      focus: orbit.target,
      distance: orbit.getDistance(),
      size: this.#size,
      seconds: viewedState.peek() === "live" ? worldSeconds() : 0,
      first,
      subject: () => this.#scenery.subject(),
    };
  }

  #placeGizmo(): void {
    const moving = playState.peek() === "playing" && viewedState.peek() === "live";
    this.#gizmo.update(this.#view(), moving);
    this.#gizmo.updateMatrixWorld();
  }

  #draw(): void {
    this.#drawing = true;
    try {
      this.#resize();
      this.#scenery.catchUp();
      const view = this.#view(this.#framing.update());
      this.#grid.visible = isShown("Grid");
      this.#grid.update(view, this.#orbit.flat);
      this.#scenery.update(view);
      this.#highlights.update();
      this.#placeGizmo();
      this.#renderer.render(this.#scene, view.camera);
    } finally {
      this.#drawing = false;
    }

    // What a frame cost can be read off the page, by people and by tests.
    const { calls, triangles } = this.#renderer.info.render;
    const figures = { draws: ++this.#draws, calls, triangles, outlined: this.#highlights.marked };
    Object.assign(this.#canvas.dataset, figures, ...this.#scenery.all.map((it) => it.figures));
    if (playState.peek() === "playing" && this.#animated()) this.#invalidate();
  }
}
