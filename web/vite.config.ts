import { compression } from "vite-plugin-compression2";
import { defineConfig } from "vitest/config";

export default defineConfig({
  plugins: [compression({ include: /assets\/.*\.(js|css|svg)$/, skipIfLargerOrEqual: false })],
  build: {
    outDir: "../src/chattodo/server/static",
    emptyOutDir: true,
    target: "es2022",
    // The content security policy allows no data: scripts or workers.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    reportCompressedSize: false,
  },
  server: {
    proxy: { "/api": { target: process.env.CHATTODO_SERVER ?? "http://127.0.0.1:18086", changeOrigin: false } },
  },
  test: { testTimeout: 60_000 },
});
