// Says what the tool wants next, and is the way out of it.

import { X } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { IconButton } from "./IconButton.tsx";
import { setTool, tool } from "./state.ts";

export function Hint() {
  useEffect(() => {
    const leave = (event: KeyboardEvent) => event.key === "Escape" && setTool();
    addEventListener("keydown", leave);
    return () => removeEventListener("keydown", leave);
  }, []);
  return (
    <div class="hint" role="status" hidden={!tool.value}>
      {tool.value?.hint()}
      <IconButton icon={X} label="Stop" onClick={() => setTool()} />
    </div>
  );
}
