import { useEffect, useRef } from "preact/hooks";

import type { Diagnostic } from "../../engine/index.js";
import { Problems } from "../controls/Problems.js";

/** Why what was just tried did not happen. It is brought into sight, and read out. */
export function Refusal({ problems }: { problems: Diagnostic[] }) {
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => {
    box.current?.scrollIntoView({ block: "nearest" });
  }, [problems]);
  if (problems.length === 0) return null;
  return (
    <div ref={box} role="alert">
      <Problems diagnostics={problems} actions={() => null} />
    </div>
  );
}
