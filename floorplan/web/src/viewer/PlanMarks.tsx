// What the plan shows at one size whatever the zoom: labels, cameras and overall lengths.

import { useMemo } from "preact/hooks";
import { between, degrees, type Point, raised } from "./geometry.ts";
import { FONT_SIZE, type Label, LINE_HEIGHT, placeLabels } from "./labels.ts";
import type { Lens } from "./lens.ts";
import { camera, floor, gaze } from "./state.ts";
import { lengthText } from "./units.ts";

const STEPS = 6; // in each doubling of the scale, at which the labels are placed anew
const DIMENSION_GAP = 12; // pixels from the walls

export function PlanMarks({ lens, scale }: { lens: Lens; scale: number }) {
  const shown = floor.value;
  const step = 2 ** (Math.floor(Math.log2(scale) * STEPS) / STEPS);
  const { labels, cameras } = useMemo(() => placeLabels(shown, step), [shown, step]);
  const pixel = (point: Point) => lens.project(raised(point)) as Point;
  return (
    <>
      <Dimensions pixel={pixel} />
      <Cone pixel={pixel} />
      {shown.cameras.map((each, k) => {
        const [x, y] = pixel(each.position);
        const isCurrent = each === camera.value;
        if (!isCurrent && !cameras.includes(each)) return null;
        return (
          <circle
            key={k}
            class={isCurrent ? "camera current" : "camera"}
            cx={x}
            cy={y}
            r={isCurrent ? 6 : 4.5}
          />
        );
      })}
      {labels.map((label, k) => (
        <RoomLabel key={k} label={label} at={pixel(label.at)} />
      ))}
    </>
  );
}

type ToPixels = { pixel: (point: Point) => Point };

function Cone({ pixel }: ToPixels) {
  if (!camera.value) return null;
  const turn = degrees(camera.value.heading + gaze.value.yaw);
  const transform = `translate(${pixel(camera.value.position)}) rotate(${turn})`;
  return <path class="cone" d="M0,0L-26,-35A44,44 0 0 1 26,-35Z" transform={transform} />;
}

function RoomLabel({ label: { name, figures, upright, room }, at }: { label: Label; at: Point }) {
  const lines = [...name, ...figures];
  return (
    <text
      class={room.counted ? "label" : "label uncounted"}
      font-size={FONT_SIZE}
      transform={`translate(${at}) rotate(${upright ? 0 : -90})`}
    >
      {lines.map((line, k) => (
        <tspan
          key={k}
          class={k < name.length ? "name" : undefined}
          x={0}
          y={(k - (lines.length - 1) / 2) * LINE_HEIGHT}
        >
          {line}
        </tspan>
      ))}
    </text>
  );
}

function Dimensions({ pixel }: ToPixels) {
  const [left, bottom, right, top] = floor.value.bounds;
  const [[x0, y0], [x1, y1]] = [pixel([left, bottom]), pixel([right, top])];
  const [x, y] = [x0 - DIMENSION_GAP, y0 + DIMENSION_GAP];
  const [across, up] = between([
    [x0, y0],
    [x1, y1],
  ]);
  return (
    <g class="dimensions" font-size={FONT_SIZE}>
      <path d={`M${x0},${y - 4}v8m0,-4H${x1}m0,-4v8M${x - 4},${y0}h8m-4,0V${y1}m-4,0h8`} />
      <text x={across} y={y}>
        {lengthText(right - left)}
      </text>
      <text transform={`translate(${x},${up}) rotate(-90)`}>{lengthText(top - bottom)}</text>
    </g>
  );
}
