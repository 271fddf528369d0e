// The doll's house, whose spots lead into the panoramas.

import { useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { Dollhouse } from "./dollhouse.ts";
import { distance, least, type Point, radians, raised } from "./geometry.ts";
import type { Camera } from "./home.ts";
import { type Extras, Pane, useSurface } from "./Pane.tsx";
import { enter, floor, floorNumber, home } from "./state.ts";

const [KEY_TURN, KEY_ZOOM] = [radians(10), 1.25];
const KEYS = "Arrows turn, with Shift finely. + and − zoom. Enter picks the point under the cross.";

interface Props {
  /** Gives the bytes of model.glb, and is asked again whenever the home changes. */
  load(): Promise<ArrayBuffer>;
  extras: Extras;
}

export function Model({ load, extras }: Props) {
  const { surface, size } = useSurface();
  const house = useRef<Dollhouse | undefined>(undefined);
  const [isLoaded, drawn, fault] = [useSignal(false), useSignal(0), useSignal<string>()];

  useEffect(() => {
    try {
      const made = new Dollhouse(surface.current as HTMLDivElement, () => drawn.value++);
      house.current = made;
      return () => made.dispose();
    } catch {
      fault.value = "The model needs WebGL, which this browser has turned off.";
    }
  }, []);

  useEffect(() => {
    if (!house.current) return;
    let isWanted = true;
    isLoaded.value = false;
    fault.value = undefined;
    load()
      .then((glb) => (isWanted ? house.current?.load(glb) : undefined))
      .then(() => {
        if (isWanted) isLoaded.value = true;
      })
      .catch(() => {
        if (isWanted) fault.value = "The model could not be loaded.";
      });
    return () => {
      isWanted = false;
    };
  }, [home.value]);

  const isReady = isLoaded.value && size.value[0] > 0;
  useEffect(() => {
    if (size.value[0]) house.current?.resize(size.value);
  }, [size.value]);
  useEffect(() => {
    if (isReady) house.current?.show(home.value, floor.value);
  }, [isReady, floorNumber.value]);

  const lens = drawn.value && isReady ? house.current?.lens(floor.value) : undefined;

  function onTap(pixel: Point, reach: number) {
    const gap = ({ position }: Camera) => {
      const spot = lens?.project(raised(position));
      return spot ? distance(spot, pixel) : Infinity;
    };
    const tapped = least(floor.value.cameras, gap, reach);
    if (tapped) enter(floor.value, tapped);
    return tapped !== undefined;
  }

  return (
    <Pane
      name="Model"
      keys={KEYS}
      {...{ surface, lens, extras, onTap }}
      size={size.value}
      isBusy={!lens && !fault.value}
      onArrow={([right, up]) => house.current?.orbit(right * KEY_TURN, up * KEY_TURN, 1)}
      onZoom={(steps) => house.current?.orbit(0, 0, KEY_ZOOM ** -steps)}
    >
      {fault.value && <p class="fault">{fault.value}</p>}
    </Pane>
  );
}
