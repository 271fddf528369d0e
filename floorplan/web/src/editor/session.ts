// Keeps the page in step with the server. Requests go one at a time, in the order that they were made.

import { batch, computed, signal } from "@preact/signals";
import type { Floor, Home } from "../viewer/home.ts";
import {
  camera,
  cameraNumber,
  enterFloor,
  floor,
  floorNumber,
  framed,
  home,
  setTool,
} from "../viewer/state.ts";
import { type FloorRequest, get, post, Refusal, type Request, type State } from "./api.ts";

const POLL = 1500; // milliseconds
const STALE = 409;
const SOLVES_AGAIN = ["put", "usephoto", "namefloor", "attach"];

export const state = signal<State>();
/** What is being waited for, the oldest first. */
export const tasks = signal<string[]>([]);
/** Why the last request came to nothing. */
export const notice = signal<string>();
export const isCutOff = signal(false);
export const frame = computed(() => state.value?.frame);

let queue: Promise<unknown> = Promise.resolve();

/** Runs after those before it. False if it failed, which the user is then told. */
export function task(doing: string, work: () => Promise<void>): Promise<boolean> {
  tasks.value = [...tasks.value, doing];
  notice.value = undefined;
  const done = queue
    .then(work)
    .then(() => true, explain)
    .finally(() => {
      tasks.value = tasks.value.slice(1);
    });
  queue = done;
  return done;
}

/** `then` runs with the new state, before that is drawn. */
export function change(request: Request, then?: () => void): Promise<boolean> {
  const body = { frame: frame.value, request };
  const doing = SOLVES_AGAIN.includes(request.action)
    ? "Placing the photographs again…"
    : "Saving…";
  return task(doing, async () => adopt(await post("api/change", body), then));
}

export const changeFloor = (request: FloorRequest, then?: () => void) =>
  change({ ...request, floor: floorNumber.value }, then);

export const undo = () => task("Undoing…", async () => adopt(await post("api/undo")));
export const redo = () => task("Redoing…", async () => adopt(await post("api/redo")));
/** An empty one removes it. */
export const setLogo = (picture: Blob) =>
  task("Saving…", async () => adopt(await post("api/logo", picture)));

/** Loads the state, and again whenever another tab or corrections.txt changes it. */
export async function follow(): Promise<never> {
  for (;;) {
    if (!tasks.value.length) {
      queue = queue.then(catchUp);
      await queue;
    }
    await new Promise((resolve) => setTimeout(resolve, POLL));
  }
}

async function catchUp(): Promise<void> {
  try {
    const { version } = await get<Pick<State, "version">>("api/version");
    if (version !== state.value?.version) adopt(await get("api/state"));
    isCutOff.value = false;
  } catch {
    isCutOff.value = true;
  }
}

async function explain(error: unknown): Promise<false> {
  if (!(error instanceof Refusal)) notice.value = "That was not done: the editor did not answer.";
  else if (error.status !== STALE) notice.value = error.message;
  else {
    notice.value = "The plan had changed meanwhile, so that was not done. This is the plan now.";
    await catchUp();
  }
  return false;
}

function adopt(next: State, then?: () => void): void {
  batch(() => {
    const isMoved = next.frame !== frame.value;
    state.value = next;
    if (next.viewer) stayIn(next.viewer, isMoved);
    then?.();
  });
}

/** Keeps the view, though floors and cameras may have new numbers. */
function stayIn(next: Home, isMoved: boolean): void {
  const [before, from] = [floor.value as Floor | undefined, camera.value];
  const holding = (digest?: string | null) =>
    next.floors.find(({ cameras }) => cameras.some((each) => each.digest === digest));
  const candidates = [from, ...(before?.cameras ?? [])].map((each) => holding(each?.digest));
  const now = candidates.find(Boolean) ?? (next.floors[0] as Floor);
  const number = now.cameras.findIndex(({ digest }) => digest === from?.digest);
  home.value = next;
  floorNumber.value = next.floors.indexOf(now);
  cameraNumber.value = number < 0 ? undefined : number;
  if (number < 0 && (from || !before)) enterFloor(now);
  if (isMoved) {
    setTool();
    framed.value = [...now.bounds];
  }
}
