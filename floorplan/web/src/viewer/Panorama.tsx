// A panorama in Photo Sphere Viewer, with the plan drawn over it and the ways to walk on.

import { Viewer } from "@photo-sphere-viewer/core";
import "@photo-sphere-viewer/core/index.css";
import { useSignal } from "@preact/signals";
import { useEffect, useMemo, useRef } from "preact/hooks";
import {
  bearingOf,
  clamp,
  degrees,
  flat,
  least,
  type Point,
  radians,
  raised,
  wrap,
} from "./geometry.ts";
import { type Camera, ceilingAt } from "./home.ts";
import type { Lens } from "./lens.ts";
import { Outlines } from "./Outlines.tsx";
import { type Extras, Pane, useSurface } from "./Pane.tsx";
import { perspective, plus3 } from "./perspective.ts";
import { Sight } from "./sight.ts";
import { AT_EASE, aim, floor, gaze, home, tool, walkTo } from "./state.ts";
import { WaySigns } from "./WaySigns.tsx";
import { type Way, waysFrom } from "./ways.ts";

const [LEAST_FOV, MOST_FOV] = [20, 100]; // degrees, from the top to the bottom
const MOST_ACROSS = radians(130); // in a wide pane, which would else be stretched at its sides
const [KEY_TURN, KEY_ZOOM] = [radians(10), 15];
const AHEAD = radians(50); // within which Enter takes a way
const KEYS =
  "Arrows turn, with Shift finely. + and − zoom. Enter walks ahead, or picks a point for a tool.";

interface Props {
  camera: Camera;
  /** Of its JPEG. */
  url: string;
  outlined: boolean;
  extras: Extras;
}

export function Panorama({ camera, url, outlined, extras }: Props) {
  const { surface, size } = useSurface();
  const viewer = useRef<Viewer | undefined>(undefined);
  const [loaded, fault] = [useSignal<string>(), useSignal<string>()];
  const loading = useRef(Promise.resolve());
  const wanted = useRef(url);
  wanted.current = url;

  useEffect(() => {
    try {
      const made = new Viewer({
        container: surface.current as HTMLDivElement,
        navbar: false,
        keyboard: false,
        minFov: LEAST_FOV,
        defaultZoomLvl: AT_EASE.zoom,
        rendererParameters: { antialias: false },
      });
      made.addEventListener("render", () => {
        if (loaded.value === wanted.current)
          gaze.value = { ...made.getPosition(), zoom: made.getZoomLevel() };
      });
      viewer.current = made;
      return () => void loading.current.then(() => made.destroy());
    } catch {
      fault.value = "The panoramas need WebGL, which this browser has turned off.";
    }
  }, []);

  useEffect(() => {
    const shown = viewer.current;
    if (!shown) return;
    let isWanted = true;
    const { zoom, ...position } = aim.value;
    const arrive = () => {
      shown.rotate(position);
      shown.zoom(zoom);
      loaded.value = url;
    };
    fault.value = undefined;
    if (loaded.value === url) return arrive();
    loaded.value = undefined;
    // One at a time: a load that cuts another short may itself be dropped.
    loading.current = loading.current
      .then(async () => {
        if (isWanted) await shown.setPanorama(url, { transition: false, showLoader: false });
        if (isWanted) arrive();
      })
      .catch(() => {
        if (isWanted) fault.value = "This panorama could not be loaded.";
      });
    return () => {
      isWanted = false;
    };
  }, [url, aim.value]);

  const widest = widestFov(size.value);
  useEffect(() => {
    viewer.current?.setOption("maxFov", widest);
    viewer.current?.zoom(gaze.value.zoom);
  }, [widest]);

  const sight = useMemo(() => new Sight(floor.value, camera), [floor.value, camera]);
  const ways = useMemo(() => waysFrom(home.value, sight), [sight]);
  const isReady = loaded.value === url && size.value[0] > 0;
  const lens = isReady ? panoramaLens(sight, size.value) : undefined;

  function turn([right, up]: Point) {
    const now = viewer.current?.getPosition();
    if (now)
      viewer.current?.rotate({ yaw: now.yaw + right * KEY_TURN, pitch: now.pitch + up * KEY_TURN });
  }

  function walkAhead() {
    const facing = camera.heading + (viewer.current?.getPosition().yaw ?? 0);
    const off = ({ at }: Way) => Math.abs(wrap(bearingOf([camera.position, flat(at)]) - facing));
    const way = least(ways, off, AHEAD);
    if (way) walkTo(way.to, way.bearing);
    return way !== undefined;
  }

  return (
    <Pane
      name="Panorama"
      keys={KEYS}
      {...{ surface, lens, extras }}
      size={size.value}
      isBusy={!isReady && !fault.value}
      marks={lens && outlined && <Outlines lens={lens} sight={sight} />}
      onArrow={turn}
      onZoom={(steps) => viewer.current?.zoom(viewer.current.getZoomLevel() + steps * KEY_ZOOM)}
      onEnter={walkAhead}
    >
      {lens && !tool.value && <WaySigns lens={lens} ways={ways} size={size.value} />}
      <p class="caption">{floor.value.rooms[camera.room]?.name}</p>
      {fault.value && <p class="fault">{fault.value}</p>}
    </Pane>
  );
}

/** In degrees, from the top to the bottom. */
function widestFov([width, height]: Point): number {
  const fov = degrees(2 * Math.atan((Math.tan(MOST_ACROSS / 2) * height) / width));
  return width ? clamp(fov, 2 * LEAST_FOV, MOST_FOV) : MOST_FOV;
}

function panoramaLens(sight: Sight, size: Point): Lens {
  const { camera } = sight;
  const { yaw, pitch, zoom } = gaze.value;
  const fov = radians(LEAST_FOV + (1 - zoom / 100) * (widestFov(size) - LEAST_FOV));
  const eye = raised(camera.position, camera.height);
  const lens = perspective({ eye, bearing: camera.heading + yaw, pitch, fov, size });
  return {
    ...lens,
    kind: "panorama",
    pick(pixel, reach) {
      const { way } = lens.ray(pixel);
      const level = way[2] < 0 ? 0 : ceilingAt(sight.floor, sight.eye);
      const toLevel = Math.abs((level - camera.height) / way[2]);
      const toWall = sight.cast(flat(way)).steps;
      const steps = Math.min(toWall, toLevel);
      if (!Number.isFinite(steps)) return undefined;
      const on = toWall < toLevel ? "wall" : level ? "ceiling" : "floor";
      return { point: plus3(eye, way, steps), on, reach: (reach * steps) / lens.focal };
    },
  };
}
