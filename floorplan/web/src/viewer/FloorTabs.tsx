import { useEffect, useRef } from "preact/hooks";
import { camera, enterFloor, floorNumber, home, show } from "./state.ts";

export function FloorTabs() {
  const current = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    current.current?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [floorNumber.value]);
  return (
    <nav class="floors" aria-label="Floors" hidden={home.value.floors.length < 2}>
      {home.value.floors.map((floor, k) => (
        <button
          type="button"
          key={k}
          ref={k === floorNumber.value ? current : undefined}
          class={floor.joined ? undefined : "apart"}
          aria-pressed={k === floorNumber.value}
          onClick={() => (camera.value ? enterFloor(floor) : show(k))}
        >
          {floor.name}
        </button>
      ))}
    </nav>
  );
}
