import { useState } from "preact/hooks";

import { Button } from "../controls/Button.js";
import { Icon, type IconName } from "../controls/Icon.js";
import { ShareDialog } from "../share/ShareDialog.js";
import { goTo, type Screen } from "../state/navigation.js";

const PLACES: { screen: Screen; label: string; icon: IconName }[] = [
  { screen: "write", label: "Rule", icon: "quill" },
  { screen: "handout", label: "Handout", icon: "sheet" },
  { screen: "play", label: "Play", icon: "die" },
  { screen: "learn", label: "Learn", icon: "book" },
  { screen: "files", label: "Files", icon: "folder" },
];

export function Header({ current }: { current: Screen }) {
  const [isSharing, setSharing] = useState(false);
  return (
    <>
      <header class="header no-print">
        <p class="brand">
          <Icon name="die" />
          Rebuke
          <span class="tagline">house rules for turning undead</span>
        </p>
        <nav class="places" aria-label="Screens">
          {PLACES.map(({ screen, label, icon }) => (
            <button
              key={screen}
              type="button"
              aria-current={screen === current ? "page" : undefined}
              onClick={() => goTo(screen)}
            >
              <Icon name={icon} />
              {label}
            </button>
          ))}
        </nav>
        <div class="header-end">
          <button
            type="button"
            class="header-link"
            aria-current={current === "about" ? "page" : undefined}
            onClick={() => goTo("about")}
          >
            About
          </button>
          <Button icon="share" onClick={() => setSharing(true)}>
            Share
          </Button>
        </div>
      </header>
      {isSharing && <ShareDialog onClose={() => setSharing(false)} />}
    </>
  );
}
