// Places the rooms' labels, which keep their size on the screen. Lengths are in pixels.

import { type Bounds, contains, cornersOf, type Point } from "./geometry.ts";
import type { Camera, Floor, Room } from "./home.ts";
import { roomiestPoints } from "./sight.ts";

export const [FONT_SIZE, LINE_HEIGHT] = [12, 14];
const CAMERA_CLEARANCE = 7;
const OVERHANG = 0.35; // the share of a name that may lie outside its room
const ruler = document.createElement("canvas").getContext("2d");

interface Wording {
  name: string[];
  figures: string[];
  upright: boolean;
}

export interface Label extends Wording {
  room: Room;
  /** Its middle, in metres. */
  at: Point;
}

/**
 * Each room's fullest label at `scale` pixels a metre, and the cameras that are left in view.
 * Where no label clears the cameras, a name hides those under it, and may then overhang its room.
 * One that still has no place waits for a closer view.
 */
export function placeLabels(floor: Floor, scale: number): { labels: Label[]; cameras: Camera[] } {
  const around = ([x, y]: Point, [across, up]: Point): Bounds => [
    x - across / scale,
    y - up / scale,
    x + across / scale,
    y + up / scale,
  ];
  const markOf = ({ position }: Camera) => around(position, [CAMERA_CLEARANCE, CAMERA_CLEARANCE]);
  const marks = floor.cameras.map(markOf);
  const taken: Bounds[] = [];
  const labels = new Map<Room, Label>();

  function place(room: Room, choices: Wording[], avoided: Bounds[], overhang: number) {
    const obstacles = [...taken, ...avoided];
    for (const wording of labels.has(room) ? [] : choices) {
      const half = halfSize(wording);
      const core: Point = [half[0] * (1 - overhang), half[1] * (1 - overhang)];
      const at = roomiestPoints(room.rings).find(
        (point) =>
          !obstacles.some((box) => overlap(box, around(point, half))) &&
          cornersOf(around(point, core)).every((corner) => contains(room.rings, corner)),
      );
      if (!at) continue;
      taken.push(around(at, half));
      labels.set(room, { ...wording, room, at });
      return;
    }
  }

  for (const room of floor.rooms) place(room, wordings(room, true), marks, 0);
  for (const room of floor.rooms) place(room, wordings(room, false), [], 0);
  for (const room of floor.rooms) place(room, wordings(room, false), [], OVERHANG);
  const cameras = floor.cameras.filter((each) => !taken.some((box) => overlap(box, markOf(each))));
  return { labels: [...labels.values()], cameras };
}

function wordings(room: Room, withFigures: boolean): Wording[] {
  const words = room.name.split(/\s+(?!\d+$)/);
  const half = Math.ceil(words.length / 2);
  const wrapped = [words.slice(0, half).join(" "), words.slice(half).join(" ")];
  const names = words.length > 1 ? [[room.name], wrapped] : [[room.name]];
  const figures = withFigures ? [[room.size, room.area], [room.area], []] : [[]];
  return [
    ...figures.flatMap((each) => names.map((name) => ({ name, figures: each, upright: true }))),
    ...names.map((name) => ({ name, figures: [], upright: false })),
  ];
}

function halfSize({ name, figures, upright }: Wording): Point {
  const widths = [
    ...name.map((line) => widthOf(line, 600)),
    ...figures.map((line) => widthOf(line, 400)),
  ];
  const [across, up] = [Math.max(...widths) / 2 + 2, (widths.length * LINE_HEIGHT) / 2 + 1];
  return upright ? [across, up] : [up, across];
}

function widthOf(text: string, weight: number): number {
  if (!ruler) return text.length * FONT_SIZE;
  ruler.font = `${weight} ${FONT_SIZE}px system-ui, sans-serif`;
  return ruler.measureText(text).width;
}

const overlap = (a: Bounds, b: Bounds) => a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3];
