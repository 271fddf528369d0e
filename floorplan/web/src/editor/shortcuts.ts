import { remove } from "./edits.ts";
import { deselect, selected } from "./selection.ts";
import { redo, state, undo } from "./session.ts";

/** In a field or a dialog, the keys are its own. */
export function onShortcut(event: KeyboardEvent): void {
  if ((event.target as Element).closest("input:not([type=checkbox]), textarea, select, dialog"))
    return;
  const key = `${event.ctrlKey || event.metaKey ? "Control+" : ""}${event.key.toLowerCase()}`;
  const isRedo = key === "Control+y" || (key === "Control+z" && event.shiftKey);
  if (isRedo && state.value?.canRedo) redo();
  else if (!isRedo && key === "Control+z" && state.value?.canUndo) undo();
  else if (key === "escape") deselect();
  else if ((key === "delete" || key === "backspace") && selected.value && !event.repeat)
    remove(selected.value);
  else return;
  event.preventDefault();
}
