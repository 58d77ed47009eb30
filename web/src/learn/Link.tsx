// A link of the manual. The address's fragment belongs to shared rules, so none of these sets it.

import type { ComponentChildren } from "preact";

import { openExample } from "../state/desk.js";
import { goTo, type Screen } from "../state/navigation.js";
import { PAGES, place, turnTo } from "./pages.js";

const HOUSE_RULES = import.meta.glob<string>("../../../examples/house-rules/*.turn", {
  query: "?raw",
  import: "default",
  eager: true,
});

/** Pages that are left out, and the screens that do what they describe. */
const SCREENS = new Map<string, Screen>([
  ["comparing.md", "write"],
  ["odds.md", "write"],
  ["../CREDITS.md", "about"],
]);

/** How the workbench follows a link, if it can. */
function follower(href: string): (() => void) | undefined {
  const [path = "", anchor] = href.split("#");
  const page = path === "" ? place.peek().page : PAGES.find(({ file }) => file === path);
  if (page) return () => turnTo(page, anchor);

  const screen = SCREENS.get(path);
  if (screen) return () => goTo(screen);

  const rule = HOUSE_RULES[`../../${path}`];
  const name = path.slice(path.lastIndexOf("/") + 1);
  return rule === undefined
    ? undefined
    : () => openExample(new Map([[name, rule]]), { rules: name });
}

interface LinkProps {
  href: string;
  /** Its words, without their marks. */
  text: string;
  children: ComponentChildren;
}

/** A link that cannot be followed is plain text, which says where to look. */
export function Link({ href, text, children }: LinkProps) {
  if (href.startsWith("https://")) {
    return (
      <a href={href} target="_blank" rel="noreferrer">
        {children}
      </a>
    );
  }
  const follow = follower(href);
  if (follow) {
    return (
      <button type="button" role="link" class="manual-link" onClick={follow}>
        {children}
      </button>
    );
  }
  const [path = ""] = href.split("#");
  const file = path.startsWith("../") ? path.slice("../".length) : `docs/${path}`;
  return (
    <>
      {children} <span class="soft small">({file !== text && `${file}, `}in Rebuke’s source)</span>
    </>
  );
}
