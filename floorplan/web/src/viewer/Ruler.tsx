// Measuring, which is a mode: no other tap starts it, and leaving it clears it.

import { distance3 } from "./geometry.ts";
import { TwoPoints } from "./TwoPoints.tsx";
import { lengthText } from "./units.ts";

export class Ruler extends TwoPoints {
  name = "Measure";

  hint() {
    const { ends } = this;
    if (!ends) return this.hits.value.length ? "Now the second point." : "Pick the first point.";
    return (
      <>
        <span>
          Distance: <b>{lengthText(distance3(...ends))}</b>
        </span>
        <button type="button" onClick={() => this.clear()}>
          Clear
        </button>
      </>
    );
  }
}
