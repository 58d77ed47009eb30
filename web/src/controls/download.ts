/** How long the browser has to start reading a download. */
const START_MS = 60_000;

/** Hands the user a file. Any folders in `name` are left out. */
export function download(name: string, content: string | Blob): void {
  // With a type for text, some browsers would add `.txt` to the name.
  const blob = new Blob([content], { type: "application/octet-stream" });
  const link = document.createElement("a");
  link.href = URL.createObjectURL(blob);
  link.download = name.slice(name.lastIndexOf("/") + 1);
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), START_MS);
}
