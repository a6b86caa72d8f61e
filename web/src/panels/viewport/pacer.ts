// Decides when to draw. A browser queues frames faster than a slow renderer finishes them, and the
// whole page then lags; so after a slow frame, the next waits for it and then rests half as long.
const SLOW_MS = 50;
const REST_MS_MAX = 250;

export class Pacer {
  readonly #gl: WebGL2RenderingContext;
  readonly #draw: () => void;
  #wanted = false;
  #scheduled = false;
  #slow = false;
  #restUntil = 0;
  /** The frame being timed. */
  #unfinished: { fence: WebGLSync; since: number } | undefined;

  constructor(gl: WebGL2RenderingContext, draw: () => void) {
    this.#gl = gl;
    this.#draw = draw;
  }

  /** Asks for one frame, however often it is called before then. */
  request(): void {
    this.#wanted = true;
    this.#schedule();
  }

  #schedule(): void {
    if (this.#scheduled) return;
    this.#scheduled = true;
    requestAnimationFrame(() => {
      this.#scheduled = false;
      const now = performance.now();
      if (this.#ready(now) && this.#wanted) this.#begin(now);
      if (this.#wanted || this.#unfinished) this.#schedule();
    });
  }

  #ready(now: number): boolean {
    const gl = this.#gl;
    if (this.#unfinished) {
      const { fence, since } = this.#unfinished;
      const taken = now - since;
      if (taken > SLOW_MS) this.#slow = true;
      // A fast renderer's fence can be a frame or two late, and is not waited for.
      if (gl.getSyncParameter(fence, gl.SYNC_STATUS) === gl.UNSIGNALED) return !this.#slow;
      gl.deleteSync(fence);
      this.#unfinished = undefined;
      this.#slow = taken > SLOW_MS;
      if (this.#slow) this.#restUntil = now + Math.min(taken / 2, REST_MS_MAX);
    }
    return now >= this.#restUntil;
  }

  #begin(now: number): void {
    this.#wanted = false;
    this.#draw();
    if (this.#unfinished) return;
    const fence = this.#gl.fenceSync(this.#gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
    if (fence) this.#unfinished = { fence, since: now };
  }
}
