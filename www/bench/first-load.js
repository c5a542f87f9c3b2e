// The gzipped size of all that a first visit to target/site loads, and of what comes on demand.
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { chromium } from "@playwright/test";
import { launchOptions, serveSite } from "../tests/product.js";
import { judge } from "./measure.js";

const BUDGET_KB = 600;
const [site, browser] = await Promise.all([serveSite("target/site"), chromium.launch(launchOptions)]);
const [page, loaded] = [await browser.newPage(), new Set()];
page.context().on("request", (request) => request.url().startsWith(site.address) && loaded.add(request.url()));
const gzipped = (url) => gzipSync(readFileSync(`target/site/${url.slice(site.address.length) || "index.html"}`)).length;
const kilobytes = () => Math.round([...loaded].reduce((sum, url) => sum + gzipped(url), 0) / 1000);

await page.goto(site.address);
await page.locator("#tower").getByText("Rocket").waitFor();
const first = kilobytes();
await page.goto(`${site.address}#/lesson/throttle`);
await page.getByText("Stop between").waitFor();
console.table({ "the first load (kB)": first, "the editor and a lesson (kB)": kilobytes() - first });
judge(`the first load is at most ${BUDGET_KB} kB`, first <= BUDGET_KB);
await browser.close();
site.stop();
