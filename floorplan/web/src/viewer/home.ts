// What floorplan/export/report/floor_data.py writes.

import {
  type Bounds,
  gapTo,
  gapToShape,
  least,
  type Point,
  type Pose,
  type Rings,
  type Segment,
  sidesOf,
} from "./geometry.ts";

export interface Home {
  units: "metric" | "imperial";
  floors: Floor[];
}

export interface Floor {
  name: string;
  joined: boolean;
  north: number | null;
  bounds: Bounds;
  /** SVG of our own making, in metres with y down. It holds none of the user's text. */
  drawing: string;
  homeFromFloor: Pose;
  elevation: number;
  rooms: Room[];
  /** The rooms, with the areas of each open plan as one. */
  spaces: Space[];
  doors: Opening[];
  windows: Opening[];
  stairs: Flight[];
  fixtures: { kind: string; rings: Rings }[];
  cameras: Camera[];
}

export interface Room {
  name: string;
  rings: Rings;
  size: string;
  area: string;
  counted: boolean;
}

export interface Space {
  rings: Rings;
  ceiling: number;
}

export interface Opening {
  /** Midway through the wall. */
  ends: Segment;
  thickness: number;
  bottom: number;
  top: number;
}

export interface Flight {
  rings: Rings;
  direction: "up" | "down" | null;
  /** From the foot to the head. */
  path: Point[] | null;
}

export interface Camera {
  position: Point;
  heading: number;
  height: number;
  room: number;
  onStairs: boolean;
  digest: string | null;
}

/** The one that holds the point, or else the nearest within the limit. */
export function shapeAt<Shape extends { rings: Rings }>(
  shapes: readonly Shape[],
  point: Point,
  limit = Infinity,
): Shape | undefined {
  return least(shapes, ({ rings }) => gapToShape(rings, point), limit);
}

/** The walls' faces, each with its room on its left. They run on across doors and windows. */
export const facesOf = (floor: Floor) => floor.spaces.flatMap(({ rings }) => sidesOf(rings));

export const faceAt = (floor: Floor, point: Point, limit = Infinity) =>
  least(facesOf(floor), (face) => gapTo(face, point), limit);

export const ceilingAt = (floor: Floor, point: Point) => shapeAt(floor.spaces, point)?.ceiling ?? 0;
