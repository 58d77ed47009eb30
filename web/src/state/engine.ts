import { Client } from "../worker/client.js";

/** The engine. It always has the files that are on the desk. */
export const engine = new Client();
