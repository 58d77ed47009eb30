import { batch } from "@preact/signals";
import { useState } from "preact/hooks";

import type { Game } from "../../engine/index.js";
import { Button } from "../controls/Button.js";
import { Dialog } from "../controls/Dialog.js";
import { TextField } from "../controls/fields.js";
import { endVisit } from "../state/desk.js";
import { shippedGames } from "../state/games.js";
import { createRule, edit } from "./actions.js";

function wordsOf(text: string): string[] {
  return text
    .toLowerCase()
    .split(/[\s,:]+/)
    .filter(Boolean);
}

/** The games whose names have the most of these words, so that `D&D 5e rules` still finds some. */
function matching(games: Game[], search: string): Game[] {
  const wanted = wordsOf(search);
  const scores = games.map(({ name, title, other_names }) => {
    const known = wordsOf([name, title, ...other_names].join(" "));
    return wanted.filter((word) => known.some((other) => other.startsWith(word))).length;
  });
  const best = Math.max(...scores, Math.min(wanted.length, 1));
  return games.filter((_, at) => scores[at] === best);
}

export function GamePicker({ onClose }: { onClose: () => void }) {
  const [search, setSearch] = useState("");
  const games = shippedGames();
  const found = matching(games, search);

  function start(game: Game) {
    onClose();
    createRule(game);
  }

  function takeAsWritten(game: Game) {
    onClose();
    batch(() => {
      endVisit();
      edit(game.name);
    });
  }

  return (
    <Dialog title="Which game do you play?" onClose={onClose}>
      <TextField
        label="Find it by any name"
        placeholder="e.g. 5e, 3.5 or B/X"
        inputMode="search"
        autofocus={matchMedia("(pointer: fine)").matches}
        value={search}
        onChange={setSearch}
      />
      <p class="soft" role="status" hidden={found.length > 0}>
        {games.length === 0
          ? "Fetching the books…"
          : "No game goes by that name here. Start from the nearest, and change what differs."}
      </p>
      <ul class="games">
        {(found.length > 0 ? found : games).map((game) => (
          <li key={game.name}>
            <h3>{game.title}</h3>
            <p class="soft small">{game.about.join(" ")}</p>
            <div class="row">
              <Button
                label={`Start a house rule for ${game.title}`}
                icon="quill"
                onClick={() => start(game)}
              >
                Start a house rule
              </Button>
              <Button
                look="quiet"
                label={`Use as written: ${game.title}`}
                onClick={() => takeAsWritten(game)}
              >
                Use as written
              </Button>
            </div>
          </li>
        ))}
      </ul>
    </Dialog>
  );
}
