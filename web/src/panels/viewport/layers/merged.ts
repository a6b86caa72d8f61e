// The meshes that HLODs have merged. Their triangles come in the look itself.
import type { Components } from "@livelink/client";
import {
  BufferAttribute,
  BufferGeometry,
  Group,
  Mesh,
  MeshStandardMaterial,
  type Raycaster,
} from "three";
import type { Hit, Layer } from "./layer";
import { SOLID_ROUGHNESS } from "./meshes";
import { shade } from "./shading";

/** In base64. */
type MergedMesh = Record<"positions" | "normals" | "colors" | "emissions" | "indices", string>;

export class Merged extends Group implements Layer {
  readonly #meshes = new Map<string, { mesh: Mesh; data: MergedMesh }>();
  readonly #material = new MeshStandardMaterial({ roughness: SOLID_ROUGHNESS, vertexColors: true });

  constructor() {
    super();
    shade(this.#material, "attribute");
  }

  get figures(): Record<string, number> {
    return { merged: this.#meshes.size };
  }

  put(guid: string, look: Components, pose: Float32Array): void {
    const data = look.MergedMesh as MergedMesh;
    if (this.#meshes.get(guid)?.data !== data) this.drop(guid);
    const mesh = this.#meshes.get(guid)?.mesh ?? this.#make(guid, data);
    mesh.matrix.fromArray(pose);
    mesh.matrixWorldNeedsUpdate = true;
  }

  drop(guid: string): void {
    this.#meshes.get(guid)?.mesh.removeFromParent().geometry.dispose();
    this.#meshes.delete(guid);
  }

  update(): void {}

  pick(raycaster: Raycaster): Hit[] {
    this.updateMatrixWorld();
    return raycaster
      .intersectObjects(this.children, false)
      .map(({ object, distance }) => ({ guid: object.name, distance, surface: true }));
  }

  shapeOf(guid: string): BufferGeometry[] | undefined {
    const geometry = this.#meshes.get(guid)?.mesh.geometry;
    return geometry && [geometry];
  }

  #make(guid: string, data: MergedMesh): Mesh {
    const mesh = new Mesh(geometryOf(data), this.#material);
    Object.assign(mesh, {
      name: guid,
      matrixAutoUpdate: false,
      castShadow: true,
      receiveShadow: true,
    });
    this.#meshes.set(guid, { mesh, data });
    this.add(mesh);
    return mesh;
  }
}

/** A client can set a blob to anything, so each is cut or filled to fit the positions. */
function geometryOf({
  positions,
  normals,
  colors,
  emissions,
  indices,
}: MergedMesh): BufferGeometry {
  const places = wordsOf(positions);
  const count = Math.floor(places.byteLength / 12);
  const attribute = (words: ArrayBuffer, size: number): BufferAttribute => {
    const floats = new Float32Array(count * size);
    floats.set(new Float32Array(words).subarray(0, floats.length));
    return new BufferAttribute(floats, size);
  };
  const corners = new Uint32Array(wordsOf(indices));
  const sound = corners.length % 3 === 0 && corners.every((index) => index < count);
  return new BufferGeometry()
    .setAttribute("position", attribute(places, 3))
    .setAttribute("normal", attribute(wordsOf(normals), 3))
    .setAttribute("color", attribute(wordsOf(colors), 4))
    .setAttribute("glow", attribute(wordsOf(emissions), 1))
    .setIndex(new BufferAttribute(sound ? corners : new Uint32Array(), 1));
}

function wordsOf(base64: string): ArrayBuffer {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length - (text.length % 4));
  for (let at = 0; at < bytes.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes.buffer;
}
