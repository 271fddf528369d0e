// The thing that the user has picked. It is kept as a point, and found again in each new plan.

import { computed, effect, signal } from "@preact/signals";
import {
  along,
  between,
  boundsOf,
  contains,
  distance,
  flat,
  gapTo,
  gapToShape,
  least,
  leftOf,
  onSegment,
  type Point,
  plus,
  type Rings,
  raised,
  type Segment,
} from "../viewer/geometry.ts";
import { type Floor, faceAt, type Opening, type Room, shapeAt } from "../viewer/home.ts";
import type { Hit } from "../viewer/lens.ts";
import { bestCamera, heartOf, type Target } from "../viewer/sight.ts";
import { camera, enterRoom, floor, floorNumber, lookAt, revealed } from "../viewer/state.ts";
import type { OpeningKind } from "./api.ts";
import { frame } from "./session.ts";

const FOUND_WITHIN = 0.3; // metres from where it was
const DOT = 0.6; // of a tap's reach
const MOST_REACH = 0.2; // metres; with more, a finger could not pick a small room but only its walls

export type Selected = { at: Point } & (
  | { kind: OpeningKind; opening: Opening; number: number }
  | { kind: "wall"; face: Segment }
  | { kind: "room"; room: Room; rings: Rings }
  | { kind: "stairs" | "fixture"; name: string; rings: Rings }
);
export type SelectedOf<Kind> = Selected & { kind: Kind };

const picked = signal<{ kind: Selected["kind"]; at: Point }>();

export const selected = computed(
  () => picked.value && find(floor.value, picked.value.kind, picked.value.at, FOUND_WITHIN),
);

export function select(kind: Selected["kind"], at: Point): void {
  picked.value = { kind, at };
}

export function deselect(): void {
  picked.value = undefined;
}

effect(() => {
  [floorNumber.value, frame.value];
  deselect();
});

/** What a tap means. One outside a panorama also turns to the panorama that shows it best. */
export function selectAt(hit: Hit): void {
  const thing = thingAt(floor.value, hit);
  picked.value = thing && { kind: thing.kind, at: thing.at };
  if (thing && (hit.on === "plan" || hit.on === "model")) turnTo(thing);
}

/** A camera is picked only on its dot, and not where a wall is nearer. */
export const outranksCamera = ({ point, reach }: Hit, gap: number) =>
  gap > DOT * reach || !!faceAt(floor.value, flat(point), gap);

export function thingAt(on: Floor, { point, reach, on: surface }: Hit): Selected | undefined {
  const [at, near] = [flat(point), Math.min(reach / 2, MOST_REACH)];
  if (surface === "ceiling") return find(on, "room", at, near);
  const isOnWall = surface === "wall" || surface === "model";
  const isLevelWith = ({ bottom, top }: Opening) =>
    !isOnWall || (point[2] > bottom - near && point[2] < top + near);
  const openings = [find(on, "door", at, near), find(on, "window", at, near)].filter(
    (each) => each && "opening" in each && isLevelWith(each.opening),
  );
  return (
    openings[0] ??
    (surface === "wall"
      ? undefined
      : (find(on, "fixture", at, 0.001) ?? find(on, "stairs", at, 0.001))) ??
    find(on, "wall", at, shapeAt(on.spaces, at, 0.001) ? near : near + MOST_REACH) ??
    find(on, "room", at, near)
  );
}

export function turnTo(thing: Selected): void {
  const on = floor.value;
  if (thing.kind === "room") enterRoom(on, thing.room);
  else {
    const [target, height] = targetOf(thing);
    const best = bestCamera(on, target, camera.value);
    if (best) lookAt(best, raised(target.at, height));
  }
  revealed.value = [...thing.at];
}

function targetOf(thing: Selected): [Target, number] {
  if ("opening" in thing) {
    const { ends, thickness, bottom, top } = thing.opening;
    return [{ at: thing.at, line: ends, slack: thickness + 0.1 }, (bottom + top) / 2];
  }
  if (thing.kind !== "wall") return [{ at: thing.at }, 0.4];
  return [
    { at: plus(between(thing.face), leftOf(along(thing.face)), 0.05), line: thing.face },
    0.9,
  ];
}

function find(on: Floor, kind: Selected["kind"], near: Point, limit: number): Selected | undefined {
  const inside = (rings: Rings) => (contains(rings, near) ? near : heartOf(rings));
  switch (kind) {
    case "door":
    case "window": {
      const all = kind === "door" ? on.doors : on.windows;
      const opening = least(all, ({ ends, thickness }) => gapTo(ends, near) - thickness / 2, limit);
      return opening && { kind, opening, number: all.indexOf(opening), at: between(opening.ends) };
    }
    case "wall": {
      const face = faceAt(on, near, limit);
      return face && { kind, face, at: onSegment(face, near) };
    }
    case "room": {
      const room = shapeAt(on.rooms, near, limit);
      return room && { kind, room, rings: room.rings, at: heartOf(room.rings) };
    }
    case "stairs": {
      const flight = shapeAt(on.stairs, near, limit);
      return flight && { kind, name: "stairs", rings: flight.rings, at: inside(flight.rings) };
    }
    case "fixture": {
      // The smallest, since a sink lies within a counter.
      const close = on.fixtures.filter(({ rings }) => gapToShape(rings, near) < limit);
      const fixture = least(
        close,
        ({ rings }) => 100 * gapToShape(rings, near) + diagonalOf(rings),
      );
      return (
        fixture && { kind, name: fixture.kind, rings: fixture.rings, at: inside(fixture.rings) }
      );
    }
  }
}

function diagonalOf(rings: Rings): number {
  const [left, bottom, right, top] = boundsOf(rings.flat());
  return distance([left, bottom], [right, top]);
}
