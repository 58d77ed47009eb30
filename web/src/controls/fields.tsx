import { useId } from "preact/hooks";

interface FieldProps<Value> {
  label: string;
  value: Value;
  onChange: (value: Value) => void;
}

export interface Option<Value extends string = string> {
  value: Value;
  label: string;
}

interface TextFieldProps extends FieldProps<string> {
  placeholder?: string;
  inputMode?: "numeric" | "search";
  autofocus?: boolean;
}

/** A line of text. `onChange` hears every keystroke. */
export function TextField({ label, onChange, ...rest }: TextFieldProps) {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <input
        id={id}
        class="input"
        type="text"
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
        onInput={(event) => onChange(event.currentTarget.value)}
        {...rest}
      />
    </div>
  );
}

/** A choice from a list. A value that the list lacks is shown too, since it is still in force. */
export function SelectField(props: FieldProps<string> & { options: Option[] }) {
  const { label, value, onChange, options } = props;
  const id = useId();
  const isListed = options.some((option) => option.value === value);
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <select
        id={id}
        class="input"
        value={value}
        onChange={(event) => onChange(event.currentTarget.value)}
      >
        {(isListed ? options : [...options, { value, label: value }]).map((option) => (
          <option key={option.value} value={option.value}>
            {option.label}
          </option>
        ))}
      </select>
    </div>
  );
}

export function Checkbox({ label, value, onChange }: FieldProps<boolean>) {
  return (
    <label class="check">
      <input
        type="checkbox"
        checked={value}
        onChange={(event) => onChange(event.currentTarget.checked)}
      />
      {label}
    </label>
  );
}

/** A choice among a few, all in sight. */
export function Segments<Value extends string>(
  props: FieldProps<Value> & { options: Option<Value>[] },
) {
  return (
    <div class="segments" role="group" aria-label={props.label}>
      {props.options.map(({ value, label }) => (
        <button
          key={value}
          type="button"
          aria-pressed={value === props.value}
          onClick={() => props.onChange(value)}
        >
          {label}
        </button>
      ))}
    </div>
  );
}
