// What is drawn of the world, kept in step with it. Poses and looks arrive in binary frames, and
// each entity goes to the layers that draw its components.
import { type Components, type Gaze, PoseMirror } from "@livelink/client";
import { effect, untracked } from "@preact/signals";
import { Box3, type BufferGeometry, Group, Matrix4, type Raycaster, Vector3 } from "three";
import { client } from "../../state/connection";
import { reportRead } from "../../state/notices";
import { isShown, viewedState } from "../../state/tools";
import { LAYERS, LOOK_TYPES } from "./layers";
import type { Hit, Layer, LayerHost, View } from "./layers/layer";
import { shownOverlays } from "./overlay-switches";

/** A hidden tab draws nothing, so its changes are taken in once there are this many. */
const PENDING_MAX = 200_000;
/** A backdrop is among the largest quarter of the shapes, and this many times the size of the rest. */
const BACKDROP_RATIO = 3;
const NO_LAYERS: Layer[] = [];

export class Scenery extends Group {
  readonly all: Layer[];
  readonly #host: LayerHost;
  readonly #layersByLook = new WeakMap<Components, Layer[]>();
  readonly #layersByGuid = new Map<string, Layer[]>();
  /** The additional entities that are drawn, by the object that they came from. */
  readonly #extras = new Map<string, Set<string>>();
  readonly #pending = new Set<string>();
  #gaze: Gaze = {};
  #shown: PoseMirror | undefined;
  #coming: PoseMirror | undefined;
  #arriving = true;

  constructor(host: LayerHost) {
    super();
    this.#host = host;
    this.all = LAYERS.map(({ Layer }) => new Layer(host));
    // Each in a group of its own, which the Show menu can hide whatever the layer does.
    this.add(...this.all.map((layer) => new Group().add(layer)));
    effect(() => {
      const [state, overlays] = [viewedState.value, shownOverlays.value];
      if (overlays) untracked(() => this.#watch(state, JSON.parse(overlays)));
    });
  }

  get looks(): ReadonlyMap<string, Components> {
    return this.#shown?.looks ?? new Map();
  }

  /** Whether a scene's first picture is still on its way, from a busy server or over a slow link. */
  get arriving(): boolean {
    return this.#arriving;
  }

  /** Makes it `arriving` until the server has sent all that it has to show. */
  expectPicture(): void {
    this.#arriving = true;
    if (!this.#shown) return;
    this.look(this.#gaze)
      .catch(reportRead)
      .finally(() => {
        this.#arriving = false;
        this.#host.reshaped();
      });
  }

  poseOf(guid: string): Float32Array | undefined {
    return this.#shown?.poses.get(guid);
  }

  shapeOf(guid: string): BufferGeometry[] | undefined {
    for (const layer of this.#layersByGuid.get(guid) ?? NO_LAYERS) {
      const shape = layer.shapeOf?.(guid);
      if (shape) return shape;
    }
    return undefined;
  }

  /** How far each loaded model reaches from its origin, which the server cannot know. */
  extents(): Record<string, number> {
    return Object.assign({}, ...this.all.map((layer) => layer.extents));
  }

  /** Resolves once what the camera sees has come. The editing state always comes whole. */
  async look(gaze: Gaze): Promise<void> {
    this.#gaze = { keep: this.#gaze.keep ?? [], ...gaze };
    if (viewedState.peek() === "live") await (this.#coming ?? this.#shown)?.look(gaze);
  }

  extrasOf(guid: string): string[] {
    return [...(this.#extras.get(guid) ?? [])];
  }

  /** In the world; empty if it has no shape. */
  boundsOf(guid: string): Box3 {
    const box = new Box3();
    for (const geometry of this.shapeOf(guid) ?? []) {
      if (!geometry.boundingBox) geometry.computeBoundingBox();
      if (geometry.boundingBox) box.union(geometry.boundingBox);
    }
    const pose = this.poseOf(guid);
    return pose ? box.applyMatrix4(new Matrix4().fromArray(pose)) : box.makeEmpty();
  }

  /** The bounds of what the scene is about: without a sea, sky or ground that dwarfs it. */
  subject(): Box3 {
    const sizeOf = (box: Box3): number => box.getSize(new Vector3()).length();
    const shapes = [...this.#layersByGuid.keys()]
      .map((guid) => this.boundsOf(guid))
      .filter((box) => !box.isEmpty())
      .map((box) => ({ box, size: sizeOf(box) }))
      .sort((a, b) => a.size - b.size);
    const subject = new Box3();
    for (const [rank, { box, size }] of shapes.entries()) {
      const sofar = rank >= shapes.length * 0.75 ? sizeOf(subject) : 0;
      if (sofar > 0 && size > sofar * BACKDROP_RATIO) return subject.expandByScalar(sofar / 4);
      subject.union(box);
    }
    return subject;
  }

  /** The entities of the layers that are not hidden. */
  visibleGuids(): string[] {
    const guids = [...this.#layersByGuid.keys()];
    return guids.filter((guid) => this.#layersByGuid.get(guid)?.some(canBePicked));
  }

  /** Nearest first. */
  pick(raycaster: Raycaster, view: View): Hit[] {
    const hits = this.all.filter(canBePicked).flatMap((it) => it.pick?.(raycaster, view) ?? []);
    return hits.sort((a, b) => a.distance - b.distance);
  }

  /** Takes in what has changed: once for each frame drawn, however many the server sent. */
  catchUp(): void {
    const { looks } = this;
    const before = this.#layersByGuid.size;
    for (const guid of this.#pending) {
      const look = looks.get(guid);
      const pose = this.poseOf(guid);
      const layers = look && pose ? this.#layersOf(look) : NO_LAYERS;
      const old = this.#layersByGuid.get(guid) ?? NO_LAYERS;
      if (layers !== old) this.#reassign(guid, old, layers);
      if (look && pose) for (const layer of layers) layer.put(guid, look, pose);
    }
    this.#pending.clear();
    if (this.#layersByGuid.size !== before) this.#host.reshaped();
  }

  update(view: View): void {
    for (const [at, layer] of this.all.entries()) {
      const title = LAYERS[at]?.title;
      (layer.parent as Group).visible = title === undefined || isShown(title);
      if (layer.parent?.visible) layer.update(view);
    }
  }

  /** The picture stays as it is until the new subscription has one to show. */
  #watch(state: "live" | "editing", overlays: string[]): void {
    this.#coming?.close();
    const swap = (): void => {
      if (this.#coming !== mirror) return;
      this.#shown?.close();
      [this.#shown, this.#coming] = [mirror, undefined];
      this.#note([...this.#layersByGuid.keys(), ...mirror.poses.keys()]);
      if (this.#arriving) this.expectPicture();
    };
    let heard = 0;
    const hear = (guids: string[]): void => {
      if (this.#shown === mirror) this.#note(guids);
      // The first call only tells of the start. A look is answered when all that it sees has come.
      else if (++heard !== 2) return;
      else if (state === "editing" || !this.#shown) swap();
      else mirror.look(this.#gaze).catch(reportRead).finally(swap);
    };
    const gaze = { ...this.#gaze, extents: this.extents() };
    const params = { state, components: LOOK_TYPES, overlays, cull: true, ...gaze };
    const mirror = new PoseMirror(client, params, hear, reportRead);
    this.#coming = mirror;
  }

  #note(guids: string[]): void {
    for (const guid of guids) this.#pending.add(guid);
    if (this.#pending.size > PENDING_MAX) this.catchUp();
    if (guids.length > 0) this.#host.changed();
  }

  #layersOf(look: Components): Layer[] {
    const has = (type: string): boolean => type in look;
    const layers =
      this.#layersByLook.get(look) ??
      this.all.filter((_, at) => LAYERS[at]?.types.some(has) && !LAYERS[at].unless?.some(has));
    this.#layersByLook.set(look, layers);
    return layers;
  }

  #reassign(guid: string, old: Layer[], layers: Layer[]): void {
    for (const layer of old) if (!layers.includes(layer)) layer.drop(guid);
    if (layers.length > 0) this.#layersByGuid.set(guid, layers);
    else this.#layersByGuid.delete(guid);

    const mark = guid.lastIndexOf("#");
    if (mark < 0) return;
    const owner = guid.slice(0, mark);
    const extras = this.#extras.get(owner) ?? new Set();
    if (layers.length > 0) extras.add(guid);
    else extras.delete(guid);
    if (extras.size > 0) this.#extras.set(owner, extras);
    else this.#extras.delete(owner);
  }
}

function canBePicked(layer: Layer): boolean {
  return layer.pick !== undefined && layer.parent?.visible === true;
}
