import {
  AppWindow,
  Bath,
  BrickWall,
  ChartNoAxesColumnIncreasing,
  DoorOpen,
  type LucideIcon,
  Ruler as RulerIcon,
  Scaling,
  SquareSplitHorizontal,
} from "lucide-preact";
import { Ruler } from "../viewer/Ruler.tsx";
import { setTool, type Tool, tool } from "../viewer/state.ts";
import { deselect } from "./selection.ts";
import { AddOpening } from "./tools/AddOpening.tsx";
import { AddFixture, AddStairs, AddWall, SplitRoom, Tape } from "./tools/Drawing.tsx";

const TOOLS: [LucideIcon, string, () => Tool][] = [
  [DoorOpen, "Add a door", () => new AddOpening("door")],
  [AppWindow, "Add a window", () => new AddOpening("window")],
  [BrickWall, "Add a wall", () => new AddWall()],
  [SquareSplitHorizontal, "Split a room", () => new SplitRoom()],
  [ChartNoAxesColumnIncreasing, "Add stairs", () => new AddStairs()],
  [Bath, "Add a fixture", () => new AddFixture()],
  [Scaling, "Set the scale from a taped length", () => new Tape()],
  [RulerIcon, "Measure", () => new Ruler()],
];

export function Toolbar() {
  return (
    <div class="toolbar" role="toolbar" aria-label="Tools">
      {TOOLS.map(([Icon, title, make]) => {
        const { name } = make();
        const isOn = tool.value?.name === name;
        function toggle() {
          deselect();
          setTool(isOn ? undefined : make());
        }
        return (
          <button type="button" key={name} title={title} aria-pressed={isOn} onClick={toggle}>
            <Icon size={18} aria-hidden="true" />
            {name}
          </button>
        );
      })}
    </div>
  );
}
