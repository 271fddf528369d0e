// The plan's frame: metres, with x right, y up and z to the ceiling. A bearing is in radians,
// clockwise from +y.

export type Point = readonly [number, number];
export type Point3 = readonly [number, number, number];
export type Segment = readonly [Point, Point];
/** The outline and then the holes, with the inside on their left. */
export type Rings = readonly (readonly Point[])[];
/** A rigid motion: x, y and a heading. */
export type Pose = readonly [number, number, number];
/** Left, bottom, right and top. */
export type Bounds = readonly [number, number, number, number];

export const plus = (a: Point, b: Point, times = 1): Point => [
  a[0] + times * b[0],
  a[1] + times * b[1],
];
export const minus = (a: Point, b: Point) => plus(a, b, -1);
export const dot = (a: Point, b: Point) => a[0] * b[0] + a[1] * b[1];
export const distance = (a: Point, b: Point) => Math.hypot(...minus(a, b));
export const distance3 = (a: Point3, b: Point3) =>
  Math.hypot(distance(flat(a), flat(b)), a[2] - b[2]);
export const flat = ([x, y]: Point3): Point => [x, y];
export const raised = ([x, y]: Point, z = 0): Point3 => [x, y, z];
export const leftOf = ([x, y]: Point): Point => [-y, x];
export const direction = (bearing: number): Point => [Math.sin(bearing), Math.cos(bearing)];
export const bearingOf = ([from, to]: Segment) => Math.atan2(...minus(to, from));
export const along = (segment: Segment) => direction(bearingOf(segment));
export const between = ([a, b]: Segment, share = 0.5) => plus(a, minus(b, a), share);
export const clamp = (value: number, low: number, high: number) =>
  Math.min(high, Math.max(low, value));
export const wrap = (angle: number) => Math.atan2(Math.sin(angle), Math.cos(angle));
export const degrees = (angle: number) => (angle * 180) / Math.PI;
export const radians = (angle: number) => (angle * Math.PI) / 180;

/** How far a point lies to the left of a segment's line. */
export const offsetFrom = (segment: Segment, point: Point) =>
  dot(minus(point, segment[0]), leftOf(along(segment)));

/** How far along a segment's line a point lies: 0 at its start, and 1 at its end. */
export function shareAlong([a, b]: Segment, point: Point): number {
  const way = minus(b, a);
  return dot(minus(point, a), way) / (dot(way, way) || 1);
}

export const onLine = (segment: Segment, point: Point) =>
  between(segment, shareAlong(segment, point));
export const onSegment = (segment: Segment, point: Point) =>
  between(segment, clamp(shareAlong(segment, point), 0, 1));
export const gapTo = (segment: Segment, point: Point) => distance(onSegment(segment, point), point);

/** How many times `way` leads from `from` to a segment's line. */
export function stepsToLine(segment: Segment, from: Point, way: Point): number {
  return -offsetFrom(segment, from) / dot(way, leftOf(along(segment)));
}

export function sidesOf(rings: Rings): Segment[] {
  return rings.flatMap((ring) =>
    ring.map((corner, k): Segment => [ring.at(k - 1) ?? corner, corner]),
  );
}

export function contains(rings: Rings, [x, y]: Point): boolean {
  const crossed = sidesOf(rings).filter(
    ([a, b]) => a[1] > y !== b[1] > y && x < a[0] + ((y - a[1]) * (b[0] - a[0])) / (b[1] - a[1]),
  );
  return crossed.length % 2 === 1;
}

export const gapToEdge = (rings: Rings, point: Point) =>
  Math.min(...sidesOf(rings).map((side) => gapTo(side, point)));
export const gapToShape = (rings: Rings, point: Point) =>
  contains(rings, point) ? 0 : gapToEdge(rings, point);

export function boundsOf(points: readonly Point[]): Bounds {
  const [xs, ys] = [points.map(([x]) => x), points.map(([, y]) => y)];
  return [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
}

export const middleOf = ([left, bottom, right, top]: Bounds): Point => [
  (left + right) / 2,
  (bottom + top) / 2,
];

export const cornersOf = ([left, bottom, right, top]: Bounds): Point[] => [
  [left, bottom],
  [right, bottom],
  [right, top],
  [left, top],
];

export function apply([x, y, heading]: Pose, point: Point): Point {
  const [sin, cos] = direction(heading);
  return [x + cos * point[0] + sin * point[1], y - sin * point[0] + cos * point[1]];
}

export const inverse = ([x, y, heading]: Pose): Pose => [
  ...apply([0, 0, -heading], [-x, -y]),
  -heading,
];

/** The item of least cost, if that is under the limit. */
export function least<Item>(
  items: Iterable<Item>,
  cost: (item: Item) => number,
  limit = Infinity,
): Item | undefined {
  let [best, lowest]: [Item | undefined, number] = [undefined, limit];
  for (const item of items) {
    const own = cost(item);
    if (own < lowest) [best, lowest] = [item, own];
  }
  return best;
}
