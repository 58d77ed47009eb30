import { Button } from "../controls/Button.js";
import { rules } from "../state/desk.js";
import { goTo } from "../state/navigation.js";

/** What a saved page opens on, with no header. The desk has the page's rules, files and view. */
export function Reader() {
  return (
    <div class="page stack">
      <h1>{rules.value}</h1>
      <div class="row">
        <Button onClick={() => goTo("write")}>Open in the workbench</Button>
      </div>
    </div>
  );
}
