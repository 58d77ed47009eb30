// Prints the notices that go with the `rebuke` command, as built for the target that is named.

import { fileURLToPath } from "node:url";

import { crateNotices } from "./notices.js";

const [target = "host-tuple"] = process.argv.slice(2);
process.stdout.write(crateNotices(fileURLToPath(new URL("../..", import.meta.url)), target));
