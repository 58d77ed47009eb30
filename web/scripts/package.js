// Puts the licences beside the compiled npm package, with the WebAssembly that it loads.

import { cpSync } from "node:fs";

/**
 * @param {string} from
 * @param {string} to
 */
function copy(from, to) {
  const repository = new URL("../../", import.meta.url);
  cpSync(new URL(from, repository), new URL(`web/engine/${to}`, repository), { recursive: true });
}

copy("web/engine/wasm", "dist/wasm");
for (const file of ["CREDITS.md", "LICENSE-APACHE", "LICENSE-MIT", "LICENSE-OGL"]) {
  copy(file, `dist/${file}`);
}
copy("docs/javascript.md", "README.md");
