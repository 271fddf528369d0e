import { Dialog } from "../../viewer/Dialog.tsx";
import { ask } from "../api.ts";
import { notice, state, task, tasks } from "../session.ts";
import { showsDownloads } from "./navigation.ts";

/** In the order in which they are offered. */
const FORMATS: Record<string, [string, string]> = {
  pdf: ["PDF", "To print, to scale"],
  html: ["Report", "One file in which a client walks through the home"],
  png: ["PNG", "For a listing"],
  svg: ["SVG", "For a drawing program"],
  dxf: ["DXF", "For CAD"],
  ifc: ["IFC", "For BIM"],
  glb: ["GLB", "The 3D model"],
  obj: ["OBJ", "The 3D model, for older programs"],
  csv: ["CSV", "Rooms and areas"],
  schedule: ["Schedule", "Doors and windows"],
  json: ["JSON", "For programs"],
};

export function Downloads() {
  const offered = Object.entries(FORMATS).filter(([format]) =>
    state.value?.formats.includes(format),
  );
  return (
    <Dialog title="Download" onClose={() => (showsDownloads.value = false)}>
      <div class="formats">
        {offered.map(([format, [name, use]]) => (
          <button
            type="button"
            key={format}
            aria-label={name}
            onClick={() => task(`Making the ${name}…`, () => download(format))}
          >
            <b>{name}</b>
            <span class="aside">{use}</span>
          </button>
        ))}
      </div>
      <p class="aside" role="status">
        {tasks.value[0] ??
          notice.value ??
          "The report and the models show whatever was in the photographs."}
      </p>
    </Dialog>
  );
}

/** Fetched first, so that the wait and any refusal show here. */
async function download(format: string): Promise<void> {
  const response = await ask(`download/${format}`);
  const name = response.headers.get("Content-Disposition")?.match(/filename="?([^";]+)/)?.[1];
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement("a"), { href, download: name ?? `plan.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
