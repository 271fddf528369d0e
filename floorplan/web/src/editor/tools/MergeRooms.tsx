import { flat, type Point } from "../../viewer/geometry.ts";
import { shapeAt } from "../../viewer/home.ts";
import { type Hit, type Lens, pathOnFloor } from "../../viewer/lens.ts";
import { heartOf } from "../../viewer/sight.ts";
import { floor, hover, setTool, type Tool } from "../../viewer/state.ts";
import { select } from "../selection.ts";
import { changeFloor } from "../session.ts";

export class MergeRooms implements Tool {
  name = "Merge";

  /** `at` is in the room that is kept. */
  constructor(private readonly at: Point) {}

  hint = () => "Pick the room to merge it with.";
  clear = () => setTool();

  tap(hit: Hit): void {
    const other = this.otherAt(hit);
    if (!other) return;
    changeFloor({ action: "mergerooms", at: this.at, other: heartOf(other.rings) }, () => {
      setTool();
      select("room", this.at);
    });
  }

  marks(lens: Lens) {
    const rooms = [shapeAt(floor.value.rooms, this.at), hover.value && this.otherAt(hover.value)];
    return (
      <path
        class="selected area"
        d={pathOnFloor(
          lens,
          rooms.flatMap((room) => room?.rings ?? []),
        )}
      />
    );
  }

  /** In a panorama, a wall or a door stands for the room behind it. */
  private otherAt({ point, on, reach }: Hit) {
    const own = shapeAt(floor.value.rooms, this.at);
    const others = floor.value.rooms.filter((room) => room !== own);
    return shapeAt(others, flat(point), on === "wall" ? 0.5 : reach / 2);
  }
}
