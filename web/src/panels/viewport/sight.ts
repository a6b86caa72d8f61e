// Tells the server what the camera can see, so that it sends nothing else.
import type { Gaze } from "@livelink/client";
import { Matrix4 } from "three";
import { coalesce } from "../../lib/coalesce";
import { reportRead } from "../../state/notices";
import { selection } from "../../state/selection";
import { isShown } from "../../state/tools";
import type { View } from "./layers/layer";
import type { Scenery } from "./scenery";

/** How much more than the picture is asked for, so that a turn finds its edges filled. */
const WIDENING = 1.3;
/** Shadows fall in from outside: from as far as this share of the distance to the focus. */
const SHADOW_MARGIN = 0.5;
const MESH_PIXELS_MIN = 0.5;
const KEPT_MAX = 20_000;
export const REPORT_PERIOD_MS = 80;

export function pause(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

export class Sight {
  readonly #scenery: Scenery;
  /** Asked for by `reveal`, until the selection changes. */
  readonly #revealed = new Set<string>();
  #lens: Gaze = {};
  #marked: readonly string[] = [];
  #overviews = 0;
  /** As JSON. */
  readonly #sent = { lens: "{}", keep: "[]", extents: "{}" };

  constructor(scenery: Scenery) {
    this.#scenery = scenery;
    selection.subscribe(() => this.#revealed.clear());
  }

  /** With no view, it asks for an overview. What is `marked` is wanted wherever it is. */
  update(view: View | undefined, marked: readonly string[]): void {
    this.#lens = view ? lensOf(view) : {};
    this.#marked = marked;
    this.#sendSoon().catch(reportRead);
  }

  /** Resolves once the scenery has these entities, in sight or not. */
  async reveal(guids: readonly string[]): Promise<void> {
    for (const guid of guids) this.#revealed.add(guid);
    await this.#send();
    this.#scenery.catchUp();
  }

  /** Runs `measure` while the scenery has what is out of sight as well. */
  async withOverview(measure: () => void): Promise<void> {
    this.#overviews++;
    await this.#send().finally(() => this.#overviews--);
    this.#scenery.catchUp();
    measure();
  }

  readonly #sendSoon = coalesce(async () => {
    await this.#send();
    await pause(REPORT_PERIOD_MS);
  });

  readonly #send = coalesce(async () => {
    const lens = this.#overviews > 0 ? {} : this.#lens;
    const keep = [...new Set([...this.#marked, ...this.#revealed])].slice(0, KEPT_MAX);
    const extents = this.#scenery.extents();
    const isNews = (part: "lens" | "keep" | "extents", value: unknown): boolean => {
      const before = this.#sent[part];
      this.#sent[part] = JSON.stringify(value);
      return this.#sent[part] !== before;
    };
    const more = {
      ...(isNews("keep", keep) && { keep }),
      ...(isNews("extents", extents) && { extents }),
    };
    if (isNews("lens", lens) || Object.keys(more).length > 0) {
      await this.#scenery.look({ ...lens, ...more });
    }
  });
}

function lensOf({ camera, distance, size }: View): Gaze {
  const clip = new Matrix4()
    .makeScale(1 / WIDENING, 1 / WIDENING, 1)
    .multiply(camera.projectionMatrix)
    .multiply(camera.matrixWorldInverse);
  if (!clip.elements.every(Number.isFinite) || clip.determinant() === 0) return {};
  return {
    camera: clip.elements,
    margin: isShown("Shadows") ? distance * SHADOW_MARGIN : 0,
    minSize: MESH_PIXELS_MIN / (size.y * WIDENING),
  };
}
