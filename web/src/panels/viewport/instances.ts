// Every entity with a RenderMesh, sorted into batches.
import { Box3, Group, Matrix4, type Raycaster, Vector3 } from "three";
import { Batch } from "./batch";
import { sizeClassOf } from "./beads";
import type { MeshLibrary, Part } from "./meshes";

/** Opacity belongs to a batch, so only this many levels are told apart. */
const OPACITY_LEVELS = 20;
/** A backdrop is among the largest quarter of the meshes, and this many times the size of the rest. */
const BACKDROP_RATIO = 3;

export type RenderMesh = { mesh: string | null; color: number[]; colorMode: string };

interface Instance {
  batch: Batch;
  pose: Float32Array;
  look: RenderMesh;
  mirrored: boolean;
  sizeClass: number;
}

const scratch = new Matrix4();

export class Instances extends Group {
  /** How many batches are waiting for their mesh. */
  loading = 0;
  readonly #library: MeshLibrary;
  readonly #batches = new Map<string, Batch>();
  readonly #instances = new Map<string, Instance>();
  readonly #loaded: () => void;

  constructor(library: MeshLibrary, loaded: () => void) {
    super();
    this.#library = library;
    this.#loaded = loaded;
  }

  /** An entity is drawn while it has both a look and a pose. */
  sync(guid: string, look: RenderMesh | undefined, pose: Float32Array | undefined): void {
    const old = this.#instances.get(guid);
    if (!look || !pose) {
      if (old) this.#leave(old.batch, guid);
      this.#instances.delete(guid);
      return;
    }
    const mirrored = scratch.fromArray(pose).determinant() < 0;
    const sizeClass = look.mesh === "sphere" ? sizeClassOf(pose) : 0;
    if (old?.look === look && old.mirrored === mirrored && old.sizeClass === sizeClass) {
      old.pose = pose;
      old.batch.put(guid, pose, look.color);
      return;
    }
    const batch = this.#batchFor(look, mirrored, sizeClass);
    batch.put(guid, pose, look.color);
    if (old && old.batch !== batch) this.#leave(old.batch, guid);
    this.#instances.set(guid, { batch, pose, look, mirrored, sizeClass });
  }

  update(): void {
    for (const batch of this.#batches.values()) batch.update();
  }

  /** The same paths may now name other files. */
  reloadModels(): void {
    const drawn = [...this.#instances];
    for (const [guid] of drawn) this.sync(guid, undefined, undefined);
    this.#library.clear();
    for (const [guid, { look, pose }] of drawn) this.sync(guid, look, pose);
  }

  get size(): number {
    return this.#instances.size;
  }

  partsOf(guid: string): Part[] | undefined {
    return this.#instances.get(guid)?.batch.parts;
  }

  bounds(guids: string[]): Box3 {
    const box = new Box3();
    for (const guid of guids) {
      const instance = this.#instances.get(guid);
      if (instance) box.union(instance.batch.boundsAt(instance.pose));
    }
    return box;
  }

  /** The bounds of what the scene is about: without a sea, sky or ground that dwarfs it. */
  subject(): Box3 {
    const sizeOf = (box: Box3): number => box.getSize(new Vector3()).length();
    const meshes = [...this.#instances.values()]
      .map(({ batch, pose }) => batch.boundsAt(pose))
      .map((box) => ({ box, size: sizeOf(box) }))
      .sort((a, b) => a.size - b.size);
    const subject = new Box3();
    for (const [rank, { box, size }] of meshes.entries()) {
      const sofar = rank >= meshes.length * 0.75 ? sizeOf(subject) : 0;
      if (sofar > 0 && size > sofar * BACKDROP_RATIO) return subject.expandByScalar(sofar / 4);
      subject.union(box);
    }
    return subject;
  }

  pick(raycaster: Raycaster): { guid: string; distance: number } | undefined {
    const hits = [...this.#batches.values()].flatMap((batch) => batch.pick(raycaster) ?? []);
    return hits.sort((a, b) => a.distance - b.distance)[0];
  }

  #batchFor({ mesh, color, colorMode }: RenderMesh, mirrored: boolean, sizeClass: number): Batch {
    const opacity = Math.min(1, Math.round((color[3] ?? 1) * OPACITY_LEVELS) / OPACITY_LEVELS);
    const key = `${mirrored} ${sizeClass} ${colorMode} ${opacity} ${mesh}`;
    const known = this.#batches.get(key);
    if (known) return known;

    const batch = new Batch(key, {
      mirrored,
      spheres: mesh === "sphere",
      opacity,
      replaceColor: colorMode === "replace",
    });
    this.#batches.set(key, batch);
    this.add(batch);
    const parts = this.#library.load(mesh ?? "");
    if (Array.isArray(parts)) {
      batch.setParts(parts);
      return batch;
    }
    this.loading++;
    void parts.then((loaded) => {
      this.loading--;
      if (batch.parent) batch.setParts(loaded);
      this.#loaded();
    });
    return batch;
  }

  #leave(batch: Batch, guid: string): void {
    batch.drop(guid);
    if (batch.guids.length > 0) return;
    this.#batches.delete(batch.key);
    batch.release();
  }
}
