// What can be done to the selected thing.

import { Trash2, X } from "lucide-preact";
import { IconButton } from "../../viewer/IconButton.tsx";
import { remove } from "../edits.ts";
import { capitalised } from "../fields.tsx";
import { deselect, type Selected } from "../selection.ts";
import { OpeningFields } from "./OpeningFields.tsx";
import { RoomFields } from "./RoomFields.tsx";
import { WallFields } from "./WallFields.tsx";

export function Inspector({ thing }: { thing: Selected }) {
  const title = "name" in thing ? thing.name : thing.kind;
  return (
    <section class="panel inspector" aria-label="Selection">
      <header class="row">
        <h2>
          {thing.kind === "room" ? `${thing.room.name}, ${thing.room.area}` : capitalised(title)}
        </h2>
        {thing.kind !== "room" && (
          <IconButton worded icon={Trash2} label="Delete" onClick={() => remove(thing)} />
        )}
        <IconButton icon={X} label="Done" onClick={deselect} />
      </header>
      {thing.kind === "room" && <RoomFields key={`${thing.at}`} room={thing.room} />}
      {thing.kind === "wall" && <WallFields key={`${thing.face}`} wall={thing} />}
      {"opening" in thing && <OpeningFields key={`${thing.at}`} thing={thing} />}
    </section>
  );
}
