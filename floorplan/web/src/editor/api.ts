// What the server in floorplan/editor/ gives and takes. Addresses are relative to the page's.

import type { Point, Pose } from "../viewer/geometry.ts";
import type { Camera, Home } from "../viewer/home.ts";

export const DOOR_KINDS = ["hinged", "sliding", "folding", "garage", "cased"] as const;
export const FIXTURE_KINDS = [
  "toilet",
  "basin",
  "bath",
  "shower",
  "counter",
  "sink",
  "hob",
  "wardrobe",
  "fireplace",
] as const;

export type DoorKind = (typeof DOOR_KINDS)[number];
export type FixtureKind = (typeof FIXTURE_KINDS)[number];
export type OpeningKind = "door" | "window";

export interface State {
  version: string | number;
  /** Points hold only in this. */
  frame: string;
  title: string;
  plan: Plan | null;
  viewer: Home | null;
  doubts: Doubt[];
  misfits: { line: number; text: string; cause: string }[];
  leftOut: { file: string; reason: string; canUse: boolean }[];
  formats: string[];
  canUndo: boolean;
  canRedo: boolean;
  /** A mistake in corrections.txt. The rest is then the last good state. */
  error: string | null;
}

/** What the viewer's data lacks of plan.json. Their lists are in the same order. */
export interface Plan {
  floors: { cameras: { file: string }[]; doors: Door[]; apart_because?: string | null }[];
  presentation?: { address?: string; disclaimer?: string; logo?: string; one_page?: boolean };
}

export interface Door {
  kind?: DoorKind | null;
  entrance?: boolean;
  swings?: { hinge: 0 | 1; side: "left" | "right" }[];
}

export interface Doubt {
  subject: string;
  text: string;
  floor: number | null;
  at: Point | null;
  tool: "tape" | "attach" | "rename" | "order" | "look" | null;
}

/** For a loose group: its door `at` against the door `to` of the floor `host`. */
export interface Place {
  host: number;
  at: Point;
  to: Point;
  /** host_from_group */
  pose: Pose;
}

type Line = { start: Point; end: Point };

/** As in floorplan/editor/requests.py. */
export type FloorRequest =
  | ({ action: "add"; thing: OpeningKind | "wall" | FixtureKind } & Line)
  | ({ action: "addstairs"; direction: "up" | "down" } & Line)
  | { action: "delete"; thing: OpeningKind | "wall" | "stairs" | "fixture"; at: Point }
  | ({ action: "moveopening"; thing: OpeningKind; at: Point } & Line)
  | {
      action: "setkind";
      thing: OpeningKind;
      at: Point;
      kind: DoorKind | "window" | "entrance" | "no entrance";
    }
  | { action: "hang"; at: Point; hinge: Point; towards: Point }
  | { action: "movewall"; at: Point; to: Point }
  | { action: "walllength"; at: Point; length: string }
  | ({ action: "tape"; length: string } & Line)
  | { action: "renameroom"; at: Point; name: string }
  | { action: "mergerooms"; at: Point; other: Point }
  | ({ action: "splitroom" } & Line)
  | { action: "countroom"; at: Point; counted: boolean }
  | { action: "attach"; at: Point; host: number; to: Point }
  | { action: "namefloor"; name: string }
  | { action: "put"; file: string }
  | { action: "setnorth"; degrees: number | null };

export type Request =
  | (FloorRequest & { floor: number })
  | { action: "orderfloors"; floors: number[] }
  | { action: "usephoto"; file: string; used: boolean }
  | { action: "caption"; kind: "address" | "disclaimer"; text: string }
  | { action: "onepage"; wanted: boolean }
  | { action: "forget"; line: number };

/** The server answered, but with a refusal. Any other error means that it did not answer. */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

export async function ask(path: string, options?: RequestInit): Promise<Response> {
  const response = await fetch(path, options);
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({}));
  throw new Refusal(error ?? `The editor could not do that (${response.status}).`, response.status);
}

export const get = async <Answer>(path: string): Promise<Answer> =>
  (await ask(path, { cache: "no-store" })).json();

/** A blob goes as it is, and anything else as JSON. */
export async function post(path: string, content: object = {}): Promise<State> {
  const body =
    content instanceof Blob
      ? content
      : new Blob([JSON.stringify(content)], { type: "application/json" });
  return (await ask(path, { method: "POST", body })).json();
}

export const pictureUrl = ({ digest }: Camera) => (digest ? `picture/${digest}` : undefined);

/** A file's name may hold stray bytes, which come as lone surrogates and go back as those bytes. */
export function photoUrl(file: string): string {
  const escaped = [...file].map((letter) =>
    letter.isWellFormed()
      ? encodeURIComponent(letter)
      : `%${(letter.charCodeAt(0) & 0xff).toString(16)}`,
  );
  return `photo?file=${escaped.join("")}`;
}
