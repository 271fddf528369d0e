// A pinhole camera with a level horizon, which both the panorama and the model are seen by.

import { direction, type Point, type Point3 } from "./geometry.ts";
import type { Lens } from "./lens.ts";

const NEAR = 0.05; // metres in front of the eye, where lines are cut off

export interface Pinhole {
  eye: Point3;
  bearing: number;
  pitch: number;
  /** From the top to the bottom, in radians. */
  fov: number;
  size: Point;
}

const dot3 = (a: Point3, b: Point3) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

export const plus3 = (a: Point3, b: Point3, times = 1): Point3 => [
  a[0] + times * b[0],
  a[1] + times * b[1],
  a[2] + times * b[2],
];

export function perspective({ eye, bearing, pitch, fov, size: [width, height] }: Pinhole) {
  const [[x, y], [rise, level]] = [direction(bearing), direction(pitch)];
  const right: Point3 = [y, -x, 0];
  const up: Point3 = [-x * rise, -y * rise, level];
  const ahead: Point3 = [x * level, y * level, rise];
  const focal = height / 2 / Math.tan(fov / 2);

  const seen = (point: Point3): Point3 => {
    const offset = plus3(point, eye, -1);
    return [dot3(offset, right), dot3(offset, up), dot3(offset, ahead)];
  };
  const pixel = ([across, above, depth]: Point3): Point => [
    width / 2 + (focal * across) / depth,
    height / 2 - (focal * above) / depth,
  ];

  const lens: Omit<Lens, "kind" | "pick"> = {
    project: (point) => (seen(point)[2] >= NEAR ? pixel(seen(point)) : undefined),
    trace: (points, closed) =>
      points.map(seen).flatMap((point, k, all) => {
        const last = closed ? all.at(k - 1) : all[k - 1];
        const kept = point[2] >= NEAR ? [pixel(point)] : [];
        if (!last || last[2] >= NEAR === point[2] >= NEAR) return kept;
        const share = (NEAR - last[2]) / (point[2] - last[2]);
        return [pixel(plus3(last, plus3(point, last, -1), share)), ...kept];
      }),
    ray: ([column, row]) => ({
      from: eye,
      way: plus3(plus3(ahead, right, (column - width / 2) / focal), up, (height / 2 - row) / focal),
    }),
  };
  /** `focal` is the pixels of a metre, a metre away. */
  return { ...lens, focal };
}
