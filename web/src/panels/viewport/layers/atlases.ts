// The sprites' meshes and textures. They are entities with no place, so they come as JSON.
import { WorldMirror } from "@livelink/client";
import {
  DoubleSide,
  LinearFilter,
  MeshBasicMaterial,
  NearestFilter,
  SRGBColorSpace,
  Texture,
} from "three";
import { messageOf } from "../../../lib/text";
import { client } from "../../../state/connection";
import { notify, reportRead } from "../../../state/notices";
import { assetUrl } from "../../../state/scene";
import type { Point } from "./flat";

const TYPES = ["Sprite", "SpriteAtlas"];

export type SpriteMesh = { vertices: Point[]; uvs: Point[] };
type Atlas = { texture: string | null; filter: string; meshes: SpriteMesh[] };
type SpriteLink = { atlas: string | null; index: number };

export interface Picture {
  mesh: SpriteMesh;
  material: MeshBasicMaterial;
}

/** One texture, filtered one way. It is not drawn until it has first loaded. */
class Sheet extends MeshBasicMaterial {
  readonly path: string;
  readonly #sharp: boolean;
  #loads = 0;

  constructor(path: string, sharp: boolean) {
    super({ vertexColors: true, transparent: true, depthWrite: false, toneMapped: false });
    Object.assign(this, { side: DoubleSide, forceSinglePass: true, visible: path === "" });
    this.path = path;
    this.#sharp = sharp;
  }

  async load(): Promise<void> {
    const load = ++this.#loads;
    const image = await fetchImage(this.path).catch((error) => {
      if (load === this.#loads) notify("error", `Could not draw ${this.path}: ${messageOf(error)}`);
    });
    if (load !== this.#loads) return;
    this.map?.dispose();
    this.map = image ? new Texture(image) : null;
    if (this.map) {
      const magFilter = this.#sharp ? NearestFilter : LinearFilter;
      Object.assign(this.map, { colorSpace: SRGBColorSpace, magFilter, needsUpdate: true });
    }
    this.visible = this.needsUpdate = true;
  }

  release(): void {
    this.#loads++;
    this.map?.dispose();
    this.dispose();
  }
}

async function fetchImage(path: string): Promise<ImageBitmap> {
  const response = await fetch(await assetUrl(path));
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  const options = { imageOrientation: "flipY", premultiplyAlpha: "none" } as const;
  return createImageBitmap(await response.blob(), options);
}

export class Atlases {
  readonly #mirror: WorldMirror;
  readonly #sheets = new Map<string, Sheet>();
  readonly #changed: () => void;

  constructor(changed: () => void) {
    this.#changed = changed;
    const hear = (guids: string[]): void => {
      if (guids.length === 0) return;
      this.#releaseUnused();
      changed();
    };
    this.#mirror = new WorldMirror(client, { any: TYPES, components: TYPES }, hear, reportRead);
  }

  pictureOf(sprite: string | null): Picture | undefined {
    const link = this.#mirror.entities.get(sprite ?? "")?.components.Sprite as
      | SpriteLink
      | undefined;
    const atlas = this.#atlasOf(link?.atlas ?? "");
    const mesh = link && atlas?.meshes[link.index];
    return mesh && atlas && { mesh, material: this.#sheetOf(atlas) };
  }

  reload(path: string | undefined): void {
    for (const sheet of this.#sheets.values()) {
      if ((path ?? sheet.path) === sheet.path) this.#load(sheet);
    }
  }

  #atlasOf(guid: string): Atlas | undefined {
    return this.#mirror.entities.get(guid)?.components.SpriteAtlas as Atlas | undefined;
  }

  #sheetOf(atlas: Atlas): Sheet {
    const known = this.#sheets.get(keyOf(atlas));
    if (known) return known;
    const sheet = new Sheet(atlas.texture ?? "", atlas.filter === "nearest");
    this.#sheets.set(keyOf(atlas), sheet);
    this.#load(sheet);
    return sheet;
  }

  #load(sheet: Sheet): void {
    if (sheet.path !== "") void sheet.load().then(this.#changed);
  }

  #releaseUnused(): void {
    const atlases = [...this.#mirror.entities.keys()].flatMap((guid) => this.#atlasOf(guid) ?? []);
    const used = new Set(atlases.map(keyOf));
    for (const [key, sheet] of this.#sheets) {
      if (used.has(key)) continue;
      sheet.release();
      this.#sheets.delete(key);
    }
  }
}

function keyOf({ texture, filter }: Atlas): string {
  return texture ? `${filter} ${texture}` : "";
}
