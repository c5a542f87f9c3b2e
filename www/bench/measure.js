// What the benchmarks share: a page that hosts, and the figures of prompt drivers.
import { chromium } from "@playwright/test";
import puppeteer from "puppeteer-core";
import { launchOptions } from "../tests/product.js";

export async function hostInPage(bridge, role = "Running in this page") {
  const browser = await chromium.launch(launchOptions);
  const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
  await page.goto(bridge.page);
  await page.getByText(role).first().waitFor();
  return { browser, page };
}

/** Playwright has every frame of the link copied to it, which costs more than the link. Returns the browser. */
export async function hostUnobserved(bridge) {
  const browser = await puppeteer.launch({
    executablePath: launchOptions.executablePath,
    args: [...launchOptions.args, "--no-sandbox"],
    defaultViewport: { width: 1366, height: 768 },
    networkEnabled: false,
  });
  const page = await browser.newPage();
  await page.goto(bridge.page);
  await page.waitForFunction('document.body.innerText.includes("Running in this page")');
  return browser;
}

/** Counts these drivers' states from now on, and returns a function that gives the figures. */
export function measure(drivers) {
  const latencies = [0, 0, 0];
  let first, last;
  for (const driver of drivers) {
    driver.onState = ({ tick, you }) => {
      latencies[Math.min(Math.max(you.latency, 1), 3) - 1] += 1;
      last = { tick, at: performance.now() };
      first ??= last;
    };
  }
  return () => {
    const [one, two, more] = latencies;
    const [states, seconds] = [one + two + more, (last.at - first.at) / 1000];
    const percent = (count) => Number(((100 * count) / states).toFixed(2));
    return {
      "ticks a second": Number(((last.tick - first.tick) / seconds).toFixed(2)),
      "states a second": Number((states / drivers.length / seconds).toFixed(2)),
      "latency 1 (%)": percent(one),
      "at most 2 (%)": percent(one + two),
    };
  };
}

/** Prints whether a target holds, and fails the run if it does not. */
export function judge(target, holds) {
  console.log(`${holds ? "met   " : "MISSED"} ${target}`);
  if (!holds) process.exitCode = 1;
}
