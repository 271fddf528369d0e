// Adds a door or a window: of the usual width at a tap on the plan, or between its jambs in a picture.

import {
  along,
  between,
  clamp,
  distance,
  flat,
  onSegment,
  type Point3,
  plus,
  raised,
  type Segment,
  shareAlong,
} from "../../viewer/geometry.ts";
import { faceAt } from "../../viewer/home.ts";
import { type Hit, type Lens, pathOf } from "../../viewer/lens.ts";
import { floor, hover, setTool } from "../../viewer/state.ts";
import { TwoPoints } from "../../viewer/TwoPoints.tsx";
import type { OpeningKind } from "../api.ts";
import { select, selected, turnTo } from "../selection.ts";
import { changeFloor, notice } from "../session.ts";

const USUAL_WIDTH = { door: 0.8, window: 1.2 }; // metres
const NEAR_WALL = 0.3; // metres, besides the pointer's reach

export class AddOpening extends TwoPoints {
  readonly name: string;

  constructor(private readonly kind: OpeningKind) {
    super();
    this.name = kind === "door" ? "Door" : "Window";
  }

  hint() {
    if (this.hits.value.length) return "Now its other side.";
    return "Pick its wall on the plan, or its two sides in the photograph.";
  }

  override async tap(hit: Hit): Promise<void> {
    if (this.ends) return;
    const usual = this.usualAt(hit);
    notice.value = usual ? undefined : `A ${this.kind} needs a wall: pick a point on one.`;
    if (!usual) return;
    const isWhole = hit.on === "plan" && !this.hits.value.length;
    if (!isWhole) super.tap(hit);
    const ends = this.ends as [Point3, Point3] | undefined;
    const line: Segment | undefined = isWhole ? usual : ends && [flat(ends[0]), flat(ends[1])];
    if (!line) return;
    await changeFloor({ action: "add", thing: this.kind, start: line[0], end: line[1] }, () => {
      setTool();
      select(this.kind, between(line));
      if (isWhole && selected.value) turnTo(selected.value);
    });
    this.clear();
  }

  override marks(lens: Lens) {
    const usual =
      !this.hits.value.length && hover.value?.on === "plan" && this.usualAt(hover.value);
    if (!usual) return super.marks(lens);
    return (
      <path
        class="selected"
        d={pathOf(
          lens,
          usual.map((end) => raised(end)),
        )}
      />
    );
  }

  /** Both on the first one's face, and level. */
  protected override placed(first: Hit, second: Hit): [Point3, Point3] {
    const face = faceAt(floor.value, flat(first.point));
    const onFace = ({ point }: Hit) =>
      raised(face ? onSegment(face, flat(point)) : flat(point), first.point[2]);
    return [onFace(first), onFace(second)];
  }

  private usualAt({ point, reach }: Hit): Segment | undefined {
    const face = faceAt(floor.value, flat(point), reach + NEAR_WALL);
    if (!face) return undefined;
    const length = distance(...face);
    const half = Math.min(USUAL_WIDTH[this.kind], length) / 2;
    const middle = clamp(shareAlong(face, flat(point)) * length, half, length - half);
    return [plus(face[0], along(face), middle - half), plus(face[0], along(face), middle + half)];
  }
}
