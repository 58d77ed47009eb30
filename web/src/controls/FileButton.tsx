import { useRef } from "preact/hooks";

import { Button, type ButtonProps } from "./Button.js";

/** A button that has the user choose some files. */
export function FileButton({
  onChoose,
  ...rest
}: ButtonProps & { onChoose: (chosen: File[]) => void }) {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <Button icon="folder" {...rest} onClick={() => input.current?.click()} />
      <input
        ref={input}
        type="file"
        multiple
        hidden
        onChange={({ currentTarget }) => {
          onChoose([...(currentTarget.files ?? [])]);
          currentTarget.value = "";
        }}
      />
    </>
  );
}
