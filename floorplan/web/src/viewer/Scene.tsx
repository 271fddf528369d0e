// Beside the plan: the panorama that one stands in, or else the model.

import { useSignal } from "@preact/signals";
import { Box, Image, Layers } from "lucide-preact";
import type { Camera } from "./home.ts";
import { IconButton } from "./IconButton.tsx";
import { Model } from "./Model.tsx";
import { OutlineKey } from "./Outlines.tsx";
import type { Extras } from "./Pane.tsx";
import { Panorama } from "./Panorama.tsx";
import { camera, enterFloor, floor, floorNumber, show } from "./state.ts";

/** Where a page gets its pixels from. */
export interface Sources {
  picture(camera: Camera): string | undefined;
  model(): Promise<ArrayBuffer>;
}

export function Scene({ sources, extras }: { sources: Sources; extras: Extras }) {
  const outlined = useSignal(true);
  const from = camera.value;
  const url = from && sources.picture(from);
  return (
    <section class="scene">
      {!from && <Model load={sources.model} extras={extras} />}
      {from && url && (
        <Panorama camera={from} url={url} outlined={outlined.value} extras={extras} />
      )}
      {from && !url && <p class="fault">This panorama is not included.</p>}
      {url && outlined.value && <OutlineKey />}
      <div class="views">
        {url && (
          <IconButton
            worded
            icon={Layers}
            label="Outlines"
            pressed={outlined.value}
            onClick={() => (outlined.value = !outlined.value)}
          />
        )}
        <IconButton
          worded
          icon={from ? Box : Image}
          label={from ? "3D model" : "Walk inside"}
          onClick={() => (from ? show(floorNumber.value) : enterFloor(floor.value))}
        />
      </div>
    </section>
  );
}
