// Joins a loose group to a floor: it is dragged over that floor's plan, and snaps door to door.

import { batch, signal } from "@preact/signals";
import {
  apply,
  boundsOf,
  cornersOf,
  degrees,
  distance,
  flat,
  least,
  middleOf,
  minus,
  type Point,
  type Pose,
  plus,
  raised,
} from "../../viewer/geometry.ts";
import type { Floor } from "../../viewer/home.ts";
import { type Hit, type Lens, pathOnFloor } from "../../viewer/lens.ts";
import { bestCamera } from "../../viewer/sight.ts";
import {
  floor,
  floorNumber,
  framed,
  home,
  lookAt,
  setTool,
  show,
  type Tool,
} from "../../viewer/state.ts";
import { get, type Place } from "../api.ts";
import { Drag } from "../Drag.tsx";
import { change, notice, task } from "../session.ts";
import { doorToDoor } from "./places.ts";

const [FITTING, OTHER] = [1.5, 0.8]; // metres from which each kind of place draws the group in
const ASIDE = 1; // metres between the floor and a group that has no place yet

export function startAttaching(number: number): void {
  task("Looking for places…", async () => {
    const places = await get<Place[]>(`api/places?floor=${number}`);
    const host = home.value.floors.findIndex((each, k) => each.joined && k !== number);
    if (host < 0) notice.value = "There is no storey to join it to. Name a group to make it one.";
    else {
      setTool();
      setTool(new Attach(number, places, host));
    }
  });
}

class Attach implements Tool {
  name = "Join";
  private readonly group: Floor;
  private readonly place = signal<Place>();
  /** While it is at no place. */
  private readonly loosePose = signal<Pose>();

  constructor(
    private readonly number: number,
    private readonly fitting: Place[],
    host: number,
  ) {
    this.group = home.value.floors[number] as Floor;
    if (fitting[0]) this.goTo(fitting[0]);
    else {
      show(host);
      this.frame();
    }
  }

  hint() {
    const place = this.place.value;
    const rank = place ? this.fitting.indexOf(place) : -1;
    const next = this.fitting[(rank + 1) % this.fitting.length];
    let text = place ? "It may not fit here." : "Drag the group to its door.";
    if (rank >= 0) text = `Place ${rank + 1} of ${this.fitting.length}. Or drag it.`;
    if (!this.group.doors.length) text = "The group has no door. Add one to it first.";
    return (
      <>
        <span>{text}</span>
        {next && next !== place && (
          <button type="button" onClick={() => this.goTo(next)}>
            Next place
          </button>
        )}
        <button
          type="button"
          class="primary"
          disabled={!place}
          onClick={() => place && this.join(place)}
        >
          Join here
        </button>
      </>
    );
  }

  /** A tap at a door tries the group there. */
  tap({ point, reach }: Hit): void {
    const place = least(
      [...this.offered, ...this.others],
      ({ to }) => Math.round(distance(to, flat(point)) / 0.3),
      (reach + 0.5) / 0.3,
    );
    if (place) this.goTo(place);
  }

  clear(): void {
    this.place.value = this.loosePose.value = undefined;
  }

  leave(): void {
    framed.value = undefined;
  }

  marks(lens: Lens) {
    if (floorNumber.value === this.number || lens.kind !== "plan") return null;
    const { pose } = this;
    const outline = (at: Pose) =>
      pathOnFloor(
        lens,
        this.group.spaces.map(({ rings }) => (rings[0] ?? []).map((corner) => apply(at, corner))),
      );

    const pixel = (point: Point) => lens.project(raised(point)) as Point;
    const under = (at: Point) => flat(lens.ray(at).from);
    const scale = distance(pixel([0, 0]), pixel([1, 0]));
    const transform = `translate(${pixel([pose[0], pose[1]])}) rotate(${degrees(pose[2])}) scale(${scale})`;
    return (
      <>
        {this.offered.map((place, k) => (
          <path key={k} class="place" d={outline(place.pose)} />
        ))}
        <g
          class="ghost"
          transform={transform}
          dangerouslySetInnerHTML={{ __html: this.group.drawing }}
        />
        <Drag
          name="group"
          onMove={(from, to) => this.drag(pose, minus(under(to), under(from)))}
          onEnd={() => this.look()}
        >
          <path class="selected area" d={outline(pose)} />
        </Drag>
        {this.offered.map(({ to }, k) => (
          <circle key={k} class="door-offered" cx={pixel(to)[0]} cy={pixel(to)[1]} r={7} />
        ))}
      </>
    );
  }

  private get offered(): Place[] {
    return this.fitting.filter(({ host }) => host === floorNumber.value);
  }

  private get others(): Place[] {
    return floorNumber.value === this.number
      ? []
      : doorToDoor(this.group, floor.value, floorNumber.value);
  }

  private get pose(): Pose {
    const [own, host] = [this.group.bounds, floor.value.bounds];
    const aside: Pose = [host[2] + ASIDE - own[0], middleOf(host)[1] - middleOf(own)[1], 0];
    return this.place.value?.pose ?? this.loosePose.value ?? aside;
  }

  private drag([x, y, heading]: Pose, move: Point): void {
    const pose: Pose = [...plus([x, y], move), heading];
    const middle = middleOf(this.group.bounds);
    const gap = (place: Place) => distance(apply(place.pose, middle), apply(pose, middle));
    batch(() => {
      this.loosePose.value = pose;
      this.place.value = least(this.offered, gap, FITTING) ?? least(this.others, gap, OTHER);
    });
  }

  private goTo(place: Place): void {
    batch(() => {
      show(place.host);
      this.place.value = place;
      this.look();
      this.frame();
    });
  }

  /** At the host's door. */
  private look(): void {
    const at = this.place.value?.to;
    const best = at && bestCamera(floor.value, { at, slack: 0.4 });
    if (at && best) lookAt(best, raised(at, 1));
  }

  private frame(): void {
    const corners = cornersOf(this.group.bounds).map((corner) => apply(this.pose, corner));
    framed.value = boundsOf([...cornersOf(floor.value.bounds), ...corners]);
  }

  private join({ at, host, to }: Place): void {
    change({ action: "attach", floor: this.number, at, host, to }, setTool);
  }
}
