/** Outlines on a square of 24. */
const PATHS = {
  die: "M12 2l8.7 5v10L12 22l-8.7-5V7zM12 7l5 8.5H7zM12 2v5M20.7 7L12 7 3.3 7M3.3 7L7 15.5 3.3 17M20.7 7L17 15.5l3.7 1.5M7 15.5L12 22l5-6.5",
  quill: "M4 20L15 9M7 17c-1-8 5-13 13-13 0 8-4 14-13 13z",
  sheet: "M6 3h9l4 4v14H6zM14 3v5h5M9 13h7M9 17h5",
  book: "M12 6c-2-1.5-5-2-9-2v14c4 0 7 .5 9 2 2-1.5 5-2 9-2V4c-4 0-7 .5-9 2zM12 6v14",
  folder: "M3 5h6l2 3h10v11H3z",
  skull: "M8 21v-4c-2.5-1-4-3.2-4-6a8 8 0 0116 0c0 2.8-1.5 5-4 6v4zM12 18v3M8.5 11v1.5M15.5 11v1.5",
  table: "M4 5h16v14H4zM4 10h16M4 14.5h16M10 5v14",
  share: "M12 15V3M8 7l4-4 4 4M5 12v8h14v-8",
  download: "M12 3v12M8 11l4 4 4-4M5 20h14",
  print: "M7 8V3h10v5M7 17H4V8h16v9h-3M7 13h10v8H7z",
  link: "M10 14a4 4 0 006 0l3-3a4 4 0 00-6-6l-1 1M14 10a4 4 0 00-6 0l-3 3a4 4 0 006 6l1-1",
  info: "M12 3a9 9 0 100 18 9 9 0 000-18zM12 11v6M12 7.5v.1",
  warning: "M12 4l9.5 16h-19zM12 10v5M12 17.5v.1",
  tick: "M5 12.5l4.5 4.5L19 7.5",
  close: "M6 6l12 12M18 6L6 18",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  down: "M6 9l6 6 6-6",
  more: "M5 11a1 1 0 100 2 1 1 0 000-2zM12 11a1 1 0 100 2 1 1 0 000-2zM19 11a1 1 0 100 2 1 1 0 000-2z",
  sliders: "M4 7h16M4 17h16M9 4v6M15 14v6",
  tidy: "M4 6h16M8 12h12M8 18h8",
  undo: "M8 5L4 9l4 4M4 9h10a5.5 5.5 0 010 11h-4",
  redo: "M16 5l4 4-4 4M20 9H10a5.5 5.5 0 000 11h4",
  bin: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
