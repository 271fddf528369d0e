// The plan, which pans and zooms like a map, and follows the camera.

import { useSignal } from "@preact/signals";
import { select } from "d3-selection";
import { type D3ZoomEvent, type ZoomTransform, zoom, zoomIdentity } from "d3-zoom";
import { Maximize, Minus, Navigation2, Plus } from "lucide-preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import {
  type Bounds,
  clamp,
  degrees,
  distance,
  flat,
  least,
  middleOf,
  type Point,
  type Point3,
  raised,
} from "./geometry.ts";
import type { Camera } from "./home.ts";
import { IconButton } from "./IconButton.tsx";
import type { Lens } from "./lens.ts";
import { type Extras, Pane, useSurface } from "./Pane.tsx";
import { PlanMarks } from "./PlanMarks.tsx";
import { enter, floor, floorNumber, framed, revealed } from "./state.ts";

const MARGIN = 28; // pixels around a floor that is fitted, for its overall lengths
const MOST_SCALE = 600; // pixels a metre
const [KEY_STEP, ZOOM_STEP] = [30, 1.5]; // pixels, and a factor
const KEYS = "Arrows pan, with Shift finely. + and − zoom. Enter picks the point under the cross.";

export function PlanMap({ extras }: { extras: Extras }) {
  const { surface, size } = useSurface();
  const transform = useSignal<ZoomTransform>();
  const isMoved = useRef(false);
  const behaviour = useMemo(() => zoom<HTMLDivElement, unknown>(), []);
  const map = () => select(surface.current as HTMLDivElement);
  const [width, height] = size.value;

  function fit() {
    const fitting = fitted(framed.value ?? floor.value.bounds, size.value);
    behaviour
      .scaleExtent([fitting.k / 2, Math.max(fitting.k, MOST_SCALE)])
      .transform(map(), fitting);
    isMoved.current = false;
  }

  function pan([x, y]: Point) {
    const scale = transform.value?.k ?? 1;
    behaviour.translateBy(map(), x / scale, y / scale);
    isMoved.current = true;
  }

  function zoomBy(steps: number) {
    behaviour.scaleBy(map(), ZOOM_STEP ** steps);
    isMoved.current = true;
  }

  useLayoutEffect(() => {
    behaviour.on("zoom", (event: D3ZoomEvent<HTMLDivElement, unknown>) => {
      transform.value = event.transform;
      if (event.sourceEvent) isMoved.current = true;
    });
    map().call(behaviour.touchable(true)).on("dblclick.zoom", null);
  }, []);
  useLayoutEffect(() => {
    if (width) fit();
  }, [floorNumber.value, framed.value]);
  useLayoutEffect(() => {
    if (width && !isMoved.current) fit();
  }, [width, height]);
  useLayoutEffect(() => {
    const pixel = revealed.value && transform.value?.apply([revealed.value[0], -revealed.value[1]]);
    if (!pixel || !isMoved.current) return;
    const [x, y] = pixel;
    const isInView =
      x === clamp(x, 0.15 * width, 0.85 * width) && y === clamp(y, 0.15 * height, 0.85 * height);
    if (!isInView) pan([width / 2 - x, height / 2 - y]);
  }, [revealed.value]);

  const view = transform.value;
  const lens = view && planLens(view);

  function onTap(pixel: Point, reach: number) {
    const hit = lens?.pick(pixel, reach);
    if (!hit) return false;
    const gap = ({ position }: Camera) => distance(position, flat(hit.point));
    const tapped = least(floor.value.cameras, gap, hit.reach);
    if (!tapped || extras.outranksCamera?.(hit, gap(tapped))) return false;
    enter(floor.value, tapped);
    return true;
  }

  const marks = view && lens && (
    <>
      <g
        class="drawing"
        transform={view.toString()}
        dangerouslySetInnerHTML={{ __html: floor.value.drawing }}
      />
      <PlanMarks lens={lens} scale={view.k} />
    </>
  );
  const { north, joined } = floor.value;
  return (
    <Pane
      name="Plan"
      keys={KEYS}
      {...{ surface, lens, extras, marks, onTap }}
      size={size.value}
      onArrow={([x, y]) => pan([-x * KEY_STEP, y * KEY_STEP])}
      onZoom={zoomBy}
    >
      {!joined && <p class="caption">Position unknown</p>}
      {north !== null && (
        <div class="north" role="img" aria-label="North" style={{ rotate: `${degrees(north)}deg` }}>
          N<Navigation2 size={18} fill="currentColor" />
        </div>
      )}
      <div class="zooms">
        <IconButton icon={Plus} label="Zoom in" onClick={() => zoomBy(1)} />
        <IconButton icon={Minus} label="Zoom out" onClick={() => zoomBy(-1)} />
        <IconButton icon={Maximize} label="Whole floor" onClick={fit} />
      </div>
    </Pane>
  );
}

function fitted(bounds: Bounds, [width, height]: Point): ZoomTransform {
  const [left, bottom, right, top] = bounds;
  const room = (pixels: number) => Math.max(pixels / 2, pixels - 2 * MARGIN);
  const scale = Math.min(room(width) / (right - left), room(height) / (top - bottom));
  const [x, y] = middleOf(bounds);
  return zoomIdentity
    .translate(width / 2, height / 2)
    .scale(scale)
    .translate(-x, y);
}

function planLens(view: ZoomTransform): Lens {
  const project = ([x, y]: Point3): Point => view.apply([x, -y]);
  const under = ([x, y]: Point): Point => [view.invertX(x), -view.invertY(y)];
  return {
    kind: "plan",
    project,
    trace: (points) => points.map(project),
    ray: (pixel) => ({ from: raised(under(pixel), 1), way: [0, 0, -1] }),
    pick: (pixel, reach) => ({ point: raised(under(pixel)), on: "plan", reach: reach / view.k }),
  };
}
