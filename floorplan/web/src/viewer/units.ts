// Lengths as floorplan/core/units.py writes them.

import { home } from "./state.ts";

export const INCH = 0.0254;

export function lengthText(metres: number): string {
  if (home.value.units === "metric") return `${metres.toFixed(2)} m`;
  const inches = Math.round(metres / INCH);
  return `${Math.floor(inches / 12)}' ${inches % 12}"`;
}
