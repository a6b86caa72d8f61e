// The inspector in a tab, used as a person would: by labels, mouse and keys.
import assert from "node:assert/strict";
import { after, afterEach, before } from "node:test";
import { isDeepStrictEqual } from "node:util";
import { startServer } from "../../e2e/support/livelink.mjs";
import { DEADLINE_MS, until } from "../../e2e/support/wait.mjs";
import { launchBrowser } from "./browser.mjs";

const EYE = [0, 4, 9];
const PITCH_DEGREES = -20;
const FOV_DEGREES = 50;

/** A scene with this object opens looking through it, so `pointAt` knows where things are. */
export const CAMERA = {
  id: "camera",
  components: {
    Transform: { position: EYE, rotation: [PITCH_DEGREES, 0, 0] },
    Camera: { fov: FOV_DEGREES },
  },
};

/** An object at a position. */
export const at = (id, position, components) => ({
  id,
  components: { ...components, Transform: { position, ...components.Transform } },
});

/** Waits until `read` gives `expected`, and fails with what it last gave. */
export async function eventually(read, expected) {
  let last;
  const matches = async () => {
    last = await read();
    return isDeepStrictEqual(last, expected);
  };
  await until(matches).catch((error) => {
    if (last !== undefined) assert.deepEqual(last, expected);
    throw error;
  });
}

/**
 * Keeps one browser for a test file. Returns `serve(options)`, as `startServer`, and
 * `open(server)`, whose tab fails the test on any console error that does not match `allowed`.
 * Both last until the test ends.
 */
export function useBrowser(flags) {
  const [servers, pages, errors] = [[], [], []];
  let browser;
  before(async () => {
    browser = await launchBrowser(flags);
  });
  after(() => browser?.close());
  afterEach(async () => {
    // Pages first, or they would report that their server has gone.
    await Promise.all(pages.splice(0).map((page) => page.close()));
    const reported = errors.splice(0);
    await Promise.all(servers.splice(0).map((server) => server.stop()));
    assert.deepEqual(reported, []);
  });

  const serve = async (options) => {
    servers.push(await startServer(options));
    return servers.at(-1);
  };
  const open = async (server, { allowed } = {}) => {
    const page = await browser.newPage({ viewport: { width: 1060, height: 520 } });
    const report = (text) => allowed?.test(text) || errors.push(text);
    pages.push(page);
    page.setDefaultTimeout(DEADLINE_MS);
    page.on("pageerror", (error) => report(error.stack));
    page.on("console", (message) => message.type() === "error" && report(message.text()));
    await page.goto(server.url);
    await page.getByText("Connected", { exact: true }).waitFor();
    return new Tab(page);
  };
  return { serve, open };
}

class Tab {
  constructor(page) {
    this.page = page;
    this.canvas = page.locator("canvas");
  }

  labelled(label) {
    return this.page.getByLabel(label, { exact: true });
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: true });
  }

  row(name) {
    return this.page.getByRole("treeitem", { name, exact: true });
  }

  /** Chooses from the menu that is open, or that the button `opener` opens. */
  async choose(name, opener) {
    if (opener) await this.button(opener).click();
    await this.page.getByRole("menuitem", { name, exact: true }).click();
  }

  /** Empties the clipboard, does something that copies, and gives the text. */
  async copied(act) {
    await this.page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    await this.page.evaluate(() => navigator.clipboard.writeText(""));
    await act();
    return until(() => this.page.evaluate(() => navigator.clipboard.readText()), "a copy");
  }

  /** The rows' names, indented by a space for each level. */
  outline() {
    return this.page
      .getByRole("treeitem")
      .evaluateAll((rows) => rows.map((row) => " ".repeat(row.ariaLevel - 1) + row.ariaLabel));
  }

  async select(name) {
    await this.row(name).click();
    await this.showing(name);
  }

  /** Waits for the property panel to show the object of that name. */
  showing(name) {
    return eventually(() => this.labelled("Name").inputValue(), name);
  }

  async enter(label, text) {
    await this.labelled(label).fill(text);
    await this.labelled(label).press("Enter");
  }

  /** What the last frame took: `draws` so far, `calls`, `triangles`, `instances`, `particles`. */
  async drawn(figure) {
    return Number(await this.canvas.getAttribute(`data-${figure}`));
  }

  /** Where a point of the world is on the page, seen from CAMERA. */
  async pointAt(position) {
    const box = await this.canvas.boundingBox();
    const [x, y, z] = position.map((value, axis) => value - EYE[axis]);
    const pitch = (PITCH_DEGREES * Math.PI) / 180;
    const up = y * Math.cos(pitch) + z * Math.sin(pitch);
    const depth = y * Math.sin(pitch) - z * Math.cos(pitch);
    const scale = box.height / 2 / Math.tan((FOV_DEGREES * Math.PI) / 360) / depth;
    return { x: box.x + box.width / 2 + x * scale, y: box.y + box.height / 2 - up * scale };
  }

  async clickAt(position) {
    const { x, y } = await this.pointAt(position);
    await this.page.mouse.click(x, y);
  }

  /** The `[r, g, b]` on screen at a point of the world. */
  async colorAt(position) {
    const clip = { ...(await this.pointAt(position)), width: 1, height: 1 };
    return this.page.evaluate(
      async (bytes) => {
        const context = new OffscreenCanvas(1, 1).getContext("2d");
        context.drawImage(await createImageBitmap(new Blob([new Uint8Array(bytes)])), 0, 0);
        return [...context.getImageData(0, 0, 1, 1).data.slice(0, 3)];
      },
      [...(await this.page.screenshot({ clip }))],
    );
  }

  /** Waits for a point of the world to show a colour that is mostly "red", "green" or "blue". */
  sees(hue, position) {
    return eventually(async () => {
      const color = await this.colorAt(position);
      const [first, second] = [...color].sort((a, b) => b - a);
      const strong = first > 100 && second < first * 0.7;
      return strong ? ["red", "green", "blue"][color.indexOf(first)] : "nothing";
    }, hue);
  }

  /** How many pixels apart two points of the world are, from left to right. */
  async across(from, to) {
    return (await this.pointAt(to)).x - (await this.pointAt(from)).x;
  }

  /** Presses the gizmo's `handle`, expected at `[right, down]` pixels from `position`. */
  async grab(handle, position, [right, down]) {
    const { mouse } = this.page;
    const centre = await this.pointAt(position);
    const at = { x: centre.x + right, y: centre.y + down };
    await until(async () => {
      await mouse.move(at.x, at.y);
      return (await this.canvas.getAttribute("data-handle")) === handle;
    }, `the gizmo's ${handle} handle`);
    await mouse.down();
    return {
      moveBy: (x, y) => mouse.move(at.x + x, at.y + y, { steps: 4 }),
      release: () => mouse.up(),
    };
  }
}
