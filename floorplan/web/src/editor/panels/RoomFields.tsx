import type { Room } from "../../viewer/home.ts";
import { heartOf } from "../../viewer/sight.ts";
import { floorNumber, setTool } from "../../viewer/state.ts";
import { TextField, Tick } from "../fields.tsx";
import { change, changeFloor } from "../session.ts";
import { SplitRoom } from "../tools/Drawing.tsx";
import { MergeRooms } from "../tools/MergeRooms.tsx";

const USUAL_NAMES = [
  "Bedroom",
  "Bathroom",
  "Closet",
  "Hall",
  "Kitchen",
  "Living room",
  "Dining room",
  "Office",
  "Laundry",
];

export function RoomName({ room }: { room: Room }) {
  const place = { floor: floorNumber.value, at: heartOf(room.rings) };
  const rename = async (name: string) => !!name && change({ action: "renameroom", ...place, name });
  return (
    <>
      <div class="chips">
        {USUAL_NAMES.map((name) => (
          <button type="button" key={name} onClick={() => rename(name)}>
            {name}
          </button>
        ))}
      </div>
      <TextField label="Name" value={room.name} onSave={rename} />
    </>
  );
}

export function RoomFields({ room }: { room: Room }) {
  const at = heartOf(room.rings);
  return (
    <>
      <RoomName room={room} />
      <Tick
        label="Count it in the totals"
        checked={room.counted}
        onSave={(counted) => changeFloor({ action: "countroom", at, counted })}
      />
      <div class="row">
        <button type="button" onClick={() => setTool(new MergeRooms(at))}>
          Merge with…
        </button>
        <button type="button" onClick={() => setTool(new SplitRoom())}>
          Split…
        </button>
      </div>
    </>
  );
}
