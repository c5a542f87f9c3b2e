// Laser tag's cost in the headless bridge, against Python's cost of reading it, and its speed in the page.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { Agent, startBridge } from "../tests/product.js";
import { hostUnobserved, judge } from "./measure.js";

const ROUNDS = 3;
const TICKS = ROUNDS * 9000;
const SAMPLE_EVERY = 90;
// All ten robots live and keep changing cell, which is the most work for the sensors.
const ROAMING = { driveForward: 1, turnRate: 0.17, aimYaw: 1.25, shoot: false };
const TIME_LOADS = `
import json, sys, time
lines = sys.stdin.read().splitlines()
def microseconds():
    start = time.process_time()
    for line in lines:
        json.loads(line)
    return (time.process_time() - start) / len(lines) * 1e6
print(min(microseconds() for _ in range(5)))`;

/** Returns the match's seconds, and some of its ticks as they were sent. */
async function play(bridge) {
  const [start, samples] = [performance.now(), []];
  const agents = ["a", "b"].map((name) => new Agent(bridge.agents, name, ROAMING));
  for (const agent of agents) agent.onTick = (text) => void (agent.sensors.tick % SAMPLE_EVERY || samples.push(text));
  await Promise.all(agents.map((agent) => agent.closed));
  if (agents[0].last.type !== "match_end") throw new Error(`The match failed: ${agents[0].last.message}`);
  return { seconds: (performance.now() - start) / 1000, samples };
}

/** User and system time of all threads, which Linux counts in hundredths of a second. */
function cpuMicroseconds(pid) {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, "utf8").split(" ").slice(13, 15);
  return (Number(user) + Number(system)) * 10_000;
}

const headless = await startBridge(`tag --headless --rounds ${ROUNDS}`, { profile: "release" });
const { seconds, samples } = await play(headless);
const bridgeCost = cpuMicroseconds(headless.pid) / TICKS;
await headless.stop();
const pythonCost =
  2 * Number(execFileSync("target/venv/bin/python", ["-c", TIME_LOADS], { input: samples.join("\n") }));

const relayed = await startBridge(`tag --speed max --rounds ${ROUNDS}`, { profile: "release" });
const browser = await hostUnobserved(relayed);
const inPage = TICKS / 60 / (await play(relayed)).seconds;
await browser.close();
await relayed.stop();

console.table({
  "the headless bridge's CPU time a tick (µs)": Math.round(bridgeCost),
  "json.loads on a tick's two messages (µs)": Math.round(pythonCost),
  "headless, times real time": Math.round(TICKS / 60 / seconds),
  "through the page, times real time": Number(inPage.toFixed(1)),
});
judge("the bridge takes under a fifth of json.loads", bridgeCost < pythonCost / 5);
judge("the page plays at 5 times real time", inPage >= 5);
