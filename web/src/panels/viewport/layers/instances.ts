// Every entity with a RenderMesh, sorted into batches.
import type { Components } from "@livelink/client";
import { type BufferGeometry, Group, Matrix4, type Raycaster } from "three";
import { reportRead } from "../../../state/notices";
import { Batch } from "./batch";
import { sizeClassOf } from "./beads";
import type { Hit, Layer, LayerHost } from "./layer";
import { extentOf, MeshLibrary } from "./meshes";

/** Opacity belongs to a batch, so only this many levels are told apart. */
const OPACITY_LEVELS = 20;
/** And so does glow, of which this many levels lie between 0 and 1. */
const GLOW_LEVELS = 20;

type RenderMesh = { mesh: string | null; color: number[]; colorMode: string };

interface Instance {
  batch: Batch;
  look: Components;
  mirrored: boolean;
  sizeClass: number;
}

const scratch = new Matrix4();

export class Instances extends Group implements Layer {
  readonly extents: Record<string, number> = {};
  readonly #host: LayerHost;
  readonly #library = new MeshLibrary();
  readonly #batches = new Map<string, Batch>();
  readonly #instances = new Map<string, Instance>();
  /** The latest request of each batch that is waiting for its mesh. */
  readonly #requests = new Map<Batch, unknown>();

  constructor(host: LayerHost) {
    super();
    this.#host = host;
  }

  get loading(): boolean {
    return this.#requests.size > 0;
  }

  get figures(): Record<string, number> {
    return { instances: this.#instances.size };
  }

  put(guid: string, look: Components, pose: Float32Array): void {
    const { mesh, color } = look.RenderMesh as RenderMesh;
    const old = this.#instances.get(guid);
    const mirrored = scratch.fromArray(pose).determinant() < 0;
    const sizeClass = mesh === "sphere" ? sizeClassOf(pose) : 0;
    if (old?.look === look && old.mirrored === mirrored && old.sizeClass === sizeClass) {
      old.batch.put(guid, pose, color);
      return;
    }
    const batch = this.#batchFor(look, mirrored, sizeClass);
    batch.put(guid, pose, color);
    if (old?.batch !== batch) this.drop(guid);
    this.#instances.set(guid, { batch, look, mirrored, sizeClass });
  }

  drop(guid: string): void {
    const batch = this.#instances.get(guid)?.batch;
    if (!batch) return;
    this.#instances.delete(guid);
    batch.drop(guid);
    if (batch.guids.length > 0) return;
    this.#batches.delete(batch.key);
    this.#requests.delete(batch);
    batch.release();
  }

  update(): void {
    for (const batch of this.#batches.values()) batch.update();
  }

  pick(raycaster: Raycaster): Hit[] {
    return [...this.#batches.values()].flatMap((batch) => batch.pick(raycaster));
  }

  shapeOf(guid: string): BufferGeometry[] | undefined {
    return this.#instances.get(guid)?.batch.shape;
  }

  /** The old model stays until the new one has loaded. */
  reload(path?: string): void {
    this.#library.forget(path).then((meshes) => {
      for (const batch of this.#batches.values()) if (meshes.has(batch.mesh)) this.#load(batch);
    }, reportRead);
  }

  #batchFor(look: Components, mirrored: boolean, sizeClass: number): Batch {
    const { mesh, color, colorMode } = look.RenderMesh as RenderMesh;
    const glow = Math.ceil(Number(look.RenderGlow?.emission ?? 0) * GLOW_LEVELS) / GLOW_LEVELS;
    const opacity = Math.min(1, Math.round((color[3] ?? 1) * OPACITY_LEVELS) / OPACITY_LEVELS);
    const key = `${mirrored} ${sizeClass} ${colorMode} ${opacity} ${glow} ${mesh}`;
    const known = this.#batches.get(key);
    if (known) return known;

    const style = { mirrored, opacity, glow, replaceColor: colorMode === "replace" };
    const batch = new Batch(key, mesh ?? "", style);
    this.#batches.set(key, batch);
    this.add(batch);
    this.#load(batch);
    return batch;
  }

  #load(batch: Batch): void {
    const request = this.#library.load(batch.mesh);
    if (Array.isArray(request)) {
      batch.setParts(request);
      return;
    }
    this.#requests.set(batch, request);
    void request.then((parts) => {
      if (this.#requests.get(batch) !== request) return;
      this.#requests.delete(batch);
      batch.setParts(parts);
      this.extents[batch.mesh] = extentOf(parts);
      this.#host.reshaped();
    });
  }
}
