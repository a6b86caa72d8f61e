// Every sprite, in order, as one list of triangles. A draw call lasts while the texture stays.
import type { Components } from "@livelink/client";
import { BufferGeometry, type Material, Mesh, type Raycaster, Sphere } from "three";
import { Atlases, type Picture, type SpriteMesh } from "./atlases";
import { distanceTo, filled, type Point, place, withRoom } from "./flat";
import type { Hit, Layer, LayerHost } from "./layer";

/** By how much a sprite counts as nearer than one that it is drawn over. */
const METRES_PER_RANK = 1e-6;

type RenderSprite = {
  sprite: string | null;
  color: [number, number, number, number];
  flipX: boolean;
  flipY: boolean;
  sortingLayer: number;
  sortingOrder: number;
};

interface Placed {
  guid: string;
  look: RenderSprite;
  pose: Float32Array;
}

type Drawn = Placed & Picture;

export class Sprites extends Mesh<BufferGeometry, Material[]> implements Layer {
  readonly #atlases: Atlases;
  readonly #placed = new Map<string, Placed>();
  /** For each mesh, its four ways of being flipped. */
  readonly #shapes = new WeakMap<SpriteMesh, BufferGeometry[][]>();
  #drawn: Drawn[] = [];
  #changed = false;

  constructor(host: LayerHost) {
    super(new BufferGeometry(), []);
    this.frustumCulled = false;
    this.geometry.boundingSphere = new Sphere();
    this.#atlases = new Atlases(() => {
      this.#changed = true;
      host.reshaped();
    });
  }

  get figures(): Record<string, number> {
    return { sprites: this.#drawn.length };
  }

  put(guid: string, look: Components, pose: Float32Array): void {
    this.#placed.set(guid, { guid, look: look.RenderSprite as RenderSprite, pose });
    this.#changed = true;
  }

  drop(guid: string): void {
    this.#changed = this.#placed.delete(guid) || this.#changed;
  }

  update(): void {
    if (!this.#changed) return;
    this.#changed = false;
    this.#drawn = [];
    for (const placed of this.#placed.values()) {
      const picture = this.#atlases.pictureOf(placed.look.sprite);
      if (picture) this.#drawn.push({ ...placed, ...picture });
    }
    this.#drawn.sort(inDrawingOrder);
    this.#fill();
  }

  pick({ ray }: Raycaster): Hit[] {
    let nearest = Number.POSITIVE_INFINITY;
    return this.#drawn.flatMap(({ guid, look, mesh, pose }) => {
      const distance = distanceTo(ray, outlineOf(mesh, look), pose);
      if (distance === undefined) return [];
      nearest = Math.min(nearest, distance) - METRES_PER_RANK;
      return { guid, distance: nearest };
    });
  }

  shapeOf(guid: string): BufferGeometry[] | undefined {
    const look = this.#placed.get(guid)?.look;
    const mesh = look && this.#atlases.pictureOf(look.sprite)?.mesh;
    if (!look || !mesh) return undefined;
    const ways = this.#shapes.get(mesh) ?? [];
    const way = Number(look.flipX) + 2 * Number(look.flipY);
    this.#shapes.set(mesh, ways);
    ways[way] ??= [filled([outlineOf(mesh, look)])];
    return ways[way];
  }

  reload(path?: string): void {
    this.#atlases.reload(path);
  }

  #fill(): void {
    const { geometry } = this;
    const total = this.#drawn.reduce((sum, { mesh }) => sum + cornersOf(mesh), 0);
    const positions = withRoom(geometry, "position", 3, total);
    const uvs = withRoom(geometry, "uv", 2, total);
    const colors = withRoom(geometry, "color", 4, total);
    geometry.clearGroups();
    this.material = [];
    let vertex = 0;
    for (const { look, pose, mesh, material } of this.#drawn) {
      if (material !== this.material.at(-1)) {
        geometry.addGroup(vertex, 0, this.material.push(material) - 1);
      }
      const corners = cornersOf(mesh);
      (geometry.groups.at(-1) as { count: number }).count += corners;
      for (let corner = 0; corner < corners; corner++, vertex++) {
        // A fan: each triangle begins at the first point.
        const index = corner % 3 === 0 ? 0 : Math.floor(corner / 3) + (corner % 3);
        const [x, y] = mesh.vertices[index] as Point;
        place(positions, vertex, pose, look.flipX ? -x : x, look.flipY ? -y : y);
        uvs.array.set(mesh.uvs[index] ?? [0, 0], vertex * 2);
        colors.array.set(look.color, vertex * 4);
      }
    }
  }
}

function cornersOf({ vertices }: SpriteMesh): number {
  return Math.max(0, vertices.length - 2) * 3;
}

function outlineOf({ vertices }: SpriteMesh, { flipX, flipY }: RenderSprite): Point[] {
  return vertices.map(([x, y]) => [flipX ? -x : x, flipY ? -y : y]);
}

/** Among equals, those with one texture come together, and then every tab has the same order. */
function inDrawingOrder(a: Drawn, b: Drawn): number {
  const byText = (first: string, second: string): number => +(first > second) - +(first < second);
  return (
    a.look.sortingLayer - b.look.sortingLayer ||
    a.look.sortingOrder - b.look.sortingOrder ||
    (a.pose[14] as number) - (b.pose[14] as number) ||
    byText(a.look.sprite ?? "", b.look.sprite ?? "") ||
    byText(a.guid, b.guid)
  );
}
