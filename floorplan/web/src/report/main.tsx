// report.html. Until this runs, and on paper, the page is its sheets and its tables.

import { useSignal } from "@preact/signals";
import { List, Ruler as RulerIcon } from "lucide-preact";
import { render } from "preact";
import { FloorTabs } from "../viewer/FloorTabs.tsx";
import { flat } from "../viewer/geometry.ts";
import { Hint } from "../viewer/Hint.tsx";
import { shapeAt } from "../viewer/home.ts";
import { IconButton } from "../viewer/IconButton.tsx";
import { keepViewLinked, showLinkedView } from "../viewer/link.ts";
import type { Extras } from "../viewer/Pane.tsx";
import { PlanMap } from "../viewer/PlanMap.tsx";
import { Ruler } from "../viewer/Ruler.tsx";
import { Scene } from "../viewer/Scene.tsx";
import { enterRoom, floor, home, setTool, tool } from "../viewer/state.ts";
import { embedded } from "./embedded.ts";
import { Tables } from "./Tables.tsx";
import "../viewer/viewer.css";
import "./report.css";

const extras: Extras = {
  onTap({ point, on, reach }) {
    const room = shapeAt(floor.value.rooms, flat(point), reach);
    if (room && (on === "plan" || on === "model")) enterRoom(floor.value, room);
  },
};

function Report() {
  const showsTables = useSignal(false);
  const logo = document.querySelector<HTMLImageElement>("#logo");
  return (
    <div class="app">
      <header>
        {logo && <img src={logo.src} alt="" />}
        <h1>{document.title}</h1>
        <IconButton
          worded
          icon={RulerIcon}
          label="Measure"
          pressed={!!tool.value}
          onClick={() => setTool(tool.value ? undefined : new Ruler())}
        />
        <IconButton
          worded
          icon={List}
          label="Rooms and areas"
          onClick={() => (showsTables.value = true)}
        />
      </header>
      <Hint />
      <main>
        <section class="map">
          <FloorTabs />
          <PlanMap extras={extras} />
        </section>
        <Scene sources={embedded} extras={extras} />
      </main>
      {showsTables.value && <Tables onClose={() => (showsTables.value = false)} />}
    </div>
  );
}

home.value = JSON.parse(document.getElementById("home")?.textContent ?? "");
showLinkedView();
keepViewLinked();
render(<Report />, document.body.appendChild(document.createElement("div")));
document.body.classList.add("running");
