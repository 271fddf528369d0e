// A tool that takes two points: the ruler, and those of the editor that draw something.

import { signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { along, between, distance3, leftOf, type Point3, plus } from "./geometry.ts";
import { type Hit, type Lens, pathOf } from "./lens.ts";
import { snapped, snappedPair } from "./snap.ts";
import { floor, hover, type Tool } from "./state.ts";
import { lengthText } from "./units.ts";

export abstract class TwoPoints implements Tool {
  abstract name: string;
  protected readonly hits = signal<Hit[]>([]);

  abstract hint(): ComponentChildren;

  tap(hit: Hit): void {
    this.hits.value = this.hits.value.length === 1 ? [...this.hits.value, hit] : [hit];
  }

  clear(): void {
    this.hits.value = [];
  }

  /** Once both are given. */
  get ends(): [Point3, Point3] | undefined {
    const [first, second] = this.hits.value;
    return first && second && this.placed(first, second);
  }

  marks(lens: Lens): ComponentChildren {
    const [first, second] = [...this.hits.value, hover.value];
    if (!first) return null;
    if (!second) return <Dot lens={lens} at={snapped(floor.value, first)} />;
    const ends = this.placed(first, second);
    return (
      <>
        {this.shape(lens, ends)}
        <Dot lens={lens} at={ends[0]} />
        <Dot lens={lens} at={ends[1]} />
      </>
    );
  }

  protected placed(first: Hit, second: Hit): [Point3, Point3] {
    return snappedPair(floor.value, first, second);
  }

  protected shape(lens: Lens, ends: [Point3, Point3]): ComponentChildren {
    return <Length lens={lens} ends={ends} />;
  }
}

export function Dot({ lens, at }: { lens: Lens; at: Point3 }) {
  const pixel = lens.project(at);
  return pixel ? <circle class="dot" cx={pixel[0]} cy={pixel[1]} r={5} /> : null;
}

export function Length({ lens, ends }: { lens: Lens; ends: [Point3, Point3] }) {
  const [a, b] = lens.trace(ends);
  if (!a || !b) return null;
  const [across, down] = leftOf(along([a, b]));
  const [x, y] = plus(between([a, b]), [38 * across, 16 * down], down > 0 ? -1 : 1);
  return (
    <>
      <path class="ruler" d={pathOf(lens, ends)} />
      <text class="length" x={x} y={y}>
        {lengthText(distance3(...ends))}
      </text>
    </>
  );
}
