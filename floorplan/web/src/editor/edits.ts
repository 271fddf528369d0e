// Changes to the selected thing, which both its handles and its panel make.

import { between, type Point, type Segment } from "../viewer/geometry.ts";
import type { OpeningKind } from "./api.ts";
import { deselect, type Selected, type SelectedOf, select } from "./selection.ts";
import { changeFloor } from "./session.ts";

export const LEAST_WIDTH = 0.25; // metres, of a door or a window

export function moveOpening({ kind, at }: SelectedOf<OpeningKind>, [start, end]: Segment) {
  return changeFloor({ action: "moveopening", thing: kind, at, start, end }, () =>
    select(kind, between([start, end])),
  );
}

export function moveWall({ at }: SelectedOf<"wall">, to: Point) {
  return changeFloor({ action: "movewall", at, to }, () => select("wall", to));
}

export function remove({ kind, at }: Selected): void {
  if (kind !== "room") changeFloor({ action: "delete", thing: kind, at }, deselect);
}
