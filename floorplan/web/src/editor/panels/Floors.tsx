// The storeys' names and order, and the groups that lie apart.

import { ArrowDown, ArrowUp } from "lucide-preact";
import { IconButton } from "../../viewer/IconButton.tsx";
import { home } from "../../viewer/state.ts";
import { TextField } from "../fields.tsx";
import { change, state } from "../session.ts";
import { startAttaching } from "../tools/Attach.tsx";

export function Floors() {
  const { floors } = home.value;
  const storeys = floors.flatMap(({ joined }, k) => (joined ? [k] : []));
  const rename = (floor: number) => async (name: string) =>
    !!name && change({ action: "namefloor", floor, name });
  const swap = (lower: number) => () =>
    change({
      action: "orderfloors",
      floors: storeys.toSpliced(lower, 2, ...storeys.slice(lower, lower + 2).reverse()),
    });
  return (
    <section class="panel" aria-label="Floors">
      {storeys
        .map((number, level) => {
          const name = floors[number]?.name ?? "";
          return (
            <div class="row storey" key={name}>
              <TextField label={`Storey ${level + 1}`} value={name} onSave={rename(number)} />
              <IconButton
                icon={ArrowUp}
                label={`Move ${name} up`}
                disabled={level === storeys.length - 1}
                onClick={swap(level)}
              />
              <IconButton
                icon={ArrowDown}
                label={`Move ${name} down`}
                disabled={!level}
                onClick={swap(level - 1)}
              />
            </div>
          );
        })
        .reverse()}
      {floors.map(({ name, joined }, number) =>
        joined ? null : (
          <div class="card" key={name}>
            <h2>{name}</h2>
            <p>It lies apart: {state.value?.plan?.floors[number]?.apart_because}.</p>
            <button type="button" class="primary" onClick={() => startAttaching(number)}>
              Join it
            </button>
            <TextField
              label="Or make it a storey, named"
              value=""
              placeholder="Basement"
              onSave={rename(number)}
            />
          </div>
        ),
      )}
    </section>
  );
}
