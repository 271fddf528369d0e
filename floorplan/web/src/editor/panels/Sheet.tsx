// What the sheets show beside the floors.

import { degrees, wrap } from "../../viewer/geometry.ts";
import { camera, floor, gaze } from "../../viewer/state.ts";
import { numberIn, TextField, Tick } from "../fields.tsx";
import { change, changeFloor, notice, setLogo, state } from "../session.ts";

const compass = (bearing: number) => (Math.round(degrees(wrap(bearing))) + 360) % 360;

export function Sheet() {
  const {
    address = "",
    disclaimer = "",
    logo,
    one_page = false,
  } = state.value?.plan?.presentation ?? {};
  const caption = (kind: "address" | "disclaimer") => (text: string) =>
    change({ action: "caption", kind, text });
  return (
    <section class="panel" aria-label="Sheet">
      <TextField label="Address" lines={2} value={address} onSave={caption("address")} />
      <div class="row">
        {logo && <img class="logo" src={`data:image/png;base64,${logo}`} alt="The logo" />}
        <label class="button upload">
          {logo ? "Change logo" : "Add a logo"}
          <input
            type="file"
            accept="image/png,image/jpeg"
            onChange={async ({ currentTarget: field }) => {
              if (field.files?.[0]) await setLogo(field.files[0]);
              field.value = "";
            }}
          />
        </label>
        {logo && (
          <button type="button" aria-label="Remove the logo" onClick={() => setLogo(new Blob())}>
            Remove
          </button>
        )}
      </div>
      <North />
      <TextField label="Disclaimer" lines={2} value={disclaimer} onSave={caption("disclaimer")} />
      <Tick
        label="All floors on one page"
        checked={one_page}
        onSave={(wanted) => change({ action: "onepage", wanted })}
      />
    </section>
  );
}

function North() {
  const { north } = floor.value;
  const from = camera.value;
  const setNorth = (degrees: number | null) => changeFloor({ action: "setnorth", degrees });
  async function save(text: string) {
    if (!text || Math.abs(numberIn(text)) <= 360) return setNorth(text ? numberIn(text) : null);
    notice.value = "North is a number of degrees, up to 360.";
    return false;
  }
  return (
    <>
      <TextField
        isNumber
        label="North, in degrees clockwise from up"
        value={north === null ? "" : `${compass(north)}`}
        onSave={save}
      />
      <button
        type="button"
        disabled={!from}
        onClick={() => from && setNorth(compass(from.heading + gaze.value.yaw))}
      >
        The photograph now faces north
      </button>
    </>
  );
}
