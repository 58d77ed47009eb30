import "./learn.css";

import type { MarkedToken } from "marked";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";

import { Segments } from "../controls/fields.js";
import { Fold } from "../controls/Fold.js";
import { drawn } from "./Markdown.js";
import {
  anchorOf,
  FURTHER_PAGES,
  MAIN_PAGES,
  type ManualPage,
  type Bookmark,
  place,
  plainText,
  rememberPage,
  turnTo,
} from "./pages.js";

/** How far down each page its reader was, for coming back from an example. */
const scrolled = new Map<ManualPage, number>();
let arrivedAt: Bookmark | undefined;

function Contents({ page }: { page: ManualPage }) {
  const headings = (page.tokens as MarkedToken[]).flatMap((token) =>
    token.type === "heading" && token.depth === 2 ? [token.tokens] : [],
  );
  return (
    <ul class="contents">
      {headings.map((heading) => (
        <li>
          <button type="button" role="link" onClick={() => turnTo(page, anchorOf(heading))}>
            {plainText(heading)}
          </button>
        </li>
      ))}
    </ul>
  );
}

/** The manual, from the same Markdown as `docs/`. */
export function Learn() {
  const here = place.value;
  const { page, anchor } = here;
  const article = useRef<HTMLElement>(null);
  const elements = useMemo(() => drawn(page.tokens), [page]);

  const isWide = matchMedia("(width >= 900px)").matches;

  useLayoutEffect(rememberPage, []);
  useLayoutEffect(() => {
    const main = article.current?.closest("main");
    if (!main) return;
    const headings = [...main.querySelectorAll<HTMLElement>("[data-anchor]")];
    const heading = headings.find(({ dataset }) => dataset.anchor === anchor);
    if (heading && arrivedAt !== here) {
      heading.scrollIntoView();
      heading.focus();
    } else {
      main.scrollTo(0, scrolled.get(page) ?? 0);
      if (arrivedAt && document.activeElement === document.body) {
        article.current?.focus({ preventScroll: true });
      }
    }
    arrivedAt = here;

    const note = () => {
      if (place.peek() === here && article.current?.isConnected) scrolled.set(page, main.scrollTop);
    };
    // A tap can lead away before the scroll that led up to it is told of.
    const listening = new AbortController();
    for (const event of ["scroll", "click"])
      main.addEventListener(event, note, { capture: true, signal: listening.signal });
    return () => listening.abort();
  }, [here]);

  return (
    <div class="learn">
      <nav class="learn-nav no-print" aria-label="Manual">
        <Segments
          label="Page"
          value={page.file}
          options={MAIN_PAGES.map(({ file, label }) => ({ value: file, label }))}
          onChange={(chosen) => turnTo(MAIN_PAGES.find(({ file }) => file === chosen) ?? page)}
        />
        <Fold key={page.file} summary="On this page" startsOpen={isWide}>
          <Contents page={page} />
        </Fold>
        <Fold key={page.label} summary="More pages" startsOpen={isWide}>
          <ul class="contents">
            {FURTHER_PAGES.map((further) => (
              <li key={further.file}>
                <button
                  type="button"
                  role="link"
                  aria-current={further === page}
                  onClick={() => turnTo(further)}
                >
                  {further.label}
                </button>
              </li>
            ))}
          </ul>
        </Fold>
      </nav>
      <article key={page} ref={article} class="prose" aria-label={page.label} tabIndex={-1}>
        {elements}
      </article>
    </div>
  );
}
