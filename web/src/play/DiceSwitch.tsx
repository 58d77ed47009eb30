import { Segments } from "../controls/fields.js";

interface DiceProps {
  areReal: boolean;
  onChange: (areReal: boolean) => void;
}

export function DiceSwitch({ areReal, onChange }: DiceProps) {
  const value = areReal ? "real" : "rolled";
  return (
    <Segments
      label="Dice"
      value={value}
      options={[
        { value: "real", label: "My dice" },
        { value: "rolled", label: "Roll for me" },
      ]}
      onChange={(chosen) => {
        if (chosen !== value) onChange(chosen === "real");
      }}
    />
  );
}
