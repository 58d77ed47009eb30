import { Button } from "../controls/Button.js";
import { Icon } from "../controls/Icon.js";
import { Message } from "../controls/Problems.js";
import { dismiss, notices } from "../state/notices.js";

/** Older notices come back into sight as these are dismissed. */
const MOST_SHOWN = 3;

export function Notices() {
  return (
    <div class="notices no-print" role="log" aria-label="Notices">
      {notices.value.slice(-MOST_SHOWN).map((notice) => (
        <div key={notice} class="notice" role={notice.isTrouble ? "alert" : undefined}>
          <Icon name={notice.isTrouble ? "warning" : "tick"} />
          <p>
            <Message text={notice.text} />
          </p>
          {notice.action && (
            <Button
              onClick={() => {
                dismiss(notice);
                notice.action?.run();
              }}
            >
              {notice.action.label}
            </Button>
          )}
          <Button look="quiet" icon="close" label="Dismiss" onClick={() => dismiss(notice)} />
        </div>
      ))}
    </div>
  );
}
