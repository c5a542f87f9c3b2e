import { defineConfig } from "@playwright/test";
import { launchOptions } from "./tests/product.js";

export default defineConfig({
  testDir: "tests",
  outputDir: "../target/playwright",
  reporter: "list",
  workers: 2,
  forbidOnly: true,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  use: { launchOptions, viewport: { width: 1366, height: 768 } },
});
