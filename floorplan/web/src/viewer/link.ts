// Keeps the view in the address, so that it can be linked and reloaded, and Back is a step back.

import { effect } from "@preact/signals";
import { clamp, degrees, radians, wrap } from "./geometry.ts";
import { AT_EASE, cameraNumber, floorNumber, gaze, home, show } from "./state.ts";

const AT_REST = 250; // milliseconds; browsers limit how often the address may change

/** False if the address names no view of this home. */
export function showLinkedView(): boolean {
  const fields = new URLSearchParams(location.hash.slice(1));
  const field = (name: string, usual: number) => {
    const value = Number.parseFloat(fields.get(name) ?? "");
    return Number.isFinite(value) ? value : usual;
  };
  const [number, from] = [field("floor", 0) - 1, field("view", 0) - 1];
  const floor = home.value.floors[number];
  if (!floor) return false;
  show(number, floor.cameras[from] && from, {
    yaw: radians(field("yaw", 0)),
    pitch: radians(clamp(field("pitch", degrees(AT_EASE.pitch)), -90, 90)),
    zoom: clamp(field("zoom", AT_EASE.zoom), 0, 100),
  });
  return true;
}

/** Each new place is an entry in the history. Turning only amends it. */
export function keepViewLinked(): void {
  let [place, hash] = [placeFields(), ""];
  let timer: number | undefined;
  const amend = () => record("replaceState", hash);
  addEventListener("popstate", () => {
    place = "";
    if (!showLinkedView()) show(0);
  });
  effect(() => {
    clearTimeout(timer);
    const isNew = place !== "" && place !== placeFields();
    if (isNew) amend();
    place = placeFields();
    hash = `#${place}${gazeFields()}`;
    if (isNew) record("pushState", hash);
    else timer = window.setTimeout(amend, AT_REST);
  });
}

function record(how: "pushState" | "replaceState", hash: string): void {
  try {
    history[how](null, "", hash);
  } catch {
    // A preview's frame may have no address of its own. Walking must still work there.
  }
}

function placeFields(): string {
  const from = cameraNumber.value;
  return `floor=${floorNumber.value + 1}${from === undefined ? "" : `&view=${from + 1}`}`;
}

function gazeFields(): string {
  const { yaw, pitch, zoom } = gaze.value;
  const [right, up, closer] = [degrees(wrap(yaw)), degrees(pitch), zoom].map(Math.round);
  return cameraNumber.value === undefined ? "" : `&yaw=${right}&pitch=${up}&zoom=${closer}`;
}
