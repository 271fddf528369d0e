// What a camera sees of its floor. A door stops the eye, since the plan cannot tell if it was shut.

import {
  along,
  between,
  boundsOf,
  contains,
  distance,
  dot,
  gapTo,
  gapToEdge,
  least,
  leftOf,
  middleOf,
  offsetFrom,
  onLine,
  type Point,
  type Point3,
  plus,
  type Rings,
  raised,
  type Segment,
  shareAlong,
  stepsToLine,
} from "./geometry.ts";
import { type Camera, ceilingAt, type Floor, facesOf, type Opening } from "./home.ts";

const STEP = 0.04; // metres between the points of an edge that are tried
const SLACK = 0.02; // metres by which a point on a face may lie behind it
const BEST_RANGE = 2.5; // metres from which a door fills a view and is still whole
const GRID = 11; // points along each side of a room that are tried for its middle

export class Sight {
  readonly eye: Point;
  /** The faces that are turned to the camera. */
  readonly faces: Segment[];

  constructor(
    readonly floor: Floor,
    readonly camera: Camera,
  ) {
    this.eye = camera.position;
    this.faces = facesOf(floor).filter((face) => offsetFrom(face, this.eye) > 0);
  }

  /** The first face along a ray, and how many times `way` leads there. */
  cast(way: Point): { face?: Segment; steps: number } {
    const stepsTo = (face: Segment) => {
      const steps = stepsToLine(face, this.eye, way);
      const share = shareAlong(face, plus(this.eye, way, steps));
      return steps > 0 && share >= 0 && share <= 1 ? steps : Infinity;
    };
    const face = least(this.faces, stepsTo);
    return { face, steps: face ? stepsTo(face) : Infinity };
  }

  sees(point: Point, slack = SLACK): boolean {
    return this.cast(along([this.eye, point])).steps + slack >= distance(this.eye, point);
  }

  /** The stretches of a segment that nothing hides. */
  seenOf(segment: Segment): Segment[] {
    const count = Math.ceil(distance(...segment) / STEP);
    const stretches: [Point, Point][] = [];
    let open: [Point, Point] | undefined;
    for (let k = 0; k < count; k++) {
      const end = between(segment, (k + 1) / count);
      if (!this.sees(between(segment, (k + 0.5) / count))) open = undefined;
      else if (open) open[1] = end;
      else {
        open = [between(segment, k / count), end];
        stretches.push(open);
      }
    }
    return stretches;
  }

  /** An opening's ends, on the face of its wall that is turned to the camera. */
  nearSide({ ends, thickness }: Opening): Segment | undefined {
    const middle = between(ends);
    const parallel = this.faces.filter((face) => Math.abs(dot(along(face), along(ends))) > 0.9);
    const face = least(parallel, (each) => gapTo(each, middle), thickness / 2 + 0.08);
    return face && [onLine(face, ends[0]), onLine(face, ends[1])];
  }

  /** What is seen of the edges of an upright rectangle. */
  frame(foot: Segment, bottom: number, top: number): [Point3, Point3][] {
    const rails = this.seenOf(foot).flatMap(([a, b]) =>
      [bottom, top].map((z): [Point3, Point3] => [raised(a, z), raised(b, z)]),
    );
    const posts = foot
      .filter((end) => this.sees(end))
      .map((end): [Point3, Point3] => [raised(end, bottom), raised(end, top)]);
    return [...rails, ...posts];
  }

  ceilingOver(face: Segment): number {
    return ceilingAt(this.floor, plus(between(face), leftOf(along(face)), SLACK));
  }
}

export interface Target {
  at: Point;
  /** The line that it lies in, which is best seen square on. */
  line?: Segment;
  /** How far behind a face it may lie. */
  slack?: number;
}

/** The camera that shows a thing best. One that is `preferred` wins a near tie. */
export function bestCamera(floor: Floor, target: Target, preferred?: Camera): Camera | undefined {
  return least(floor.cameras, (camera) => {
    const range = Math.max(0.1, distance(camera.position, target.at));
    const slant = target.line ? 1 - Math.abs(offsetFrom(target.line, camera.position)) / range : 0;
    const isHidden = !new Sight(floor, camera).sees(target.at, target.slack);
    const cost = isHidden ? 10 + range : Math.abs(Math.log(range / BEST_RANGE)) + 1.5 * slant;
    return cost + (camera.onStairs ? 3 : 0) - (camera === preferred ? 0.4 : 0);
  });
}

const roomiest = new WeakMap<Rings, Point[]>();

/** Points of a room, first those far from its walls and near its middle. */
export function roomiestPoints(rings: Rings): Point[] {
  const known = roomiest.get(rings);
  if (known) return known;
  const bounds = boundsOf(rings.flat());
  const [left, bottom, right, top] = bounds;
  const shares = Array.from({ length: GRID }, (_, k) => (k + 0.5) / GRID);
  const points = shares
    .flatMap((u) =>
      shares.map((v): Point => [left + u * (right - left), bottom + v * (top - bottom)]),
    )
    .filter((point) => contains(rings, point))
    .map((point) => ({
      point,
      merit: gapToEdge(rings, point) - 0.3 * distance(point, middleOf(bounds)),
    }))
    .sort((a, b) => b.merit - a.merit)
    .map(({ point }) => point);
  roomiest.set(rings, points);
  return points;
}

export const heartOf = (rings: Rings) =>
  roomiestPoints(rings)[0] ?? middleOf(boundsOf(rings.flat()));
