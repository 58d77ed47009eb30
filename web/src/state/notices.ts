// Short messages at the foot of the page.

import { signal } from "@preact/signals";

const BRIEF_MS = 6000;

export interface Notice {
  /** Words in backticks are set as code. */
  text: string;
  isTrouble?: boolean;
  /** Doing it also dismisses the notice. */
  action?: { label: string; run: () => void };
}

export const notices = signal<Notice[]>([]);

function isBrief({ isTrouble, action }: Notice): boolean {
  return !isTrouble && !action;
}

/** Takes away what was said about the last screen, which would cover the next one's buttons. */
export function dismissBrief(): void {
  notices.value = notices.peek().filter((notice) => !isBrief(notice));
}

/** Shows a notice. Trouble, and anything with an action, stays until it is dismissed. */
export function notify(notice: Notice): void {
  const isRepeated = (old: Notice) => old.text === notice.text && !old.action;
  notices.value = [...notices.peek().filter((old) => !isRepeated(old)), notice];
  if (isBrief(notice)) setTimeout(() => dismiss(notice), BRIEF_MS);
}

export function dismiss(notice: Notice): void {
  notices.value = notices.peek().filter((other) => other !== notice);
}
