// Turns between the table and the final. The viewer loads afresh each time, so the final plays from its start.
const byId = (id) => document.getElementById(id);
const frame = byId("final");

function turnTo(showsFinal) {
  [byId("table").hidden, frame.hidden] = [showsFinal, !showsFinal];
  [byId("to-table").ariaPressed, byId("to-final").ariaPressed] = [!showsFinal, showsFinal];
  frame.srcdoc = showsFinal ? frame.dataset.viewer : "";
}

addEventListener("message", ({ source }) => {
  if (source !== frame.contentWindow) return;
  const bytes = Uint8Array.from(atob(frame.dataset.replay), (char) => char.charCodeAt(0));
  source.postMessage({ name: frame.dataset.name, bytes, isShow: true }, "*");
  frame.focus();
});
if (byId("to-final")) [byId("to-table").onclick, byId("to-final").onclick] = [() => turnTo(false), () => turnTo(true)];
byId("full-screen").onclick = () =>
  document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen();
