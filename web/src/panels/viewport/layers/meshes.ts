// What a RenderMesh's `mesh` names: a built-in shape, or a mesh in a glTF file.
import {
  type Box3,
  BoxGeometry,
  type BufferGeometry,
  CapsuleGeometry,
  CylinderGeometry,
  DoubleSide,
  LoadingManager,
  type Material,
  Mesh,
  MeshBasicMaterial,
  MeshStandardMaterial,
  PlaneGeometry,
  SphereGeometry,
  Texture,
} from "three";
import { type GLTF, GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { messageOf } from "../../../lib/text";
import { notify } from "../../../state/notices";
import { assetUrl } from "../../../state/scene";

/** With no surroundings to reflect, a pure metal would be black. */
const METALNESS_MAX = 0.5;

export interface Part {
  geometry: BufferGeometry;
  /** Ever cheaper stand-ins, for drawing many at once. */
  coarser?: BufferGeometry[];
  material: Material;
}

export const SOLID_ROUGHNESS = 0.65;

const solid = new MeshStandardMaterial({ roughness: SOLID_ROUGHNESS });
const sheet = new MeshStandardMaterial({ roughness: 0.9, side: DoubleSide });
const cube = new BoxGeometry();
const plane = (size: number): Part[] => [
  { geometry: new PlaneGeometry(size, size).rotateX(-Math.PI / 2), material: sheet },
];
const cylinder = (height: number): Part[] => {
  const sided = (sides: number): BufferGeometry => new CylinderGeometry(0.5, 0.5, height, sides);
  return rounded(sided(48), sided(16), sided(6));
};
const capsule = (rings: number, sides: number): BufferGeometry =>
  new CapsuleGeometry(0.5, 1, rings, sides);
const SHAPES = new Map<string, Part[]>([
  ["cube", [{ geometry: cube, material: solid }]],
  ["sphere", rounded(new SphereGeometry(0.5, 28, 16), new SphereGeometry(0.5, 14, 9))],
  ["plane", plane(1)],
  ["plane10m", plane(10)],
  ["quad", [{ geometry: new PlaneGeometry(), material: sheet }]],
  ["cylinder", cylinder(1)],
  ["cylinder2m", cylinder(2)],
  ["capsule", rounded(capsule(8, 24), capsule(3, 10), capsule(1, 6))],
]);
const MISSING: Part[] = [
  { geometry: cube, material: new MeshBasicMaterial({ color: 0xff40c0, wireframe: true }) },
];

interface Model {
  gltf: Promise<GLTF>;
  /** What has been fetched for it: the file itself, its buffers and its images. */
  sources: Set<string>;
  meshes: Set<string>;
}

export class MeshLibrary {
  readonly #models = new Map<string, Model>();
  readonly #meshes = new Map<string, Promise<Part[]>>();

  /** Never rejects: what cannot be loaded is reported, and drawn as a wire cube. */
  load(name: string): Part[] | Promise<Part[]> {
    const known = SHAPES.get(name) ?? this.#meshes.get(name);
    if (known) return known;
    const [, path = name, member = "0"] = /^(.*?\.gl(?:b|tf))#(.*)$/is.exec(name) ?? [];
    const loading = this.#loadMesh(name, path, member).catch((error) => {
      notify("error", `Could not draw ${path}: ${messageOf(error)}`);
      return MISSING;
    });
    this.#meshes.set(name, loading);
    return loading;
  }

  /** Frees the models that use a file, or all of them. Returns the names that must be loaded again. */
  async forget(path: string | undefined): Promise<Set<string>> {
    const source = path === undefined ? undefined : sourceOf(await assetUrl(path));
    const names = new Set<string>();
    for (const [key, { sources, meshes }] of this.#models) {
      if (source !== undefined && key !== path && !sources.has(source)) continue;
      this.#models.delete(key);
      for (const name of meshes) {
        void this.#meshes.get(name)?.then(disposeParts);
        this.#meshes.delete(name);
        names.add(name);
      }
    }
    return names;
  }

  async #loadMesh(name: string, path: string, member: string): Promise<Part[]> {
    if (path === "") return [];
    const model = this.#models.get(path) ?? openModel(path);
    this.#models.set(path, model);
    model.meshes.add(name);
    const { parser } = await model.gltf;
    const meshes: { name?: string }[] = parser.json.meshes ?? [];
    const index = /^\d+$/.test(member)
      ? Number(member)
      : meshes.findIndex((mesh) => mesh.name === member);
    if (!meshes[index]) throw new Error(`it has no mesh “${member}”`);

    const parts: Part[] = [];
    // Loaded anew, since the loader's own copy has been given its node's children.
    (await parser.loadMesh(index)).traverse((object) => {
      if (!(object instanceof Mesh)) return;
      const { geometry, material } = object;
      geometry.morphAttributes = {}; // Instances have no weights: the rest shape is drawn.
      if (material instanceof MeshStandardMaterial) {
        material.metalness = Math.min(material.metalness, METALNESS_MAX);
      }
      parts.push({ geometry, material });
    });
    return parts;
  }
}

/** The largest coordinate; 0 if there is none. */
export function extentOf(parts: Part[]): number {
  const coordinates = parts.flatMap(({ geometry }) => {
    if (!geometry.boundingBox) geometry.computeBoundingBox();
    const { min, max } = geometry.boundingBox as Box3;
    return [...min, ...max].filter(Number.isFinite).map(Math.abs);
  });
  return Math.max(0, ...coordinates);
}

function openModel(path: string): Model {
  const sources = new Set<string>();
  const manager = new LoadingManager().setURLModifier((url) => {
    if (url.startsWith("http")) sources.add(sourceOf(url));
    return url;
  });
  const gltf = assetUrl(path).then((url) => new GLTFLoader(manager).loadAsync(url));
  return { gltf, sources, meshes: new Set() };
}

/** The same for every way of spelling one file's URL. */
function sourceOf(url: string): string {
  return new URL(url).pathname.replace(/(%[\da-f]{2})+/gi, decodeURIComponent);
}

function rounded(geometry: BufferGeometry, ...coarser: BufferGeometry[]): Part[] {
  return [{ geometry, coarser, material: solid }];
}

function disposeParts(parts: Part[]): void {
  for (const { geometry, material } of parts === MISSING ? [] : parts) {
    geometry.dispose();
    for (const value of Object.values(material)) if (value instanceof Texture) value.dispose();
  }
}
