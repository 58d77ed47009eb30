import { defineConfig } from "vite";

import { markdownTokens } from "./scripts/markdown.js";
import { noteModules, singleFile } from "./scripts/single-file.js";

export default defineConfig({
  base: "./",
  plugins: [markdownTokens(), singleFile()],
  worker: { plugins: () => [noteModules()] },
  // The tutorial comes from `docs/`.
  server: { fs: { allow: [".."] } },
  build: {
    target: "es2022",
    assetsInlineLimit: () => true,
    cssCodeSplit: false,
    modulePreload: false,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 2000,
    rollupOptions: { output: { inlineDynamicImports: true } },
  },
});
