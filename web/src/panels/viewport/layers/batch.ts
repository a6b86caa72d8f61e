// Entities that can be drawn together: one draw call for each part of their mesh.
import {
  type BufferGeometry,
  Color,
  DynamicDrawUsage,
  Group,
  InstancedBufferAttribute,
  InstancedMesh,
  type Material,
  type Raycaster,
} from "three";
import { Beads } from "./beads";
import type { Hit } from "./layer";
import type { Part } from "./meshes";
import { shade } from "./shading";

const CAPACITY_MIN = 8;
/** Past this many in one draw call, a coarser shape is used if there is one. */
const TRIANGLES_MAX = 500_000;

/** Past this many, spheres are drawn as beads. */
const SPHERES_MAX = 2000;

export interface BatchStyle {
  /** Mirroring turns triangles inside out, and the winding can only be set for a whole draw call. */
  mirrored: boolean;
  replaceColor: boolean;
  opacity: number;
  glow: number;
}

export class Batch extends Group {
  readonly key: string;
  readonly mesh: string;
  readonly guids: string[] = [];
  shape: BufferGeometry[] = [];
  readonly #style: BatchStyle;
  readonly #slots = new Map<string, number>();
  #parts: Part[] = [];
  #meshes: InstancedMesh[] = [];
  #beads: Beads | undefined;
  #changed = false;
  #matrices = attribute(CAPACITY_MIN, 16);
  #colors = attribute(CAPACITY_MIN, 3);

  constructor(key: string, mesh: string, style: BatchStyle) {
    super();
    this.key = key;
    this.mesh = mesh;
    this.#style = style;
    // The batch is mirrored as a whole, and each instance's matrix is mirrored back.
    if (style.mirrored) this.scale.x = -1;
  }

  setParts(parts: Part[]): void {
    for (const { material } of this.#parts) material.dispose();
    this.shape = parts.map(({ geometry }) => geometry);
    this.#parts = parts.map((part) => ({ ...part, material: restyle(part.material, this.#style) }));
    this.#rebuild();
  }

  put(guid: string, pose: Float32Array, color: readonly number[]): void {
    const slot = this.#slots.get(guid) ?? this.#append(guid);
    const matrices = this.#matrices.array;
    matrices.set(pose, slot * 16);
    if (this.#style.mirrored) {
      for (let x = 0; x < 16; x += 4) matrices[slot * 16 + x] = -(pose[x] ?? 0);
    }
    this.#colors.setXYZ(slot, color[0] ?? 1, color[1] ?? 1, color[2] ?? 1);
    this.#changed = true;
  }

  drop(guid: string): void {
    const slot = this.#slots.get(guid);
    if (slot === undefined) return;
    this.#slots.delete(guid);
    const moved = this.guids.pop();
    if (moved !== undefined && moved !== guid) {
      this.guids[slot] = moved;
      this.#slots.set(moved, slot);
      this.#matrices.copyAt(slot, this.#matrices, this.guids.length);
      this.#colors.copyAt(slot, this.#colors, this.guids.length);
    }
    this.#changed = true;
  }

  /** Readies the changes for drawing, in as much detail as this many can afford. */
  update(): void {
    if (!this.#changed) return;
    this.#changed = false;
    this.#matrices.needsUpdate = true;
    this.#colors.needsUpdate = true;
    const count = this.guids.length;
    const crowded = this.mesh === "sphere" && count > SPHERES_MAX;
    this.#meshes.forEach((mesh, index) => {
      const part = this.#parts[index] as Part;
      mesh.count = count;
      mesh.geometry = affordable(part, count);
      mesh.visible = !crowded;
      if (!crowded || this.#beads) return;
      this.#beads = new Beads(this.#matrices, this.#colors, part.material);
      this.add(this.#beads);
    });
    this.#beads?.show(crowded ? count : 0);
  }

  pick(raycaster: Raycaster): Hit[] {
    this.updateMatrixWorld();
    for (const mesh of this.#meshes) mesh.computeBoundingSphere();
    return raycaster.intersectObjects(this.#meshes, false).flatMap(({ instanceId, distance }) => {
      const guid = this.guids[instanceId ?? -1];
      return guid === undefined ? [] : { guid, distance, surface: true };
    });
  }

  release(): void {
    this.removeFromParent();
    this.#beads?.release();
    for (const mesh of this.#meshes) mesh.dispose();
    for (const { material } of this.#parts) material.dispose();
  }

  #append(guid: string): number {
    const slot = this.guids.push(guid) - 1;
    this.#slots.set(guid, slot);
    if (slot === this.#matrices.count) {
      this.#matrices = attribute(slot * 2, 16).set(this.#matrices.array);
      this.#colors = attribute(slot * 2, 3).set(this.#colors.array);
      this.#rebuild();
    }
    return slot;
  }

  #rebuild(): void {
    this.#beads?.release();
    this.#beads = undefined;
    for (const mesh of this.#meshes) mesh.removeFromParent().dispose();
    this.#meshes = this.#parts.map(({ geometry, material }) => {
      const mesh = new InstancedMesh(geometry, material, 0);
      mesh.instanceMatrix = this.#matrices;
      mesh.instanceColor = this.#colors;
      mesh.frustumCulled = false;
      mesh.castShadow = !material.transparent;
      mesh.receiveShadow = true;
      this.add(mesh);
      return mesh;
    });
    this.#changed = true;
  }
}

function affordable({ geometry, coarser = [] }: Part, count: number): BufferGeometry {
  let chosen = geometry;
  for (const next of coarser) {
    if (((chosen.index?.count ?? 0) / 3) * count > TRIANGLES_MAX) chosen = next;
  }
  return chosen;
}

function attribute(capacity: number, size: number): InstancedBufferAttribute {
  const array = new Float32Array(capacity * size);
  return new InstancedBufferAttribute(array, size).setUsage(DynamicDrawUsage);
}

function restyle(original: Material, { replaceColor, opacity, glow }: BatchStyle): Material {
  const material = original.clone();
  shade(material, glow);
  if (replaceColor && "color" in material && material.color instanceof Color) {
    material.color.setRGB(1, 1, 1);
    material.opacity = 1;
  }
  material.opacity *= opacity;
  if (opacity < 1) {
    material.transparent = true;
    material.depthWrite = false;
  }
  return material;
}
