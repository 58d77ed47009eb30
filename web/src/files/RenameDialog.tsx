import { useState } from "preact/hooks";

import { Button } from "../controls/Button.js";
import { Dialog } from "../controls/Dialog.js";
import { TextField } from "../controls/fields.js";
import { stemOf } from "../state/names.js";
import { rename } from "./actions.js";

export function RenameDialog({ name, onClose }: { name: string; onClose: () => void }) {
  const [typed, setTyped] = useState(stemOf(name));
  const [refusal, setRefusal] = useState<string>();

  function submit(event: Event) {
    event.preventDefault();
    const reason = rename(name, typed);
    if (reason === undefined) onClose();
    else setRefusal(reason);
  }

  return (
    <Dialog title={`Rename ${name}`} onClose={onClose}>
      <form class="stack" onSubmit={submit}>
        <TextField label="New name" value={typed} onChange={setTyped} autofocus />
        {refusal ? (
          <p class="refusal" role="alert">
            {refusal}
          </p>
        ) : (
          <p class="soft small">Any other file that names this one will need the new name too.</p>
        )}
        <div class="row">
          <Button look="primary" type="submit">
            Rename
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
