// The ways to walk, as buttons over the panorama.

import { ArrowDown, ArrowUp, DoorOpen } from "lucide-preact";
import type { Point } from "./geometry.ts";
import type { Lens } from "./lens.ts";
import { walkTo } from "./state.ts";
import type { Way } from "./ways.ts";

// Pixels within which a spot is dropped, and another sign is moved down.
const [SPOT_WIDTH, SIGN_WIDTH, HEIGHT] = [50, 140, 38];
const ICONS = { spot: undefined, door: DoorOpen, up: ArrowUp, down: ArrowDown };
const VERBS = { spot: "Walk on in", door: "Go through to", up: "Go up to", down: "Go down to" };

export function WaySigns({ lens, ways, size }: { lens: Lens; ways: Way[]; size: Point }) {
  const taken: Point[] = [];
  return (
    <>
      {ways.map((way, k) => {
        let pixel = lens.project(way.at);
        if (!pixel || pixel.some((at, axis) => at < 0 || at > (size[axis] ?? 0))) return null;
        const width = way.kind === "spot" ? SPOT_WIDTH : SIGN_WIDTH;
        const isCrowded = ([x, y]: Point) =>
          taken.some(([u, v]) => Math.abs(x - u) < width && Math.abs(y - v) < HEIGHT);
        if (way.kind === "spot" && isCrowded(pixel)) return null;
        while (isCrowded(pixel)) pixel = [pixel[0], pixel[1] + HEIGHT / 2];
        taken.push(pixel);
        const Icon = ICONS[way.kind];
        return (
          <button
            type="button"
            key={k}
            class={`way ${way.kind}`}
            style={{ left: `${pixel[0]}px`, top: `${pixel[1]}px` }}
            aria-label={`${VERBS[way.kind]} ${way.name}`}
            onClick={(event) => {
              event.currentTarget.closest<HTMLElement>(".pane")?.focus();
              walkTo(way.to, way.bearing);
            }}
          >
            {Icon && <Icon size={16} aria-hidden="true" />}
            {Icon && <span>{way.name}</span>}
          </button>
        );
      })}
    </>
  );
}
