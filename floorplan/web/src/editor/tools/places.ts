// Where a loose group could go, besides the places that the server finds fitting.

import {
  along,
  apply,
  bearingOf,
  between,
  leftOf,
  minus,
  type Point,
  plus,
  type Segment,
} from "../../viewer/geometry.ts";
import { type Floor, shapeAt } from "../../viewer/home.ts";
import type { Place } from "../api.ts";

const BESIDE = 0.15; // metres from a wall's face, where a room is looked for

/** Each of the group's doors that lead nowhere, against each such door of the host. */
export function doorToDoor(group: Floor, host: Floor, number: number): Place[] {
  return exitsOf(group).flatMap((exit) =>
    exitsOf(host).map(([to, outside]) => {
      const heading = bearingOf([outside, to]) - bearingOf(exit);
      const position = minus(to, apply([0, 0, heading], exit[0]));
      return { host: number, at: exit[0], to, pose: [...position, heading] as const };
    }),
  );
}

/** From the middle of each door with a room on one side alone, to a point on its other side. */
function exitsOf(floor: Floor): Segment[] {
  return floor.doors.flatMap(({ ends, thickness }) => {
    const middle = between(ends);
    const sides = [1, -1].map((side) =>
      plus(middle, leftOf(along(ends)), side * (thickness / 2 + BESIDE)),
    );
    const outside = sides.filter((side) => !shapeAt(floor.spaces, side, BESIDE / 2));
    return outside.length === 1 ? [[middle, outside[0] as Point] as const] : [];
  });
}
