// What the plan, the panorama and the model have in common: taps, keys and marks over a surface.

import { useSignal } from "@preact/signals";
import type { ComponentChildren, RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { distance, type Point } from "./geometry.ts";
import type { Hit, Lens } from "./lens.ts";
import { hover, tool } from "./state.ts";

// Pixels: from which a press is a drag, and within which a point is snapped.
const [MOUSE, FINGER] = [
  { drag: 5, reach: 11 },
  { drag: 10, reach: 18 },
];
const FINE = 0.1; // of a key's step, with Shift
const ARROWS: Record<string, Point> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};
const ZOOMS: Record<string, number> = { "+": 1, "=": 1, "-": -1 };

/** What a page adds to every pane. */
export interface Extras {
  /** A tap that no tool takes. */
  onTap(hit: Hit): void;
  marks?(lens: Lens): ComponentChildren;
  /** Whether a tap on the plan means something else than the camera that is `gap` metres off. */
  outranksCamera?(hit: Hit, gap: number): boolean;
}

interface Props {
  name: string;
  /** How its keys work, for a screen reader and for whoever tabs into it. */
  keys: string;
  surface: RefObject<HTMLDivElement | null>;
  size: Point;
  lens?: Lens;
  /** While what it shows is loading. */
  isBusy?: boolean;
  extras: Extras;
  /** The pane's own answer to a tap or to Enter. True if it has dealt with it. */
  onTap?(pixel: Point, reach: number): boolean;
  onEnter?(): boolean;
  onArrow(steps: Point): void;
  onZoom(steps: number): void;
  marks?: ComponentChildren;
  children?: ComponentChildren;
}

export function Pane(props: Props) {
  const { lens, extras, size } = props;
  const press = useRef<Point | undefined>(undefined);
  const isKeyed = useSignal(false);
  const middle: Point = [size[0] / 2, size[1] / 2];
  const feel = (event: PointerEvent) => (event.pointerType === "mouse" ? MOUSE : FINGER);

  function tap(pixel: Point, reach: number) {
    if (!tool.value && props.onTap?.(pixel, reach)) return;
    const hit = lens?.pick(pixel, reach);
    if (hit && tool.value) tool.value.tap(hit);
    else if (hit) extras.onTap(hit);
  }

  function onPointerDown(event: PointerEvent) {
    isKeyed.value = false;
    const isOnSurface = props.surface.current?.contains(event.target as Node);
    if (isOnSurface) (event.currentTarget as HTMLElement).focus({ preventScroll: true });
    press.current = isOnSurface && event.isPrimary && !event.button ? pixelOf(event) : undefined;
  }

  function onPointerMove(event: PointerEvent) {
    if (press.current && distance(press.current, pixelOf(event)) > feel(event).drag) {
      press.current = undefined;
    }
    if (tool.value && event.pointerType === "mouse") {
      hover.value = lens?.pick(pixelOf(event), MOUSE.reach);
    }
  }

  function onPointerUp(event: PointerEvent) {
    if (press.current) tap(press.current, feel(event).reach);
    press.current = undefined;
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.target !== event.currentTarget || event.ctrlKey || event.metaKey || event.altKey)
      return;
    const [arrow, zoom, step] = [ARROWS[event.key], ZOOMS[event.key], event.shiftKey ? FINE : 1];
    if (arrow) props.onArrow([arrow[0] * step, arrow[1] * step]);
    else if (zoom) props.onZoom(zoom);
    else if (event.key !== "Enter" && event.key !== " ") return;
    else if (tool.value || !props.onEnter?.()) tap(middle, MOUSE.reach);
    event.preventDefault();
  }

  function onKeyUp(event: KeyboardEvent) {
    const steers = event.key in ARROWS || event.key === "Tab";
    if (event.target !== event.currentTarget || !steers) return;
    isKeyed.value = true;
    if (tool.value) hover.value = lens?.pick(middle, MOUSE.reach);
  }

  return (
    <div
      class="pane"
      role="application"
      aria-label={props.name}
      aria-busy={props.isBusy ?? false}
      aria-description={props.keys}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it is steered by keys
      tabIndex={0}
      data-tool={tool.value?.name}
      {...{ onPointerDown, onPointerMove, onPointerUp, onKeyDown, onKeyUp }}
      onPointerLeave={() => (hover.value = undefined)}
      onBlur={() => (isKeyed.value = false)}
    >
      <div class="surface" ref={props.surface} />
      <svg class="marks" aria-hidden="true">
        {props.marks}
        {lens && <Marks lens={lens} extras={extras} />}
        {isKeyed.value && <path class="cross" d={`M${middle}m-12,0h24m-12,-12v24`} />}
      </svg>
      {props.children}
      {isKeyed.value && <p class="keys">{props.keys}</p>}
    </div>
  );
}

/** A component of its own, so that a move of the mouse redraws only these. */
function Marks({ lens, extras }: { lens: Lens; extras: Extras }) {
  return (
    <>
      {extras.marks?.(lens)}
      {tool.value?.marks(lens)}
    </>
  );
}

/** Within the pane that the event happened in. */
export function pixelOf(event: PointerEvent): Point {
  const box = (event.currentTarget as Element).closest(".pane")?.getBoundingClientRect();
  return [event.clientX - (box?.left ?? 0), event.clientY - (box?.top ?? 0)];
}

/** A pane's surface, and its width and height as they change. */
export function useSurface() {
  const surface = useRef<HTMLDivElement>(null);
  const size = useSignal<Point>([0, 0]);
  useLayoutEffect(() => {
    const element = surface.current as HTMLDivElement;
    const observer = new ResizeObserver(() => {
      if (element.clientHeight) size.value = [element.clientWidth, element.clientHeight];
    });
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return { surface, size };
}
