// The panels, or in their place whatever is selected.

import { useComputed } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { tool } from "../../viewer/state.ts";
import { deselect, selected } from "../selection.ts";
import { state } from "../session.ts";
import { Doubts, showDoubt } from "./Doubts.tsx";
import { Floors } from "./Floors.tsx";
import { Inspector } from "./Inspector.tsx";
import { currentDoubt, keyOf, TABS, tab, unchecked } from "./navigation.ts";
import { Photos } from "./Photos.tsx";
import { Sheet } from "./Sheet.tsx";

const PANELS = { Check: Doubts, Floors, Photos, Sheet };

export function Sidebar() {
  // The view goes to each new doubt, unless the user is busy with something else.
  const key = useComputed(() => currentDoubt.value && keyOf(currentDoubt.value)).value;
  useEffect(() => {
    const isLed = tab.value === "Check" && !selected.value && !tool.value;
    if (isLed && currentDoubt.value) showDoubt(currentDoubt.value);
  }, [key, tab.value]);

  const { misfits = [], leftOut = [] } = state.value ?? {};
  const counts = {
    Check: unchecked.value.length + misfits.length,
    Floors: 0,
    Photos: leftOut.length,
    Sheet: 0,
  };
  const Panel = PANELS[tab.value];
  const open = (name: typeof tab.value) => () => {
    deselect();
    tab.value = name;
  };
  return (
    <aside>
      <nav class="tabs" aria-label="Panels">
        {TABS.map((name) => (
          <button
            type="button"
            key={name}
            aria-label={name}
            aria-current={name === tab.value && !selected.value}
            onClick={open(name)}
          >
            {name}
            {counts[name] > 0 && <span class="count">{counts[name]}</span>}
          </button>
        ))}
      </nav>
      {selected.value ? <Inspector thing={selected.value} /> : <Panel />}
    </aside>
  );
}
