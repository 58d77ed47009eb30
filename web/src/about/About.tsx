import "./about.css";

import { Fold } from "../controls/Fold.js";
import { shippedGames } from "../state/games.js";
import { useAnswer } from "../state/useAnswer.js";
import { bundledNotices } from "../worker/page.js";

const KEYS = [
  { keys: "Alt + ↑ or ↓", does: "Nudge the number at the cursor" },
  { keys: "F1", does: "Say what the name at the cursor means" },
  { keys: "Ctrl + Space", does: "List the names that fit here" },
  { keys: "Shift + Alt + F", does: "Tidy the rule" },
  { keys: "Arrows, Enter", does: "Move about a grid, and open a square" },
];

function Licences() {
  const licences = useAnswer("licences", {}).value?.data.licences ?? [];
  return (
    <div class="sections">
      {licences.map(({ title, paragraphs }) => (
        <Fold key={title} summary={<h3>{title}</h3>}>
          <div class="document small-print licence">
            {paragraphs.map((paragraph) => (
              <p>{paragraph}</p>
            ))}
          </div>
        </Fold>
      ))}
      <Fold summary={<h3>The libraries in this page</h3>}>
        <div class="document small-print licence">{bundledNotices()}</div>
      </Fold>
    </div>
  );
}

export function About() {
  return (
    <div class="page stack about">
      <h1>About Rebuke</h1>
      <p>
        Write a house rule for turning undead in a few lines, see exactly what it does to the odds,
        and hand it to your players. It all runs on your own device: there is no account, and
        nothing is sent anywhere.
      </p>

      <h2>Keys</h2>
      <dl class="pairs">
        {KEYS.map(({ keys, does }) => (
          <div key={keys}>
            <dt>{keys}</dt>
            <dd>{does}</dd>
          </div>
        ))}
      </dl>

      <h2>Credits</h2>
      <dl class="pairs">
        {shippedGames().map(({ name, title, credits }) => (
          <div key={name}>
            <dt>{title}</dt>
            <dd>{credits.join(" ")}</dd>
          </div>
        ))}
        <div>
          <dt>Colours of the charts</dt>
          <dd>After Cynthia Brewer, and Masataka Okabe and Kei Ito.</dd>
        </div>
      </dl>

      <h2>Licences</h2>
      <Licences />
    </div>
  );
}
