import { batch } from "@preact/signals";

import { Button } from "../controls/Button.js";
import { download } from "../controls/download.js";
import { Icon } from "../controls/Icon.js";
import { endVisit, keepVisit, visit } from "../state/desk.js";
import { goTo } from "../state/navigation.js";
import { removeOwn, unreadable } from "../state/own.js";
import { storageTrouble } from "../state/storage.js";

const VISITS = {
  link: "This rule came in a link.",
  page: "This rule came in a saved page.",
  example: "This is an example.",
};

const TROUBLES = {
  blocked: "This browser is not letting the page keep anything.",
  full: "This browser has no room to keep your latest changes.",
};

function backToLesson(): void {
  batch(() => {
    endVisit();
    goTo("learn");
  });
}

export function VisitBanner() {
  if (!visit.value) return null;
  return (
    <aside class="banner no-print" aria-label="Not your own rule">
      <p>
        <b>{VISITS[visit.value.source]}</b> Your own work is untouched.
      </p>
      <div class="row">
        <Button onClick={() => keepVisit()}>Keep a copy</Button>
        {visit.value.source === "example" && (
          <Button look="quiet" onClick={backToLesson}>
            Back to the lesson
          </Button>
        )}
        <Button look="quiet" onClick={endVisit}>
          Back to my rules
        </Button>
      </div>
    </aside>
  );
}

/** Says at once when work will not be kept, or could not be read back. */
export function StorageBanners() {
  const trouble = storageTrouble.value;
  const [name, raw] = [...unreadable.value][0] ?? [];
  return (
    <div role="alert" class="no-print">
      {trouble && (
        <div class="banner trouble">
          <Icon name="warning" />
          <p>
            <b>{TROUBLES[trouble]}</b> Download your work before you close or reload it.
          </p>
          <Button onClick={() => goTo("files")}>Go to my files</Button>
        </div>
      )}
      {name !== undefined && raw !== undefined && (
        <div class="banner trouble">
          <Icon name="warning" />
          <p>
            <b>The kept copy of {name} cannot be read.</b> It is damaged, or from a newer Rebuke.
          </p>
          <div class="row">
            <Button onClick={() => download(`${name}.txt`, raw)}>Download what is there</Button>
            <Button look="quiet" onClick={() => removeOwn(name)}>
              Discard it
            </Button>
          </div>
        </div>
      )}
    </div>
  );
}
