// The plan's walls, doors, windows and fixtures as a camera sees them, and the key to the colours.

import { useMemo } from "preact/hooks";
import { type Point3, raised, sidesOf } from "./geometry.ts";
import type { Opening } from "./home.ts";
import { type Lens, pathOf } from "./lens.ts";
import type { Sight } from "./sight.ts";
import { floor } from "./state.ts";

export function Outlines({ lens, sight }: { lens: Lens; sight: Sight }) {
  const outlines = useMemo(() => outlinesOf(sight), [sight]);
  return (
    <>
      {Object.entries(outlines).map(([kind, lines]) => (
        <path
          key={kind}
          class={`outline ${kind}`}
          d={lines.map((ends) => pathOf(lens, ends)).join("")}
        />
      ))}
    </>
  );
}

export function OutlineKey() {
  const { stairs, fixtures } = floor.value;
  return (
    <ul class="key" aria-label="Key">
      <li class="walls">Walls</li>
      <li class="doors">Doors</li>
      <li class="windows">Windows</li>
      {stairs.length + fixtures.length > 0 && <li class="fittings">Stairs, fixtures</li>}
    </ul>
  );
}

function outlinesOf(sight: Sight): Record<string, Point3[][]> {
  const { doors, windows, stairs, fixtures } = sight.floor;
  const frame = (opening: Opening) => {
    const foot = sight.nearSide(opening);
    return foot ? sight.frame(foot, opening.bottom, opening.top) : [];
  };
  return {
    walls: sight.faces.flatMap((face) => sight.frame(face, 0, sight.ceilingOver(face))),
    fittings: [...stairs, ...fixtures]
      .flatMap(({ rings }) => sidesOf(rings))
      .flatMap((side) => sight.seenOf(side))
      .map((ends) => ends.map((end) => raised(end))),
    doors: doors.flatMap(frame),
    windows: windows.flatMap(frame),
  };
}
