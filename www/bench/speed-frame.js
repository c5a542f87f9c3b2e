// Prints the milliseconds of script that the page takes for each frame of a 32-car race, as JSON.
import { chromium } from "@playwright/test";
import { launchOptions, startBridge } from "../tests/product.js";

const FRAMES = 300;

/** Runs in the page. A frame that the page skips touches no canvas, and does not count. */
function timeFrames() {
  const [request, canvas] = [requestAnimationFrame, CanvasRenderingContext2D.prototype];
  const clearRect = canvas.clearRect;
  let drew = false;
  canvas.clearRect = function (...args) {
    drew = true;
    clearRect.apply(this, args);
  };
  window.frameCosts = [];
  window.requestAnimationFrame = (draw) =>
    request((now) => {
      drew = false;
      const start = performance.now();
      draw(now);
      if (drew) window.frameCosts.push(performance.now() - start);
    });
}

const bridge = await startBridge("race --bots 32 --laps 20 --start-delay 0", { profile: "release" });
const browser = await chromium.launch(launchOptions);
const page = await browser.newPage({ viewport: { width: 1920, height: 1080 } });
await page.addInitScript(timeFrames);
await page.goto(bridge.page);
const costs = () => page.evaluate(() => window.frameCosts);
// The first frames warm the compiler up, while the cars leave the grid.
while ((await costs()).length < 2 * FRAMES) await page.waitForTimeout(2000);
console.log(JSON.stringify((await costs()).slice(-FRAMES)));
await browser.close();
await bridge.stop();
