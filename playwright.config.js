import { defineConfig } from "@playwright/test";
import { launchOptions } from "./tests/page/product.js";

export default defineConfig({
  testDir: "tests/page",
  outputDir: "target/playwright",
  reporter: "list",
  workers: 2,
  forbidOnly: true,
  // These games run in real time, on machines that stall. A test that needs another try is listed as flaky.
  retries: process.env.CI ? 2 : 0,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  use: { launchOptions, viewport: { width: 1366, height: 768 } },
});
