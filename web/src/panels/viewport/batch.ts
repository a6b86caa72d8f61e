// Entities that can be drawn together: one draw call for each part of their mesh.
import {
  Box3,
  Color,
  DynamicDrawUsage,
  Group,
  InstancedBufferAttribute,
  InstancedMesh,
  type Material,
  Matrix4,
  type Raycaster,
} from "three";
import type { Part } from "./meshes";

const CAPACITY_MIN = 8;

export interface BatchStyle {
  /** Mirroring turns triangles inside out, and the winding can only be set for a whole draw call. */
  mirrored: boolean;
  replaceColor: boolean;
  opacity: number;
}

export class Batch extends Group {
  readonly key: string;
  readonly guids: string[] = [];
  parts: Part[] = [];
  readonly #style: BatchStyle;
  readonly #slots = new Map<string, number>();
  #meshes: InstancedMesh[] = [];
  #matrices = attribute(CAPACITY_MIN, 16);
  #colors = attribute(CAPACITY_MIN, 3);

  constructor(key: string, style: BatchStyle) {
    super();
    this.key = key;
    this.#style = style;
    // The batch is mirrored as a whole, and each instance's matrix is mirrored back.
    if (style.mirrored) this.scale.x = -1;
  }

  setParts(parts: Part[]): void {
    this.parts = parts.map(({ geometry, material }) => ({
      geometry,
      material: restyle(material, this.#style),
    }));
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
    this.#touch();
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
    this.#touch();
  }

  pick(raycaster: Raycaster): { guid: string; distance: number } | undefined {
    this.updateMatrixWorld();
    for (const mesh of this.#meshes) mesh.computeBoundingSphere();
    const [hit] = raycaster.intersectObjects(this.#meshes, false);
    const guid = this.guids[hit?.instanceId ?? -1];
    return hit && guid !== undefined ? { guid, distance: hit.distance } : undefined;
  }

  /** The mesh's bounds in the world, at `pose`. */
  boundsAt(pose: Float32Array): Box3 {
    const box = new Box3();
    for (const { geometry } of this.parts) {
      if (!geometry.boundingBox) geometry.computeBoundingBox();
      if (geometry.boundingBox) box.union(geometry.boundingBox);
    }
    return box.applyMatrix4(new Matrix4().fromArray(pose));
  }

  release(): void {
    this.removeFromParent();
    for (const mesh of this.#meshes) mesh.dispose();
    for (const { material } of this.parts) material.dispose();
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

  #touch(): void {
    this.#matrices.needsUpdate = true;
    this.#colors.needsUpdate = true;
    for (const mesh of this.#meshes) mesh.count = this.guids.length;
  }

  #rebuild(): void {
    for (const mesh of this.#meshes) mesh.removeFromParent().dispose();
    this.#meshes = this.parts.map(({ geometry, material }) => {
      const mesh = new InstancedMesh(geometry, material, 0);
      mesh.instanceMatrix = this.#matrices;
      mesh.instanceColor = this.#colors;
      mesh.frustumCulled = false;
      mesh.castShadow = !material.transparent;
      mesh.receiveShadow = true;
      this.add(mesh);
      return mesh;
    });
    this.#touch();
  }
}

function attribute(capacity: number, size: number): InstancedBufferAttribute {
  const array = new Float32Array(capacity * size);
  return new InstancedBufferAttribute(array, size).setUsage(DynamicDrawUsage);
}

function restyle(original: Material, { replaceColor, opacity }: BatchStyle): Material {
  const material = original.clone();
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
