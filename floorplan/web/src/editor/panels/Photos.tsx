// Every photograph: the one on show, those that are left out and why, and each floor's.

import type { Camera, Floor } from "../../viewer/home.ts";
import { cameraNumber, enter, floorNumber, home } from "../../viewer/state.ts";
import { photoUrl, pictureUrl } from "../api.ts";
import { change, state } from "../session.ts";

const fileOf = (floor: number, camera?: number) =>
  state.value?.plan?.floors[floor]?.cameras[camera ?? -1]?.file;

export function Photos() {
  const leftOut = state.value?.leftOut ?? [];
  const file = fileOf(floorNumber.value, cameraNumber.value);
  return (
    <section class="panel photos" aria-label="Photos">
      {file !== undefined && <OnShow file={file} />}
      {leftOut.length > 0 && <h2>Left out</h2>}
      {leftOut.map(({ file, reason, canUse }) => (
        <div class="left-out" key={file}>
          <img src={photoUrl(file)} alt="" loading="lazy" />
          <div>
            <b>{file}</b>
            <p class="aside">{reason}</p>
            {canUse && (
              <button
                type="button"
                aria-label={`Bring back ${file}`}
                onClick={() => change({ action: "usephoto", file, used: true })}
              >
                Bring back
              </button>
            )}
          </div>
        </div>
      ))}
      {home.value.floors.map((floor, number) => (
        <Gallery key={number} floor={floor} number={number} />
      ))}
    </section>
  );
}

function OnShow({ file }: { file: string }) {
  return (
    <div class="card">
      <h2>{file}</h2>
      <div class="row">
        <select
          aria-label="Its floor"
          value={floorNumber.value}
          onChange={async ({ currentTarget: field }) => {
            await change({ action: "put", file, floor: Number(field.value) });
            field.value = `${floorNumber.value}`;
          }}
        >
          {home.value.floors.map(({ name, joined }, k) => (
            <option key={k} value={k} disabled={!joined}>
              {name}
            </option>
          ))}
        </select>
        <button type="button" onClick={() => change({ action: "usephoto", file, used: false })}>
          Leave it out
        </button>
      </div>
    </div>
  );
}

function Gallery({ floor, number }: { floor: Floor; number: number }) {
  const tile = (camera: Camera, k: number) => {
    const file = fileOf(number, k) ?? "";
    const isOnShow = number === floorNumber.value && k === cameraNumber.value;
    return (
      <button
        type="button"
        key={file}
        title={file}
        aria-label={file}
        aria-pressed={isOnShow}
        onClick={() => enter(floor, camera)}
      >
        <img src={pictureUrl(camera)} alt="" loading="lazy" />
        <span>{floor.rooms[camera.room]?.name}</span>
      </button>
    );
  };
  return (
    <>
      <h2>{floor.name}</h2>
      <div class="gallery">{floor.cameras.map(tile)}</div>
    </>
  );
}
