import { useId } from "preact/hooks";

import { Button } from "./Button.js";

interface StepperProps {
  label: string;
  value: string;
  least?: number;
  most?: number;
  onChange: (value: string) => void;
}

/** A number that can be typed, or nudged with a thumb. */
export function Stepper({ label, value, least = 0, most = Infinity, onChange }: StepperProps) {
  const id = useId();
  function nudge(by: number) {
    const nudged = (Number(value) || 0) + by;
    onChange(String(Math.min(most, Math.max(least, nudged))));
  }
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <div class="stepper">
        <Button icon="minus" label={`${label}: one less`} onClick={() => nudge(-1)} />
        <input
          id={id}
          class="input"
          type="text"
          inputMode="numeric"
          autocomplete="off"
          value={value}
          onInput={(event) => onChange(event.currentTarget.value)}
        />
        <Button icon="plus" label={`${label}: one more`} onClick={() => nudge(1)} />
      </div>
    </div>
  );
}
