// What is outlined: the selection, what is under it, and other people's selections in their colours.
import { effect } from "@preact/signals";
import { Group, type Vector2 } from "three";
import { coalesce } from "../../lib/coalesce";
import { reportRead } from "../../state/notices";
import { others } from "../../state/presence";
import { onScene } from "../../state/scene";
import { selection } from "../../state/selection";
import { themeColor } from "../../state/theme";
import { someDescendants } from "./descendants";
import { Outline, type Outlined } from "./outline";
import type { Scenery } from "./scenery";

/** Another's is the widest, so that it still shows around what both have selected. */
const WIDTH_PIXELS = { descendants: 1, own: 2, others: 4 };

export class Highlights extends Group {
  /** How many entities are marked, in any colour. */
  marked = 0;
  readonly #scenery: Scenery;
  readonly #size: Vector2;
  readonly #own: Outline;
  readonly #below: Outline;
  readonly #theirs: Outline[] = [];
  #descendants: string[] = [];

  constructor(scenery: Scenery, size: Vector2, changed: () => void) {
    super();
    this.#scenery = scenery;
    this.#size = size;
    this.#own = new Outline(WIDTH_PIXELS.own, size);
    this.#below = new Outline(WIDTH_PIXELS.descendants, size);
    this.add(this.#own, this.#below);

    const findDescendants = coalesce(async () => {
      const asked = selection.peek();
      const found = await someDescendants(asked);
      if (asked !== selection.peek() || found.join() === this.#descendants.join()) return;
      this.#descendants = found;
      changed();
    });
    selection.subscribe(() => {
      this.#descendants = [];
      findDescendants().catch(reportRead);
      changed();
    });
    onScene((event) => {
      const sameTree = event.kind === "edited" && event.ops.every(({ op }) => op === "set");
      if (!sameTree) findDescendants().catch(reportRead);
    });
    let theirs = "";
    others.subscribe((people) => {
      const before = theirs;
      theirs = JSON.stringify(people.flatMap((it) => it.selection.map((id) => [it.color, id])));
      if (theirs !== before) changed();
    });
    effect(() => {
      this.#below.color.copy(this.#own.color.set(themeColor("accent")));
    });
  }

  /** What it would mark, if the scenery had it all. */
  get guids(): string[] {
    const theirs = others.peek().flatMap((person) => person.selection);
    return [...selection.peek(), ...theirs, ...this.#descendants];
  }

  update(): void {
    const people = others.peek().filter((person) => person.selection.length > 0);
    for (const outline of this.#theirs.splice(people.length)) outline.release();
    this.marked = 0;
    for (const [at, { color, selection }] of people.entries()) {
      this.#theirs[at] ??= new Outline(WIDTH_PIXELS.others, this.#size);
      this.#theirs[at].color.set(color);
      this.add(this.#theirs[at]);
      this.#show(this.#theirs[at], this.#find(selection));
    }
    // The last one picked has the gizmo, and so needs no ring.
    const own = this.#find([...selection.peek()].reverse());
    const gizmoPose = this.#scenery.poseOf(selection.peek().at(-1) ?? "");
    this.#show(
      this.#own,
      own.filter(({ pose, shape }) => shape || pose !== gizmoPose),
    );
    this.#show(
      this.#below,
      this.#find(this.#descendants).filter(({ shape }) => shape),
    );
  }

  #find(guids: readonly string[]): Outlined[] {
    const scenery = this.#scenery;
    return guids
      .flatMap((guid) => [guid, ...scenery.extrasOf(guid)])
      .flatMap((guid) => {
        const pose = scenery.poseOf(guid);
        return pose ? { pose, shape: scenery.shapeOf(guid) } : [];
      });
  }

  #show(outline: Outline, things: Outlined[]): void {
    outline.show(things);
    this.marked += things.length;
  }
}
