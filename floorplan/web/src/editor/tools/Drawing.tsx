// The tools that draw a line on the floor: a wall, a split, stairs, a fixture and a taped length.

import { signal } from "@preact/signals";
import {
  along,
  between,
  distance,
  dot,
  flat,
  gapTo,
  least,
  leftOf,
  minus,
  onLine,
  type Point,
  type Point3,
  plus,
  raised,
  type Segment,
  stepsToLine,
} from "../../viewer/geometry.ts";
import { faceAt, facesOf } from "../../viewer/home.ts";
import { type Hit, type Lens, pathOnFloor } from "../../viewer/lens.ts";
import { floor, setTool } from "../../viewer/state.ts";
import { TwoPoints } from "../../viewer/TwoPoints.tsx";
import { lengthText } from "../../viewer/units.ts";
import { FIXTURE_KINDS, type FixtureKind, type FloorRequest } from "../api.ts";
import { Choice, LengthForm } from "../fields.tsx";
import { type Selected, select } from "../selection.ts";
import { changeFloor } from "../session.ts";

const SQUARE = 0.12; // radians within which a line is turned to run with the walls

abstract class OnFloor extends TwoPoints {
  protected override placed(first: Hit, second: Hit): [Point3, Point3] {
    const [start, end] = super.placed(first, second);
    return [raised(flat(start)), raised(flat(end))];
  }

  protected get line(): Segment | undefined {
    const { ends } = this;
    return ends && [flat(ends[0]), flat(ends[1])];
  }
}

/** Its second point ends it. */
abstract class Drawing extends OnFloor {
  /** What is selected afterwards. */
  protected makes?: Selected["kind"];

  protected abstract request(start: Point, end: Point): FloorRequest;

  override async tap(hit: Hit): Promise<void> {
    if (this.line) return;
    super.tap(hit);
    const line = this.line as Segment | undefined;
    if (!line) return;
    await changeFloor(this.request(...line), () => {
      setTool();
      if (this.makes) select(this.makes, between(line));
    });
    this.clear();
  }
}

abstract class SquareDrawing extends Drawing {
  protected override placed(first: Hit, second: Hit): [Point3, Point3] {
    const [start, end] = super.placed(first, second);
    return [start, raised(squared(flat(start), flat(end), second.reach))];
  }
}

export class AddWall extends SquareDrawing {
  name = "Wall";
  protected override makes = "wall" as const;
  hint = () => (this.hits.value.length ? "Now its other end." : "Pick one end of the wall.");
  protected request = (start: Point, end: Point) =>
    ({ action: "add", thing: "wall", start, end }) as const;
}

export class SplitRoom extends SquareDrawing {
  name = "Split";
  hint = () =>
    this.hits.value.length ? "Now the far side." : "Pick where the dividing line starts.";
  protected request = (start: Point, end: Point) => ({ action: "splitroom", start, end }) as const;
}

export class AddStairs extends SquareDrawing {
  name = "Stairs";
  protected override makes = "stairs" as const;
  private readonly direction = signal<"up" | "down">("up");
  hint = () => (
    <>
      <Choice label="Direction" options={["up", "down"]} choice={this.direction} />
      {this.hits.value.length ? "Now the far end." : "Pick the middle of the first step."}
    </>
  );
  protected request = (start: Point, end: Point) =>
    ({ action: "addstairs", direction: this.direction.value, start, end }) as const;
}

export class AddFixture extends Drawing {
  name = "Fixture";
  protected override makes = "fixture" as const;
  private readonly kind = signal<FixtureKind>("toilet");
  hint = () => (
    <>
      <Choice label="Kind of fixture" options={FIXTURE_KINDS} choice={this.kind} />
      {this.hits.value.length ? "Now the opposite corner." : "Pick one corner, on the floor."}
    </>
  );
  protected request = (start: Point, end: Point) =>
    ({ action: "add", thing: this.kind.value, start, end }) as const;

  protected override shape(lens: Lens, ends: [Point3, Point3]) {
    const [start, end] = [flat(ends[0]), flat(ends[1])];
    const corner = onLine([start, plus(start, wallWayAt(start))], end);
    const ring = [start, corner, end, plus(start, minus(end, corner))];
    return <path class="selected area" d={pathOnFloor(lens, [ring])} />;
  }
}

export class Tape extends OnFloor {
  name = "Scale";

  hint() {
    const { line } = this;
    if (!line)
      return this.hits.value.length
        ? "Now its other end."
        : "Pick one end of a length that you taped.";
    const [start, end] = line;
    return (
      <LengthForm
        label="Taped length"
        placeholder={lengthText(distance(start, end))}
        action="Set the scale"
        onSubmit={(length) => changeFloor({ action: "tape", start, end, length }, setTool)}
      />
    );
  }
}

function wallWayAt(point: Point): Point {
  const face = faceAt(floor.value, point);
  return face ? along(face) : [1, 0];
}

/** The end of a line that runs with or across the nearest wall, and reaches the face near it. */
function squared(start: Point, end: Point, reach: number): Point {
  const [way, drawn] = [wallWayAt(start), along([start, end])];
  const axis = least([way, leftOf(way)], (each) => Math.abs(dot(leftOf(each), drawn)), SQUARE);
  if (!axis) return end;
  const foot = onLine([start, plus(start, axis)], end);
  const across = facesOf(floor.value).filter((face) => Math.abs(dot(along(face), axis)) < 0.9);
  const met = least(across, (face) => gapTo(face, foot), reach);
  return met ? plus(start, axis, stepsToLine(met, start, axis)) : foot;
}
