// A game's worker. Its first message brings the compiled wasm, which then takes every later one.
import { initSync, runWorker } from "./pkg/botyard_web.js";

addEventListener(
  "message",
  ({ data: { module, game, linkUrl } }) => {
    initSync({ module });
    runWorker(game, linkUrl);
  },
  { once: true },
);
