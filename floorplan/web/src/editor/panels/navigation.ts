// Which panel is open, and how far the user has come through the doubts.

import { computed, effect, signal } from "@preact/signals";
import { bearingOf, distance, least, wrap } from "../../viewer/geometry.ts";
import { home } from "../../viewer/state.ts";
import type { Doubt } from "../api.ts";
import { state } from "../session.ts";

export const TABS = ["Check", "Floors", "Photos", "Sheet"] as const;
const STORED = `checked ${location.pathname}`;

export const tab = signal<(typeof TABS)[number]>("Check");
export const showsDownloads = signal(false);

const checked = signal<string[]>(JSON.parse(sessionStorage.getItem(STORED) ?? "[]"));
const chosen = signal<string>();
effect(() => sessionStorage.setItem(STORED, JSON.stringify(checked.value)));

/** It outlasts a change of scale or of frame, which alter a doubt's figures and its place. */
export function keyOf({ subject, text, floor, at }: Doubt): string {
  const { cameras = [] } = home.value.floors[floor ?? -1] ?? {};
  const near = least(cameras, ({ position }) => (at ? distance(position, at) : 0));
  const bearing = near && at ? wrap(bearingOf([near.position, at]) - near.heading).toFixed(1) : "";
  return `${`${subject}: ${text}`.replaceAll(/\d[\d.]*/g, "")} ${near?.digest} ${bearing}`;
}

export const isChecked = (doubt: Doubt) => checked.value.includes(keyOf(doubt));
export const unchecked = computed(
  () => state.value?.doubts.filter((each) => !isChecked(each)) ?? [],
);
export const currentDoubt = computed(
  () => state.value?.doubts.find((each) => keyOf(each) === chosen.value) ?? unchecked.value[0],
);

export function choose(doubt: Doubt): void {
  chosen.value = keyOf(doubt);
}

export function markChecked(doubt: Doubt): void {
  checked.value = [...checked.value, keyOf(doubt)];
  chosen.value = undefined;
}
