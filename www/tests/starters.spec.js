import { readdirSync } from "node:fs";
import { expect, test } from "./fixtures.js";
import { Driver } from "./product.js";

const circuits = readdirSync("tracks")
  .filter((file) => file.endsWith(".json"))
  .map((file) => file.replace(".json", ""));

for (const circuit of circuits) {
  test(`both starters lap ${circuit} cleanly, and exit 0 on close`, async ({ bridge, starter }) => {
    const venue = await bridge(
      `race --headless --lockstep --speed max --timeout 0 --bots 0 --laps 1 --min-drivers 99 --track ${circuit}`,
    );
    const starters = [
      await starter("driver.py", venue.drivers, "py"),
      await starter("driver.mjs", venue.drivers, "node"),
    ];
    const spectator = new Driver(venue.drivers, { role: "spectator" });
    const lapped = () => spectator.state?.cars.filter((car) => car.lap > 0).length;
    await expect.poll(lapped, { timeout: 90_000 }).toBe(2);
    expect(spectator.events.filter((event) => event.with === "wall")).toEqual([]);
    await venue.stop();
    expect(await Promise.all(starters.map(({ exited }) => exited))).toEqual([0, 0]);
  });
}
