import type { FightView, Standing } from "../../engine/index.js";
import { spaced, titled } from "../controls/words.js";

export function Conditions({ conditions }: Pick<Standing, "conditions">) {
  return (
    <>
      {conditions.map(({ outcome, by, details }) => (
        <span key={outcome} class="condition">
          <b>{titled(outcome)}</b>{" "}
          {spaced([...(by === null ? [] : [`by ${by}`]), ...details].join(", "))}
        </span>
      ))}
    </>
  );
}

interface TileProps {
  standing: Standing;
  /** A caster who has run out of something should see so. For the undead a 0 is only clutter. */
  isCaster: boolean;
  onChoose: (standing: Standing) => void;
}

function Tile({ standing, isCaster, onChoose }: TileProps) {
  const { name, stats, conditions, is_gone } = standing;
  const state = is_gone ? "gone" : conditions.length > 0 ? "affected" : "";
  return (
    <li>
      <button
        type="button"
        class={`creature ${state}`}
        aria-haspopup="dialog"
        onClick={() => onChoose(standing)}
      >
        <span class="creature-name">{name}</span>{" "}
        {!is_gone && (
          <span class="creature-stats">
            {stats
              .filter(({ value }) => isCaster || value !== 0)
              .map(({ name, value }) => (
                <span key={name}>
                  {spaced(name)} <b>{String(value)}</b>{" "}
                </span>
              ))}
          </span>
        )}
        <Conditions conditions={conditions} />
      </button>
    </li>
  );
}

/** Everyone in the fight, and what they carry. */
export function Creatures({ view, onChoose }: { view: FightView } & Pick<TileProps, "onChoose">) {
  const tiles = (side: Standing[]) =>
    side.map((each) => (
      <Tile
        key={each.labels[0]}
        standing={each}
        isCaster={side === view.casters}
        onChoose={onChoose}
      />
    ));
  return (
    <>
      <ul class="creatures casters" aria-label="Casters">
        {tiles(view.casters)}
      </ul>
      <h2 class="overline">Undead</h2>
      <ul class="creatures" aria-label="Undead">
        {tiles(view.undead)}
      </ul>
      {view.more > 0 && (
        <p class="soft small">
          And {view.more} more. Actions reach them all, and a command can name any of them.
        </p>
      )}
    </>
  );
}
