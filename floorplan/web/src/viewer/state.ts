// What is on show. Both pages have one viewer, so its state is the module's.

import { batch, computed, signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import {
  type Bounds,
  bearingOf,
  clamp,
  distance,
  flat,
  type Point,
  type Point3,
  wrap,
} from "./geometry.ts";
import type { Camera, Floor, Home, Room } from "./home.ts";
import type { Hit, Lens } from "./lens.ts";
import { bestCamera, heartOf } from "./sight.ts";

/** Radians, from the middle of the picture. `zoom` is Photo Sphere Viewer's, from 0 to 100. */
export interface Gaze {
  yaw: number;
  pitch: number;
  zoom: number;
}

/** A mode in which taps do something other than walk or select. */
export interface Tool {
  name: string;
  hint(): ComponentChildren;
  tap(hit: Hit): void;
  marks(lens: Lens): ComponentChildren;
  /** Forgets the taps so far, which were of another floor. */
  clear(): void;
  leave?(): void;
}

export const AT_EASE: Gaze = { yaw: 0, pitch: -0.15, zoom: 20 };

export const home = signal<Home>({ units: "metric", floors: [] });
export const floorNumber = signal(0);
/** Of the panorama on show. With none, the model is. */
export const cameraNumber = signal<number>();
/** Where the panorama was last asked to look, and where it looks now. */
export const [aim, gaze] = [signal(AT_EASE), signal(AT_EASE)];
export const tool = signal<Tool>();
/** What a mouse or the keyboard's cross is over, while there is a tool. */
export const hover = signal<Hit>();
/** Setting these makes the plan fit some bounds, or pan until a point is in view. */
export const [framed, revealed] = [signal<Bounds>(), signal<Point>()];

export const floor = computed(() => home.value.floors[floorNumber.value] as Floor);
export const camera = computed(() => floor.value?.cameras[cameraNumber.value ?? -1]);

export function setTool(next?: Tool): void {
  batch(() => {
    tool.value?.leave?.();
    tool.value = next;
    hover.value = undefined;
  });
}

/** A floor, from one of its cameras or else as the model. */
export function show(number: number, from?: number, looking = AT_EASE): void {
  batch(() => {
    if (number !== floorNumber.value) {
      tool.value?.clear();
      hover.value = framed.value = undefined;
    }
    floorNumber.value = number;
    cameraNumber.value = from;
    aim.value = gaze.value = { ...looking };
    revealed.value = camera.value && [...camera.value.position];
  });
}

/** Stands at a camera of any floor, facing a bearing on that floor. */
export function walkTo(to: Camera, bearing: number, pitch = AT_EASE.pitch): void {
  const number = home.value.floors.findIndex(({ cameras }) => cameras.includes(to));
  const from = home.value.floors[number]?.cameras.indexOf(to);
  show(number, from, { ...AT_EASE, yaw: wrap(bearing - to.heading), pitch });
}

export function lookAt(from: Camera, target: Point3): void {
  const pitch = Math.atan2(target[2] - from.height, distance(from.position, flat(target)));
  walkTo(from, bearingOf([from.position, flat(target)]), clamp(pitch, -0.8, 0.3));
}

/** Stands at a camera, facing the depth of its room. */
export function enter(on: Floor, to: Camera): void {
  const rings = on.rooms[to.room]?.rings ?? [];
  const heart = heartOf(rings);
  const far = rings.flat().toSorted((a, b) => distance(b, to.position) - distance(a, to.position));
  const target = distance(heart, to.position) > 0.5 ? heart : (far[0] ?? heart);
  walkTo(to, bearingOf([to.position, target]));
}

/** A room without a camera of its own is looked at from outside. */
export function enterRoom(on: Floor, room: Room): void {
  const own = on.cameras.filter((each) => on.rooms[each.room] === room);
  const at = heartOf(room.rings);
  const best = bestCamera(
    { ...on, cameras: own.length ? own : on.cameras },
    { at, slack: own.length ? 0 : 1 },
    camera.value,
  );
  if (!best) show(home.value.floors.indexOf(on));
  else if (own.length) enter(on, best);
  else lookAt(best, [...at, 1]);
}

export function enterFloor(on: Floor): void {
  const shots = (room: Room) => on.cameras.filter((each) => on.rooms[each.room] === room).length;
  const [main] = on.rooms.toSorted((a, b) => shots(b) - shots(a));
  if (main) enterRoom(on, main);
}
