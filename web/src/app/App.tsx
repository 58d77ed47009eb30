import "./app.css";

import type { ComponentType } from "preact";
import { useErrorBoundary, useLayoutEffect, useRef } from "preact/hooks";

import { About } from "../about/About.js";
import { Button } from "../controls/Button.js";
import { DropZone } from "../files/DropZone.js";
import { FilesScreen } from "../files/FilesScreen.js";
import { Handout } from "../handout/Handout.js";
import { Learn } from "../learn/Learn.js";
import { Play } from "../play/Play.js";
import { Reader } from "../reader/Reader.js";
import { sitting, visit } from "../state/desk.js";
import { type Screen, screen } from "../state/navigation.js";
import { Write } from "../write/Write.js";
import { StorageBanners, VisitBanner } from "./Banners.js";
import { Header } from "./Header.js";
import { Notices } from "./Notices.js";

const SCREENS: Record<Screen, ComponentType> = {
  write: Write,
  handout: Handout,
  play: Play,
  learn: Learn,
  files: FilesScreen,
  about: About,
  reader: Reader,
};

/** One screen. If it breaks, the way to the others and to the user's files is still there. */
function Guarded({ name }: { name: Screen }) {
  const [error, retry] = useErrorBoundary((error) => reportError(error)) as [unknown, () => void];
  const Shown = SCREENS[name];
  if (!error) return <Shown />;
  return (
    <div class="page stack">
      <h1>This screen could not be drawn</h1>
      <p>Your files are as they were.</p>
      <div class="row">
        <Button onClick={retry}>Try again</Button>
      </div>
    </div>
  );
}

export function App() {
  const hasNoPage = screen.value === "reader" && visit.value?.source !== "page";
  const name = hasNoPage ? "write" : screen.value;
  const isWorkbench = name !== "reader";

  const main = useRef<HTMLElement>(null);
  const key = `${name} ${sitting.value}`;
  const firstKey = useRef(key);
  useLayoutEffect(() => {
    // What had the focus may have gone with the last screen.
    const isLost = document.activeElement === document.body;
    if (isLost && key !== firstKey.current) main.current?.focus({ preventScroll: true });
  }, [key]);

  return (
    <div class="app">
      {isWorkbench && <Header current={name} />}
      <StorageBanners />
      {isWorkbench && <VisitBanner />}
      <main key={key} ref={main} data-screen={name} tabIndex={-1}>
        <Guarded name={name} />
      </main>
      <Notices />
      {isWorkbench && <DropZone />}
    </div>
  );
}
