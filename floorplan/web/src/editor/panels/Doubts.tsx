// Leads through what is uncertain, one thing at a time, and ends at the downloads.

import { batch } from "@preact/signals";
import { Check, Eye, Layers, Link, Scaling, Tag } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { raised } from "../../viewer/geometry.ts";
import { shapeAt } from "../../viewer/home.ts";
import { type Lens, pathOnFloor } from "../../viewer/lens.ts";
import { enterFloor, floor, floorNumber, home, setTool, show } from "../../viewer/state.ts";
import type { Doubt } from "../api.ts";
import { select, thingAt, turnTo } from "../selection.ts";
import { change, state } from "../session.ts";
import { startAttaching } from "../tools/Attach.tsx";
import { Tape } from "../tools/Drawing.tsx";
import {
  choose,
  currentDoubt,
  isChecked,
  keyOf,
  markChecked,
  showsDownloads,
  tab,
} from "./navigation.ts";
import { RoomName } from "./RoomFields.tsx";

const SIGNS = { tape: Scaling, attach: Link, rename: Tag, order: Layers, look: Eye };
const PASSES = {
  tape: "Skip",
  attach: "Skip",
  rename: "Keep the name",
  order: "Looks right",
  look: "Looks right",
};

export function Doubts() {
  const { doubts = [], misfits = [] } = state.value ?? {};
  const current = currentDoubt.value;
  return (
    <section class="panel doubts" aria-label="Check">
      {misfits.map(({ line, text, cause }) => (
        <div class="card misfit" key={line}>
          <h2>A correction no longer fits</h2>
          <code>{text}</code>
          <p>{cause}</p>
          <button type="button" onClick={() => change({ action: "forget", line })}>
            Forget it
          </button>
        </div>
      ))}
      {current ? <Card key={keyOf(current)} doubt={current} /> : <Finished />}
      <ol>
        {doubts.map((doubt, k) => (
          <li key={k}>
            <button type="button" aria-current={doubt === current} onClick={() => choose(doubt)}>
              <Sign doubt={doubt} />
              {doubt.subject}
            </button>
          </li>
        ))}
      </ol>
    </section>
  );
}

function Sign({ doubt }: { doubt: Doubt }) {
  const Icon = SIGNS[doubt.tool ?? "look"];
  return isChecked(doubt) ? (
    <Check size={16} aria-label="Checked" />
  ) : (
    <Icon size={16} aria-hidden="true" />
  );
}

function Card({ doubt }: { doubt: Doubt }) {
  const card = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => card.current?.scrollIntoView({ block: "nearest" }), []);
  const isHere = doubt.floor === floorNumber.value;
  const room = isHere && doubt.tool === "rename" && roomOf(doubt);
  const actions = {
    tape: ["Give a taped length", () => setTool(new Tape())],
    attach: ["Join it", () => startAttaching(doubt.floor ?? 0)],
    order: ["Order the floors", () => (tab.value = "Floors")],
    look: ["Mend it", () => mend(doubt)],
    rename: ["Show it", () => showDoubt(doubt)],
  } as const;
  const [label, act] =
    (doubt.tool && !room && (doubt.tool !== "look" || doubt.at) && actions[doubt.tool]) || [];
  return (
    <div class="card current" ref={card}>
      <h2>{doubt.subject}</h2>
      <p>{doubt.text}</p>
      {room && <RoomName room={room} />}
      <div class="row answers">
        {label && (
          <button type="button" class="primary" onClick={act}>
            {label}
          </button>
        )}
        <button type="button" onClick={() => markChecked(doubt)}>
          {doubt.tool ? PASSES[doubt.tool] : "Skip"}
        </button>
      </div>
    </div>
  );
}

function Finished() {
  return (
    <div class="card">
      <h2>Nothing more to check</h2>
      <p>To change anything else, pick it on the plan or in the photograph.</p>
      <div class="row">
        <button type="button" class="primary" onClick={() => (showsDownloads.value = true)}>
          Download the plan
        </button>
        {!state.value?.plan?.presentation?.address && (
          <button type="button" onClick={() => (tab.value = "Sheet")}>
            Add the address
          </button>
        )}
      </div>
    </div>
  );
}

/** What the current doubt is about. */
export function DoubtMarks({ lens }: { lens: Lens }) {
  const doubt = currentDoubt.value;
  if (tab.value !== "Check" || !doubt?.at || doubt.floor !== floorNumber.value) return null;
  if (lens.kind !== "plan") return null;
  const [thing, pixel] = [thingOf(doubt), lens.project(raised(doubt.at))];
  if (thing && "rings" in thing) return <path class="doubted" d={pathOnFloor(lens, thing.rings)} />;
  return pixel ? <circle class="doubted" cx={pixel[0]} cy={pixel[1]} r={16} /> : null;
}

export function showDoubt(doubt: Doubt): void {
  const on = home.value.floors[doubt.floor ?? -1];
  if (!on) return;
  batch(() => {
    show(home.value.floors.indexOf(on));
    const thing = thingOf(doubt);
    if (thing) turnTo(thing);
    else enterFloor(on);
  });
}

function mend(doubt: Doubt): void {
  showDoubt(doubt);
  const thing = thingOf(doubt);
  if (thing) select(thing.kind, thing.at);
}

const roomOf = ({ at }: Doubt) => (at ? shapeAt(floor.value.rooms, at) : undefined);

function thingOf({ at, tool }: Doubt) {
  if (!at) return undefined;
  return thingAt(floor.value, {
    point: raised(at),
    on: tool === "rename" ? "ceiling" : "plan",
    reach: 0.1,
  });
}
