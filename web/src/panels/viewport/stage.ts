// Draws the live world on a canvas, only when something has changed.
import { effect } from "@preact/signals";
import {
  Color,
  NeutralToneMapping,
  Raycaster,
  Scene,
  Vector2,
  Vector3,
  WebGLRenderer,
} from "three";
import { worldSeconds } from "../../state/clock";
import { reportRead } from "../../state/notices";
import { playState, tick } from "../../state/play";
import { onScene } from "../../state/scene";
import { select, selected } from "../../state/selection";
import { frameRequests, tool } from "../../state/tools";
import { someDescendants } from "./descendants";
import { Gizmo } from "./gizmo";
import { Grid } from "./grid";
import { Orbit } from "./orbit";
import { Outline } from "./outline";
import { Pacer } from "./pacer";
import { Scenery } from "./scenery";

const BACKGROUND = new Color(0x1d212b);
const PIXEL_RATIO_MAX = 2;
const CLICK_PIXELS_MAX = 4;
/** A scene arrives in pieces. The first view is final once none has come for this long. */
const SETTLE_MS = 1000;

/** Lasts as long as the page. */
export class Stage {
  readonly #canvas: HTMLCanvasElement;
  readonly #renderer: WebGLRenderer;
  readonly #scene = new Scene();
  readonly #size = new Vector2();
  readonly #scenery: Scenery;
  readonly #outline = new Outline();
  readonly #grid = new Grid(BACKGROUND);
  readonly #orbit: Orbit;
  readonly #gizmo: Gizmo;
  readonly #pacer: Pacer;
  #draws = 0;
  /** Present until the first view is final. */
  #firstView: { due: boolean; takenAt?: number } | undefined = { due: false };

  constructor(canvas: HTMLCanvasElement, context: WebGL2RenderingContext) {
    this.#canvas = canvas;
    this.#pacer = new Pacer(context, () => {
      canvas.dataset.due = "false";
      this.#draw();
    });
    this.#renderer = new WebGLRenderer({ canvas, context, stencil: true });
    this.#renderer.toneMapping = NeutralToneMapping;
    this.#renderer.shadowMap.enabled = true;
    this.#orbit = new Orbit(canvas);
    this.#gizmo = new Gizmo(this.#orbit.object, canvas, () => this.#invalidate());
    this.#scene.background = BACKGROUND;
    this.#scenery = new Scenery(
      () => this.#invalidate(),
      () => {
        if (this.#firstView) this.#firstView.due = true;
      },
    );
    this.#scene.add(this.#grid, this.#scenery, this.#outline, this.#gizmo);
    this.#followState();
    this.#followPointer();
  }

  #followState(): void {
    // The gizmo cannot wait for a frame: a drag begun before then would use the last tool.
    for (const state of [selected, tool, playState]) {
      state.subscribe(() => {
        this.#placeGizmo();
        this.#invalidate();
      });
    }
    tick.subscribe(() => this.#scenery.particles.animated && this.#invalidate());
    effect(() => {
      if (frameRequests.value > 0) this.#frame(selected.peek()).catch(reportRead);
    });
    onScene((event) => {
      const { kind } = event;
      if (kind !== "edited" || event.asset) this.#scenery.instances.reloadModels();
      // An edit must not move the view; nor cancel it, in a tab that has only just opened.
      if (kind === "edited" && this.#firstView?.takenAt !== undefined) this.#firstView = undefined;
      if (kind === "opened") this.#firstView = { due: true };
      this.#invalidate();
    });
    new ResizeObserver(() => this.#draw()).observe(this.#canvas);
    this.#canvas.addEventListener("webglcontextrestored", () => this.#invalidate());
  }

  #followPointer(): void {
    const canvas = this.#canvas;
    let pressed: Vector2 | undefined;
    // These run after the orbit's and the gizmo's own listeners.
    canvas.addEventListener("pointerdown", (event) => {
      const { dragging } = this.#gizmo;
      if (dragging) this.#orbit.enabled = false;
      pressed = event.button === 0 && !dragging ? new Vector2(event.x, event.y) : undefined;
    });
    canvas.addEventListener("pointerup", (event) => {
      const moved = pressed?.distanceTo(new Vector2(event.x, event.y)) ?? Number.POSITIVE_INFINITY;
      if (moved <= CLICK_PIXELS_MAX) select(this.#pick(event.offsetX, event.offsetY));
      pressed = undefined;
    });
    canvas.addEventListener("lostpointercapture", () => {
      this.#orbit.enabled = true;
    });
    canvas.addEventListener("keydown", (event) => {
      if (event.key !== "Escape" || !this.#gizmo.dragging) return;
      event.stopPropagation();
      this.#gizmo.cancel();
    });
    this.#orbit.addEventListener("change", () => {
      if (this.#orbit.steered) this.#firstView = undefined;
      this.#invalidate();
    });
  }

  #takeFirstView(): void {
    const view = this.#firstView;
    if (!view) return;
    const now = performance.now();
    if (!view.due) {
      if (now - (view.takenAt ?? now) > SETTLE_MS && this.#scenery.instances.loading === 0) {
        this.#firstView = undefined;
      }
      return;
    }
    this.#firstView = { due: false, takenAt: now };
    this.#scenery.lighting.meterAgain();
    const content = this.#scenery.instances.subject();
    const camera = this.#scenery.camera();
    if (camera) this.#orbit.lookFrom(camera.pose, camera.fov, content);
    else this.#orbit.frame(content);
  }

  /** Frames an object with what is under it, or everything. */
  async #frame(guid: string | null): Promise<void> {
    this.#firstView = undefined;
    if (guid === null) return this.#orbit.frame(this.#scenery.instances.subject());
    const box = this.#scenery.instances.bounds([guid, ...(await someDescendants(guid))]);
    const pose = this.#scenery.poseOf(guid);
    if (box.isEmpty() && pose) box.expandByPoint(new Vector3().fromArray(pose, 12));
    this.#orbit.frame(box.expandByScalar(box.getSize(new Vector3()).length() / 4 || 1.5));
  }

  #pick(x: number, y: number): string | null {
    const camera = this.#orbit.object;
    const point = new Vector2((2 * x) / this.#size.x - 1, 1 - (2 * y) / this.#size.y);
    const raycaster = new Raycaster();
    raycaster.setFromCamera(point, camera);
    const marker = this.#scenery.markers.pick(point, camera, this.#size);
    return marker ?? this.#scenery.instances.pick(raycaster)?.guid ?? null;
  }

  #invalidate(): void {
    this.#canvas.dataset.due = "true";
    this.#pacer.request();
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

  #placeGizmo(): void {
    const guid = selected.peek() ?? "";
    const pose = this.#scenery.poseOf(guid);
    const playing = playState.peek() === "playing";
    this.#gizmo.update(pose && { guid, pose }, tool.peek(), playing, this.#size.y);
    this.#gizmo.updateMatrixWorld();
  }

  #draw(): void {
    const { instances, lighting, markers, particles } = this.#scenery;
    this.#resize();
    this.#scenery.catchUp();
    this.#takeFirstView();
    const { object: camera, target: focus } = this.#orbit;
    const distance = this.#orbit.getDistance();
    const guid = selected.peek() ?? "";
    const pose = this.#scenery.poseOf(guid);
    const playing = playState.peek() === "playing";
    this.#orbit.fitDepth();
    this.#grid.update(focus, distance);
    lighting.update(() => instances.subject(), focus, distance);
    markers.update(camera, this.#size);
    particles.update(worldSeconds());
    this.#outline.update(instances.partsOf(guid), pose, this.#size);
    this.#placeGizmo();
    this.#renderer.render(this.#scene, camera);

    // What a frame cost can be read off the page, by people and by tests.
    const { calls, triangles } = this.#renderer.info.render;
    const counts = { instances: instances.size, particles: particles.size };
    Object.assign(this.#canvas.dataset, { draws: ++this.#draws, calls, triangles, ...counts });
    if (playing && particles.animated) this.#invalidate();
  }
}
