export { Engine, type Job, RebukeError } from "./engine.js";
export type * from "./types/index.js";
