import { along, distance, leftOf, plus } from "../../viewer/geometry.ts";
import { floorNumber, home } from "../../viewer/state.ts";
import { INCH } from "../../viewer/units.ts";
import { DOOR_KINDS, type Door, type DoorKind, type OpeningKind } from "../api.ts";
import { LEAST_WIDTH, moveOpening } from "../edits.ts";
import { capitalised, numberIn, TextField, Tick } from "../fields.tsx";
import { type SelectedOf, select } from "../selection.ts";
import { changeFloor, notice, state } from "../session.ts";

const TOWARDS = 0.25; // metres from the wall, of the point that names a door's side

type Props = { thing: SelectedOf<OpeningKind> };

export function OpeningFields({ thing }: Props) {
  const { at } = thing;
  const door =
    thing.kind === "door"
      ? state.value?.plan?.floors[floorNumber.value]?.doors[thing.number]
      : undefined;
  const setKind = (kind: DoorKind | "window") =>
    changeFloor({ action: "setkind", thing: thing.kind, at, kind }, () =>
      select(kind === "window" ? kind : "door", at),
    );
  return (
    <>
      <div class="chips">
        {[...DOOR_KINDS, "window" as const].map((kind) => (
          <button
            type="button"
            key={kind}
            aria-pressed={kind === (door ? door.kind : "window")}
            onClick={() => setKind(kind)}
          >
            {kind === "cased" ? "No leaf" : capitalised(kind)}
          </button>
        ))}
      </div>
      {door && (door.kind ?? "hinged") === "hinged" && <Hanging thing={thing} door={door} />}
      <Width thing={thing} />
      {door && (
        <Tick
          label="It is the entrance"
          checked={!!door.entrance}
          onSave={(is) =>
            changeFloor({
              action: "setkind",
              thing: "door",
              at,
              kind: is ? "entrance" : "no entrance",
            })
          }
        />
      )}
      <p class="aside">Drag its middle to move it, or an end to resize it.</p>
    </>
  );
}

function Hanging({ thing: { at, opening }, door }: Props & { door: Door }) {
  const [swing] = door.swings ?? [];
  const hang = (end: number, isLeft: boolean) => () => {
    const reach = (isLeft ? 1 : -1) * (opening.thickness / 2 + TOWARDS);
    const towards = plus(at, leftOf(along(opening.ends)), reach);
    changeFloor({ action: "hang", at, hinge: opening.ends[end ? 1 : 0], towards });
  };
  if (!swing) {
    return (
      <button type="button" onClick={hang(0, true)}>
        Draw its swing
      </button>
    );
  }
  return (
    <div class="row">
      <button type="button" onClick={hang(1 - swing.hinge, swing.side === "left")}>
        Other hinge
      </button>
      <button type="button" onClick={hang(swing.hinge, swing.side !== "left")}>
        Other side
      </button>
    </div>
  );
}

function Width({ thing }: Props) {
  const { ends } = thing.opening;
  const [name, unit, decimals] =
    home.value.units === "metric" ? ["metres", 1, 2] : ["inches", INCH, 0];
  async function resize(text: string) {
    const half = (numberIn(text) * unit) / 2;
    if (2 * half >= LEAST_WIDTH)
      return moveOpening(thing, [
        plus(thing.at, along(ends), -half),
        plus(thing.at, along(ends), half),
      ]);
    notice.value = `A width is a number of ${name}, from ${(LEAST_WIDTH / unit).toFixed(decimals)}.`;
    return false;
  }
  return (
    <TextField
      isNumber
      label={`Width in ${name}`}
      value={(distance(...ends) / unit).toFixed(decimals)}
      onSave={resize}
    />
  );
}
