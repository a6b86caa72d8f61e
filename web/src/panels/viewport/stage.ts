// Draws the world on a canvas, only when something has changed.
import { effect } from "@preact/signals";
import { Color, NeutralToneMapping, Scene, Vector2, WebGLRenderer } from "three";
import { worldSeconds } from "../../state/clock";
import type { Poses } from "../../state/drag";
import { reportRead } from "../../state/notices";
import { playState, tick } from "../../state/play";
import { onScene } from "../../state/scene";
import { selection } from "../../state/selection";
import { themeColor } from "../../state/theme";
import {
  flatView,
  frameRequests,
  isShown,
  localAxes,
  riddenCamera,
  shownInView,
  tool,
  viewedState,
} from "../../state/tools";
import { DropSpot } from "./dropping";
import { Framing, SETTLE_MS } from "./framing";
import { Gizmo } from "./gizmo";
import { Grid } from "./grid";
import { Highlights } from "./highlights";
import type { View } from "./layers/layer";
import { environment } from "./layers/sky";
import { Orbit, type SceneCamera } from "./orbit";
import { Pacer } from "./pacer";
import { Picking, selectionBox } from "./picking";
import { Scenery } from "./scenery";
import { Sight } from "./sight";
import { ToolViewer } from "./tool-viewer";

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
  readonly #sight: Sight;
  readonly #toolViewer: ToolViewer;
  readonly #framing: Framing;
  readonly #gizmo: Gizmo;
  readonly #highlights: Highlights;
  #draws = 0;
  #settling: ReturnType<typeof setTimeout> | undefined;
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
    this.#scenery = new Scenery({ scene: this.#scene, changed, reshaped });
    this.#sight = new Sight(this.#scenery);
    this.#toolViewer = new ToolViewer(() => this.#view());
    this.#framing = new Framing(this.#orbit, this.#scenery, this.#sight);
    const poses: Poses = {
      of: (guid) => this.#scenery.poseOf(guid),
      reveal: (guids) => this.#sight.reveal(guids),
    };
    this.#gizmo = new Gizmo(canvas, poses, changed);
    this.#highlights = new Highlights(this.#scenery, this.#size, changed);
    const dropSpot = new DropSpot(canvas, this.#scenery, () => this.#view(), changed);
    this.#scene.add(this.#grid, this.#scenery, this.#highlights, dropSpot, this.#gizmo);
    this.#followSettings();
    this.#followWorld();
    this.#followPointer();
  }

  #followSettings(): void {
    flatView.subscribe((flat) => {
      if (flat !== this.#orbit.flat && !this.#drawing) this.#takeOver();
      this.#orbit.flat = flat;
    });
    let ridden = riddenCamera.peek();
    riddenCamera.subscribe((guid) => {
      if (guid !== ridden && !this.#drawing) this.#framing.leaveToUser();
      ridden = guid;
      if (guid === null) this.#orbit.dismount();
    });
    // The gizmo cannot wait for a frame: a drag begun before then would use the last tool.
    for (const setting of [
      selection,
      tool,
      localAxes,
      flatView,
      riddenCamera,
      viewedState,
      shownInView,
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
      const horizon = isShown("Sky and fog") ? environment.value?.horizon : undefined;
      this.#grid.paint(
        horizon ? new Color().fromArray(horizon) : background,
        new Color(themeColor("muted")),
      );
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
      const dragging = gizmo.dragging || selectionBox.peek() !== null;
      if (event.key !== "Escape" || !(dragging || riddenCamera.peek())) return;
      event.stopPropagation();
      if (!dragging) this.#takeOver();
      gizmo.cancel();
      picking.cancel();
    });
    // In play, the arrows are the game's.
    playState.subscribe((state) =>
      state === "playing" ? orbit.stopListenToKeyEvents() : orbit.listenToKeyEvents(canvas),
    );
    orbit.addEventListener("start", () => {
      riddenCamera.value = null;
    });
    orbit.addEventListener("change", () => {
      if (orbit.steered) this.#framing.leaveToUser();
      this.#invalidate();
    });
  }

  #takeOver(): void {
    riddenCamera.value = null;
    this.#framing.leaveToUser();
  }

  /** A camera that has gone leaves the view where it last was. */
  #ride(): void {
    const guid = riddenCamera.peek();
    const pose = this.#scenery.poseOf(guid ?? "");
    const camera = this.#scenery.looks.get(guid ?? "")?.Camera as SceneCamera | undefined;
    if (pose) this.#orbit.ride(pose, camera);
    else if (this.#scenery.looks.size > 0) riddenCamera.value = null;
  }

  /** The first view may become final while nothing is being drawn. */
  #reportSight(): void {
    clearTimeout(this.#settling);
    this.#framing.settle();
    const { searching } = this.#framing;
    const marked = [riddenCamera.peek() ?? [], this.#highlights.guids].flat();
    this.#sight.update(searching ? undefined : this.#view(), marked);
    if (searching) this.#settling = setTimeout(() => this.#reportSight(), SETTLE_MS / 2);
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
      const first = this.#framing.update();
      this.#ride();
      const view = this.#view(first);
      this.#grid.visible = isShown("Grid") && riddenCamera.peek() === null;
      this.#grid.update(view, this.#orbit.flat);
      this.#scenery.update(view);
      this.#highlights.update();
      this.#placeGizmo();
      this.#renderer.render(this.#scene, view.camera);
    } finally {
      this.#drawing = false;
    }
    this.#reportSight();
    this.#toolViewer.update();
    this.#canvas.ariaBusy = String(this.#scenery.arriving);

    // What a frame cost can be read off the page, by people and by tests.
    const { calls, triangles } = this.#renderer.info.render;
    const figures = { draws: ++this.#draws, calls, triangles, outlined: this.#highlights.marked };
    Object.assign(this.#canvas.dataset, figures, ...this.#scenery.all.map((it) => it.figures));
    if (playState.peek() === "playing" && this.#animated()) this.#invalidate();
  }
}
