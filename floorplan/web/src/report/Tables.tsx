// The page's own tables of rooms and areas, in which a room's name then leads into it.

import { useLayoutEffect, useRef } from "preact/hooks";
import { Dialog } from "../viewer/Dialog.tsx";
import { enterRoom, home } from "../viewer/state.ts";

export function Tables({ onClose }: { onClose(): void }) {
  const holder = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const tables = [...(document.getElementById("tables")?.children ?? [])];
    holder.current?.append(...tables.map((each) => each.cloneNode(true)));
    for (const cell of holder.current?.querySelectorAll<HTMLElement>("[data-room]") ?? []) {
      const floor = home.value.floors[Number(cell.dataset.floor)];
      const room = floor?.rooms[Number(cell.dataset.room)];
      if (!floor || !room) continue;
      const button = Object.assign(document.createElement("button"), { textContent: room.name });
      button.addEventListener("click", () => {
        enterRoom(floor, room);
        onClose();
      });
      cell.replaceChildren(button);
    }
  }, []);
  return (
    <Dialog title="Rooms and areas" onClose={onClose}>
      <div ref={holder} />
    </Dialog>
  );
}
