// The editor's page: the panels, the plan and the panorama.

import { effect } from "@preact/signals";
import { Download, Redo2, Undo2, X } from "lucide-preact";
import { render } from "preact";
import { useEffect } from "preact/hooks";
import { FloorTabs } from "../viewer/FloorTabs.tsx";
import { Hint } from "../viewer/Hint.tsx";
import { IconButton } from "../viewer/IconButton.tsx";
import { keepViewLinked, showLinkedView } from "../viewer/link.ts";
import type { Extras } from "../viewer/Pane.tsx";
import { PlanMap } from "../viewer/PlanMap.tsx";
import { Scene, type Sources } from "../viewer/Scene.tsx";
import { home, tool } from "../viewer/state.ts";
import { ask, pictureUrl } from "./api.ts";
import { DoubtMarks } from "./panels/Doubts.tsx";
import { Downloads } from "./panels/Downloads.tsx";
import { showsDownloads } from "./panels/navigation.ts";
import { Sidebar } from "./panels/Sidebar.tsx";
import { SelectionMarks } from "./SelectionMarks.tsx";
import { outranksCamera, selectAt, selected } from "./selection.ts";
import { follow, isCutOff, notice, redo, state, tasks, undo } from "./session.ts";
import { onShortcut } from "./shortcuts.ts";
import { Toolbar } from "./Toolbar.tsx";
import "../viewer/viewer.css";
import "./editor.css";

const WIDE = 1.6; // of a floor's width to its depth

const sources: Sources = {
  picture: pictureUrl,
  model: async () => (await ask("model.glb", { cache: "no-store" })).arrayBuffer(),
};

const extras: Extras = {
  onTap: selectAt,
  outranksCamera,
  marks(lens) {
    if (tool.value) return null;
    return selected.value ? <SelectionMarks lens={lens} /> : <DoubtMarks lens={lens} />;
  },
};

function Header() {
  const { title, canUndo, canRedo, viewer } = state.value ?? {};
  return (
    <header>
      <h1>{title ?? "Floor plan"}</h1>
      <IconButton icon={Undo2} label="Undo" disabled={!canUndo} onClick={undo} />
      <IconButton icon={Redo2} label="Redo" disabled={!canRedo} onClick={redo} />
      <IconButton
        worded
        icon={Download}
        label="Download"
        disabled={!viewer}
        onClick={() => (showsDownloads.value = true)}
      />
    </header>
  );
}

function Messages() {
  const [doing] = state.value || isCutOff.value ? tasks.value : ["Loading…"];
  return (
    <div class="messages">
      {isCutOff.value && (
        <p role="alert">
          The editor has stopped. Your changes are saved: run <code>floorplan edit</code> to go on.
        </p>
      )}
      {state.value?.error && (
        <p role="alert">{state.value.error} Mend the file, and this page will follow.</p>
      )}
      {notice.value && (
        <p role="alert">
          {notice.value}
          <IconButton icon={X} label="Dismiss" onClick={() => (notice.value = undefined)} />
        </p>
      )}
      {doing && (
        <p role="status" aria-busy="true">
          {doing}
        </p>
      )}
    </div>
  );
}

/** A long, low plan is larger above the panorama than beside it. */
function isWide(): boolean {
  const [left = 0, bottom = 0, right = 0, top = 0] = home.value.floors[0]?.bounds ?? [];
  return right - left > WIDE * (top - bottom);
}

function Workspace() {
  // After the sidebar has gone to the first doubt, so that a reload keeps its view.
  useEffect(() => {
    showLinkedView();
    keepViewLinked();
  }, []);
  return (
    <main
      data-wide={isWide()}
      class={tool.value ? "with-tool" : selected.value ? "with-selection" : undefined}
    >
      <Sidebar />
      <section class="map">
        <FloorTabs />
        <PlanMap extras={extras} />
        <Toolbar />
      </section>
      <Scene sources={sources} extras={extras} />
    </main>
  );
}

function Editor() {
  return (
    <div class="app">
      <Header />
      <Hint />
      {state.value?.viewer && <Workspace />}
      <Messages />
      {showsDownloads.value && <Downloads />}
    </div>
  );
}

effect(() => {
  if (state.value) document.title = `Editing ${state.value.title}`;
});
addEventListener("keydown", onShortcut);
addEventListener("beforeunload", (event) => tasks.value.length && event.preventDefault());
render(<Editor />, document.body.appendChild(document.createElement("div")));
follow();
