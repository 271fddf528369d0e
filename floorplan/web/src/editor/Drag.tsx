// Makes marks in a pane draggable, by mouse or finger, while the view stays where it is.

import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import { distance, type Point } from "../viewer/geometry.ts";
import { pixelOf } from "../viewer/Pane.tsx";

const SLIP = 3; // pixels by which a press may move, and be no drag

interface Props {
  name: string;
  /** In pixels: where it was taken, and where it is now. */
  onMove(from: Point, to: Point): void;
  /** `isDone` is false if the browser took the pointer away. */
  onEnd?(isDone: boolean): void;
  children: ComponentChildren;
}

export function Drag({ name, onMove, onEnd, children }: Props) {
  // The handlers are those of the moment at which it was taken, so a drag is relative to that.
  const held = useRef<{ from: Point; onMove: Props["onMove"]; isMoved: boolean } | undefined>(
    undefined,
  );

  function release(isDone: boolean) {
    if (held.current?.isMoved) onEnd?.(isDone);
    held.current = undefined;
  }

  return (
    <g
      class={`drag ${name}`}
      onPointerDown={(event) => {
        if (event.button || !event.isPrimary) return;
        event.currentTarget.setPointerCapture(event.pointerId);
        held.current = { from: pixelOf(event), onMove, isMoved: false };
      }}
      onPointerMove={(event) => {
        const drag = held.current;
        if (!drag || !event.isPrimary) return;
        drag.isMoved ||= distance(drag.from, pixelOf(event)) > SLIP;
        if (drag.isMoved) drag.onMove(drag.from, pixelOf(event));
      }}
      onPointerUp={() => release(true)}
      onPointerCancel={() => release(false)}
    >
      {children}
    </g>
  );
}
