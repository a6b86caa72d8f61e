// A ground grid that follows the view's focus and scale, and fades into the background.
import {
  BufferGeometry,
  Color,
  Float32BufferAttribute,
  LineBasicMaterial,
  LineSegments,
} from "three";
import type { View } from "./layers/layer";

const CELLS_EACH_WAY = 40;
const CELLS_PER_MAJOR = 5;

export class Grid extends LineSegments {
  constructor() {
    // Drawn first and behind everything, so that it never fights with a floor at y = 0.
    super(
      new BufferGeometry(),
      new LineBasicMaterial({ vertexColors: true, depthWrite: false, toneMapped: false }),
    );
    this.renderOrder = -1;
  }

  paint(background: Color, ink: Color): void {
    this.geometry.dispose();
    this.geometry = gridLines(background, ink);
  }

  /** It lies on the ground, or in a `flat` view on the XY plane. */
  update({ focus, distance }: View, flat: boolean): void {
    const cell = 10 ** Math.round(Math.log10(distance / (flat ? 8 : 15)));
    const major = cell * CELLS_PER_MAJOR;
    this.scale.setScalar(cell);
    this.rotation.x = flat ? Math.PI / 2 : 0;
    this.position.copy(focus).setComponent(flat ? 2 : 1, 0);
    this.position.divideScalar(major).round().multiplyScalar(major);
  }
}

function gridLines(background: Color, ink: Color): BufferGeometry {
  // Mixed as the eye sees it, so that the lines are as faint on a light theme as on a dark one.
  const [paper, pen] = [background, ink].map((it) => it.clone().convertLinearToSRGB()) as [
    Color,
    Color,
  ];
  const mix = (share: number): Color =>
    new Color().lerpColors(paper, pen, share).convertSRGBToLinear();
  const positions: number[] = [];
  const colors: number[] = [];
  for (let line = -CELLS_EACH_WAY; line <= CELLS_EACH_WAY; line++) {
    const weight = line % CELLS_PER_MAJOR === 0 ? 0.45 : 0.2;
    const point = (x: number, z: number): void => {
      const fade = Math.max(0, 1 - Math.hypot(x, z) / CELLS_EACH_WAY);
      positions.push(x, 0, z);
      colors.push(...mix(weight * fade).toArray());
    };
    for (let from = -CELLS_EACH_WAY; from < CELLS_EACH_WAY; from += CELLS_PER_MAJOR) {
      point(line, from);
      point(line, from + CELLS_PER_MAJOR);
      point(from, line);
      point(from + CELLS_PER_MAJOR, line);
    }
  }
  return new BufferGeometry()
    .setAttribute("position", new Float32BufferAttribute(positions, 3))
    .setAttribute("color", new Float32BufferAttribute(colors, 3));
}
