import { useSignal } from "@preact/signals";
import { along, between, distance } from "../../viewer/geometry.ts";
import { lengthText } from "../../viewer/units.ts";
import { type SelectedOf, select } from "../selection.ts";
import { changeFloor } from "../session.ts";

export function WallFields({ wall: { face } }: { wall: SelectedOf<"wall"> }) {
  const typed = useSignal("");
  const [length, [start, end]] = [typed.value.trim(), face];
  const [x, y] = along(face);
  const isLevel = Math.abs(x) > Math.abs(y);
  // How far along the face each end lies, as the plan shows them.
  const first = Number((isLevel ? x : -y) < 0);
  const ends = [
    [isLevel ? "left" : "top", first],
    [isLevel ? "right" : "bottom", 1 - first],
  ] as const;

  function moveEnd(share: number) {
    const [near, far] = [between(face, 0.25 + share / 2), between(face, 0.95 - 0.9 * share)];
    changeFloor({ action: "walllength", at: near, length }, () => select("wall", far));
  }

  return (
    <>
      <label class="field">
        Length
        <input
          placeholder={lengthText(distance(start, end))}
          onInput={(event) => (typed.value = event.currentTarget.value)}
        />
      </label>
      <div class="chips">
        {ends.map(([name, share]) => (
          <button type="button" key={name} disabled={!length} onClick={() => moveEnd(share)}>
            {`Move its ${name} end`}
          </button>
        ))}
        <button
          type="button"
          disabled={!length}
          onClick={() => changeFloor({ action: "tape", start, end, length })}
        >
          Scale the whole plan
        </button>
      </div>
      <p class="aside">Type its true length, or drag the handle to move the wall.</p>
    </>
  );
}
