// Draws a point to the corner, jamb or face that the user must have meant.

import {
  along,
  between,
  distance,
  flat,
  gapTo,
  least,
  onLine,
  onSegment,
  type Point,
  type Point3,
  plus,
  raised,
  sidesOf,
} from "./geometry.ts";
import { type Floor, shapeAt } from "./home.ts";
import type { Hit } from "./lens.ts";

/**
 * Only the faces of one room are tried. With the `other` end of a line, that is the room which the
 * line runs through, so a point that strays over a thin wall does not take the neighbour's face.
 */
export function snapped(
  floor: Floor,
  { point, reach, on }: Hit,
  other?: Point,
  squarely = true,
): Point3 {
  const at = flat(point);
  const inwards = other
    ? plus(at, along([at, other]), Math.min(reach, distance(at, other) / 2))
    : at;
  const space = shapeAt(floor.spaces, on === "plan" ? inwards : at);
  if (!space) return point;

  const faces = sidesOf(space.rings);
  const face = least(faces, (each) => gapTo(each, at), reach);
  if (!face) return point;
  const openings = [...floor.doors, ...floor.windows].filter(
    ({ ends, thickness }) =>
      gapTo(face, between(ends)) < thickness && gapTo(ends, at) < thickness + reach,
  );
  const nearest = (points: Point[]) => least(points, (each) => distance(each, at), reach);
  const spot =
    nearest(space.rings.flat()) ??
    nearest(other && squarely ? [onSegment(face, other)] : []) ??
    nearest(openings.flatMap(({ ends }) => ends.map((end) => onLine(face, end)))) ??
    onSegment(face, at);
  const heights = [0, space.ceiling, ...openings.flatMap(({ bottom, top }) => [bottom, top])];
  return raised(spot, least(heights, (z) => Math.abs(z - point[2]), reach) ?? point[2]);
}

export function snappedPair(floor: Floor, first: Hit, second: Hit): [Point3, Point3] {
  const towards = flat(second.point);
  // The first end takes only its room from the second, and not its place along the face.
  const start = snapped(floor, first, towards, false);
  return [start, snapped(floor, second, flat(start))];
}
