import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  base: "/static/dist/",
  plugins: [react()],
  build: {
    outDir: "../static/dist",
    emptyOutDir: true,
    cssCodeSplit: false,
    chunkSizeWarningLimit: 1600,
    rolldownOptions: {
      checks: { moduleLevelDirective: false, pluginTimings: false },
      input: "src/main.tsx",
      output: {
        // Django's templates name these two files.
        entryFileNames: "studio.js",
        assetFileNames: ({ names }) =>
          names[0]?.endsWith(".css") ? "studio.css" : "assets/[name]-[hash][extname]",
      },
    },
  },
});
