// A ground grid that follows the view's focus and scale, and fades into the background.
import {
  BufferGeometry,
  Color,
  Float32BufferAttribute,
  LineBasicMaterial,
  LineSegments,
  type Vector3,
} from "three";

const CELLS_EACH_WAY = 40;
const CELLS_PER_MAJOR = 5;

export class Grid extends LineSegments {
  constructor(background: Color) {
    // Drawn first and behind everything, so that it never fights with a floor at y = 0.
    super(
      gridLines(background),
      new LineBasicMaterial({ vertexColors: true, depthWrite: false, toneMapped: false }),
    );
    this.renderOrder = -1;
  }

  update(focus: Vector3, distance: number): void {
    const cell = 10 ** Math.round(Math.log10(distance / 15));
    const major = cell * CELLS_PER_MAJOR;
    this.scale.setScalar(cell);
    this.position.copy(focus).setY(0).divideScalar(major).round().multiplyScalar(major);
  }
}

function gridLines(background: Color): BufferGeometry {
  const ink = new Color(0x434b5c);
  const positions: number[] = [];
  const colors: number[] = [];
  for (let line = -CELLS_EACH_WAY; line <= CELLS_EACH_WAY; line++) {
    const weight = line % CELLS_PER_MAJOR === 0 ? 1 : 0.35;
    const point = (x: number, z: number): void => {
      const fade = Math.max(0, 1 - Math.hypot(x, z) / CELLS_EACH_WAY) ** 2;
      positions.push(x, 0, z);
      colors.push(...new Color().lerpColors(background, ink, weight * fade).toArray());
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
