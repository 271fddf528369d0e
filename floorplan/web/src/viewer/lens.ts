// The plan, a panorama and the model each have a lens, so that one tool works in all three.

import {
  flat,
  type Point,
  type Point3,
  plus,
  raised,
  type Segment,
  stepsToLine,
} from "./geometry.ts";

/** Where the user points, in the frame of the floor on show. */
export interface Hit {
  point: Point3;
  on: "plan" | "floor" | "ceiling" | "wall" | "model";
  /** Metres within which the pointer may mean something else. */
  reach: number;
}

export interface Ray {
  from: Point3;
  way: Point3;
}

export interface Lens {
  kind: "plan" | "panorama" | "model";
  /** Pixels from the pane's top left corner. Nothing for a point behind the eye. */
  project(point: Point3): Point | undefined;
  /** What is in front of the eye of a line through these points, in pixels. */
  trace(points: readonly Point3[], closed?: boolean): Point[];
  ray(pixel: Point): Ray;
  /** `reach` is in pixels. */
  pick(pixel: Point, reach: number): Hit | undefined;
}

export function pathOf(lens: Lens, points: readonly Point3[], closed = false): string {
  const pixels = lens.trace(points, closed).map(([x, y]) => `${x.toFixed(1)},${y.toFixed(1)}`);
  return pixels.length < 2 ? "" : `M${pixels.join("L")}${closed ? "Z" : ""}`;
}

export const pathOnFloor = (lens: Lens, rings: readonly (readonly Point[])[]) =>
  rings
    .map((ring) =>
      pathOf(
        lens,
        ring.map((corner) => raised(corner)),
        true,
      ),
    )
    .join("");

/** Where a ray meets the floor, however far beyond the walls. */
export function rayOnFloor({ from, way }: Ray): Point | undefined {
  return way[2] < 0 ? plus(flat(from), flat(way), -from[2] / way[2]) : undefined;
}

/** Where a ray meets the upright plane through a line. One from straight above stays where it is. */
export function rayOnWall({ from, way }: Ray, line: Segment): Point | undefined {
  if (!way[0] && !way[1]) return flat(from);
  const steps = stepsToLine(line, flat(from), flat(way));
  return steps > 0 && Number.isFinite(steps) ? plus(flat(from), flat(way), steps) : undefined;
}
