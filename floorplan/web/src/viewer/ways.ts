// Where one can walk from a camera: across the room, through a door, or by the stairs.

import {
  along,
  apply,
  bearingOf,
  between,
  distance,
  inverse,
  least,
  leftOf,
  offsetFrom,
  type Point,
  type Point3,
  plus,
  raised,
} from "./geometry.ts";
import { type Camera, type Flight, type Floor, type Home, type Opening, shapeAt } from "./home.ts";
import { heartOf, Sight } from "./sight.ts";

const SIGN_HEIGHT = 1; // metres above the floor, at a door or at stairs
const BESIDE = 0.15; // metres from a wall's face, where its room is looked for
const STRIDE = 0.9; // metres; a camera nearer to a door than this says little of the way walked
const STAIRWELL = 0.6; // metres by which stairs may lie behind a face, and still be seen
const MOST_SPOTS = 6;

export interface Way {
  kind: "spot" | "door" | "up" | "down";
  name: string;
  at: Point3;
  to: Camera;
  /** In which one arrives, on the floor of that camera. */
  bearing: number;
}

export function waysFrom(home: Home, sight: Sight): Way[] {
  const { floor } = sight;
  return [
    ...floor.stairs.flatMap((flight) => byStairs(home, sight, flight)),
    ...floor.doors.flatMap((door) => throughDoor(sight, door)),
    ...acrossRoom(sight),
  ];
}

function acrossRoom(sight: Sight): Way[] {
  const range = (camera: Camera) => distance(camera.position, sight.eye);
  return sight.floor.cameras
    .filter((camera) => camera !== sight.camera && sight.sees(camera.position))
    .sort((a, b) => range(a) - range(b))
    .slice(0, MOST_SPOTS)
    .map((to) => ({
      kind: "spot",
      name: sight.floor.rooms[to.room]?.name ?? "",
      at: raised(to.position),
      to,
      bearing: bearingOf([sight.eye, to.position]),
    }));
}

function throughDoor(sight: Sight, door: Opening): Way[] {
  const { floor } = sight;
  const near = sight.nearSide(door);
  if (!near || !sight.sees(between(near))) return [];
  const middle = between(door.ends);
  const depth = -Math.sign(offsetFrom(door.ends, sight.eye)) * (door.thickness / 2 + BESIDE);
  const beyond = plus(middle, leftOf(along(door.ends)), depth);
  const space = shapeAt(floor.spaces, beyond, BESIDE);
  const inside = floor.cameras.filter(
    (camera) =>
      camera !== sight.camera && space && shapeAt(floor.spaces, camera.position) === space,
  );
  const to = nearestTo(floor, inside, beyond);
  if (!to) return [];
  const name = shapeAt(floor.rooms, beyond)?.name ?? "";
  const ahead = distance(middle, to.position) < STRIDE ? beyond : to.position;
  return [
    {
      kind: "door",
      name,
      at: raised(between(near), SIGN_HEIGHT),
      to,
      bearing: bearingOf([middle, ahead]),
    },
  ];
}

function byStairs(home: Home, sight: Sight, flight: Flight): Way[] {
  const { floor } = sight;
  const storeys = home.floors.filter((each) => each.joined);
  const level = storeys.indexOf(floor);
  const kind = flight.direction ?? (storeys[level + 1] ? "up" : "down");
  const other = storeys[level + (kind === "up" ? 1 : -1)];
  if (!floor.joined || !other) return [];

  const path = (kind === "up" ? flight.path : flight.path?.toReversed()) ?? [];
  const [start = heartOf(flight.rings), end = start] = [path[0], path.at(-1)];
  // The nearest camera always offers them, or stairs that none sees could not be walked.
  const isNearest = least(floor.cameras, (each) => distance(each.position, start)) === sight.camera;
  const isInSpace = shapeAt(floor.spaces, start) === shapeAt(floor.spaces, sight.eye);
  if (!isNearest && !(isInSpace && sight.sees(start, STAIRWELL))) return [];

  const landing = apply(inverse(other.homeFromFloor), apply(floor.homeFromFloor, end));
  const to = nearestTo(other, other.cameras, landing);
  if (!to) return [];
  const bearing = bearingOf([landing, to.position]);
  return [{ kind, name: other.name, at: raised(start, SIGN_HEIGHT), to, bearing }];
}

/** One that sees the point and stands on the floor, if there is any. */
function nearestTo(floor: Floor, cameras: Camera[], point: Point): Camera | undefined {
  return least(cameras, (camera) => {
    const detours = Number(camera.onStairs) + Number(!new Sight(floor, camera).sees(point));
    return distance(camera.position, point) + 3 * detours;
  });
}
