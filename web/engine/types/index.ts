export type * from "./calls.js";
export type * from "./document.js";
export type * from "./editor.js";
export type * from "./fight.js";
export type * from "./requests.js";
export type * from "./results.js";
