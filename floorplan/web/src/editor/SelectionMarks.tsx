// The selected thing, with the handles that move it, on the plan and in the panorama alike.

import { signal } from "@preact/signals";
import {
  along,
  between,
  distance,
  dot,
  gapTo,
  least,
  leftOf,
  minus,
  offsetFrom,
  type Point,
  type Point3,
  plus,
  raised,
  type Segment,
} from "../viewer/geometry.ts";
import { ceilingAt, facesOf } from "../viewer/home.ts";
import { type Lens, pathOf, pathOnFloor, rayOnFloor, rayOnWall } from "../viewer/lens.ts";
import { Sight } from "../viewer/sight.ts";
import { camera, floor } from "../viewer/state.ts";
import { lengthText } from "../viewer/units.ts";
import type { OpeningKind } from "./api.ts";
import { Drag } from "./Drag.tsx";
import { LEAST_WIDTH, moveOpening, moveWall } from "./edits.ts";
import { type SelectedOf, selected } from "./selection.ts";

const [SNAP, MOST_SNAP] = [7, 0.12]; // pixels, and metres
const GRIP = 18; // pixels around a handle that take a press
const FARTHEST = 10; // metres; a drag up to a panorama's horizon would have no end

/** Where the selected opening or face is being dragged to, until the server has answered. */
const draft = signal<Segment>();

export function SelectionMarks({ lens }: { lens: Lens }) {
  const thing = selected.value;
  if (!thing) return null;
  if ("rings" in thing) return <path class="selected area" d={pathOnFloor(lens, thing.rings)} />;
  if (thing.kind === "wall") return <WallMarks lens={lens} wall={thing} />;
  return <OpeningMarks lens={lens} thing={thing} />;
}

function OpeningMarks({ lens, thing }: { lens: Lens; thing: SelectedOf<OpeningKind> }) {
  const { ends, thickness, bottom, top } = thing.opening;
  const way = along(ends);
  const from = lens.kind === "panorama" ? camera.value : undefined;
  const face = (from && new Sight(floor.value, from).nearSide(thing.opening)) ?? ends;
  const toFace = minus(face[0], ends[0]);
  const [start, end] = (draft.value ?? ends).map((each) => plus(each, toFace)) as [Point, Point];
  const corners = facesOf(floor.value)
    .map(([corner]) => corner)
    .filter((corner) => Math.abs(offsetFrom(ends, corner)) < thickness);

  /** Each end moves by its share of the drag. */
  const slide = (shares: Point) => (from: Point, to: Point) => {
    const [a, b] = [from, to].map((pixel) => rayOnWall(lens.ray(pixel), face));
    if (!a || !b || distance(a, b) > FARTHEST) return;
    const stops = ends
      .filter((_, k) => shares[k])
      .flatMap((each) => corners.map((corner) => dot(minus(corner, each), way)));
    const step = snappedStep(dot(minus(b, a), way), stops, lens, to);
    const moved: Segment = [
      plus(ends[0], way, step * shares[0]),
      plus(ends[1], way, step * shares[1]),
    ];
    if (dot(minus(moved[1], moved[0]), way) >= LEAST_WIDTH) draft.value = moved;
  };
  const onEnd = saving((moved) => moveOpening(thing, moved));
  const z = (bottom + top) / 2;
  const outline = pathOf(lens, upright([start, end], bottom, top), true);
  return (
    <>
      <path class="selected" d={outline} />
      <Handle
        name="middle"
        {...{ lens, onEnd }}
        at={raised(between([start, end]), z)}
        onMove={slide([1, 1])}
      />
      <Handle
        name="start"
        {...{ lens, onEnd }}
        at={raised(start, z)}
        from={raised(end, z)}
        onMove={slide([1, 0])}
      />
      <Handle
        name="end"
        {...{ lens, onEnd }}
        at={raised(end, z)}
        from={raised(start, z)}
        onMove={slide([0, 1])}
      />
      {draft.value && (
        <Figure lens={lens} at={raised(between([start, end]), z)} metres={distance(start, end)} />
      )}
    </>
  );
}

function WallMarks({ lens, wall }: { lens: Lens; wall: SelectedOf<"wall"> }) {
  const { face } = wall;
  const inwards = leftOf(along(face));
  const shown = draft.value ?? face;
  const stepOf = (moved: Segment) => offsetFrom(face, moved[0]);

  function onMove(from: Point, to: Point) {
    const [a, b] = [from, to].map((pixel) => rayOnFloor(lens.ray(pixel)));
    if (!a || !b || distance(a, b) > FARTHEST) return;
    const inLine = facesOf(floor.value).filter(
      (each) => dot(along(each), along(face)) > 0.999 && gapTo(each, wall.at) > 0.001,
    );
    const step = snappedStep(dot(minus(b, a), inwards), inLine.map(stepOf), lens, to);
    draft.value = [plus(face[0], inwards, step), plus(face[1], inwards, step)];
  }

  const onEnd = saving(
    async (moved) =>
      Math.abs(stepOf(moved)) > 0.001 && moveWall(wall, plus(wall.at, inwards, stepOf(moved))),
  );
  const ceiling = ceilingAt(floor.value, plus(wall.at, inwards, 0.02));
  const at = raised(between(shown));
  return (
    <>
      <path class="selected" d={pathOf(lens, upright(shown, 0, ceiling), true)} />
      <Handle name="middle" {...{ lens, at, onMove, onEnd }} />
      {draft.value && <Figure lens={lens} at={at} metres={Math.abs(stepOf(shown))} />}
    </>
  );
}

interface HandleProps {
  name: string;
  lens: Lens;
  at: Point3;
  /** The other end, which it keeps clear of however small the thing is drawn. */
  from?: Point3;
  onMove(from: Point, to: Point): void;
  onEnd(isDone: boolean): void;
}

function Handle({ lens, at, from, ...drag }: HandleProps) {
  const [own, other] = [lens.project(at), from && lens.project(from)];
  if (!own || lens.kind === "model") return null;
  const short = other ? Math.max(0, 1.6 * GRIP - distance(other, own) / 2) : 0;
  const [cx, cy] = other ? plus(own, along([other, own]), short) : own;
  return (
    <Drag {...drag}>
      <circle class="grip" {...{ cx, cy }} r={GRIP} />
      <circle class="handle" {...{ cx, cy }} r={from ? 6 : 8} />
    </Drag>
  );
}

function Figure({ lens, at, metres }: { lens: Lens; at: Point3; metres: number }) {
  const pixel = lens.project(at);
  return pixel ? (
    <text class="length" x={pixel[0]} y={pixel[1] - 36}>
      {lengthText(metres)}
    </text>
  ) : null;
}

function saving(save: (moved: Segment) => Promise<unknown>) {
  return async (isDone: boolean) => {
    const moved = draft.value;
    if (moved && isDone) await save(moved);
    if (draft.value === moved) draft.value = undefined;
  };
}

/** To the nearest stop, or else to the centimetre. */
function snappedStep(step: number, stops: number[], lens: Lens, pixel: Point): number {
  const reach = Math.min(lens.pick(pixel, SNAP)?.reach ?? 0, MOST_SNAP);
  return least(stops, (stop) => Math.abs(stop - step), reach) ?? Math.round(step * 100) / 100;
}

const upright = ([a, b]: Segment, bottom: number, top: number) => [
  raised(a, bottom),
  raised(b, bottom),
  raised(b, top),
  raised(a, top),
];
