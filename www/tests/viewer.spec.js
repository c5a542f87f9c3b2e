// The notebook's widget, given what `botyard.watch` gives it.
import { readFileSync } from "node:fs";
import { button, expect, test } from "./fixtures.js";

for (const [game, player] of [
  ["race", "Ada"],
  ["tag", "House"],
]) {
  test(`the widget plays a replay of ${game} with no server`, async ({ page }) => {
    const asked = [];
    page.on("request", (request) => request.url().startsWith("http") && asked.push(request.url()));
    const given = {
      viewer: readFileSync(`target/page/viewers/${game}.html`, "utf8"),
      replay: [...readFileSync(`tests/fixtures/${game}-v1.botyard`)],
      name: "lap.botyard",
      height: 620,
    };
    await page.evaluate(
      async ([source, given]) => {
        given.replay = new DataView(new Uint8Array(given.replay).buffer);
        const { default: widget } = await import(`data:text/javascript,${encodeURIComponent(source)}`);
        widget.render({ model: { get: (name) => given[name] }, el: document.body });
      },
      [readFileSync("python/botyard/widget.js", "utf8"), given],
    );

    const frame = page.frameLocator("iframe").locator(`#${game}`);
    await expect(frame.locator(".banner")).toHaveText("Replay: lap.botyard");
    await expect(frame).toContainText(player);
    await expect.poll(async () => Number(await frame.locator(".timeline input").inputValue())).toBeGreaterThan(50);
    await expect(button(frame, "Code")).toBeHidden();
    expect(asked).toEqual([]);
  });
}
