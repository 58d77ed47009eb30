import { useRef } from "preact/hooks";

import { Button, type ButtonProps } from "./Button.js";

interface FileButtonProps extends ButtonProps {
  /** Whether a folder is chosen, which gives all the files in it. */
  isForFolder?: boolean;
  onChoose: (chosen: File[]) => void;
}

/** A button that has the user choose some files. */
export function FileButton({ isForFolder, onChoose, ...rest }: FileButtonProps) {
  const input = useRef<HTMLInputElement>(null);
  function open() {
    if (!input.current) return;
    input.current.webkitdirectory = isForFolder ?? false;
    input.current.click();
  }
  return (
    <>
      <Button icon="folder" {...rest} onClick={open} />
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
