// The notebook's side of `botyard.watch`: a frame with the viewer in it, to which it posts the replay.

export default {
  /** @param {{ model: { get: (name: string) => any }, el: HTMLElement }} view */
  render({ model, el }) {
    const frame = Object.assign(document.createElement("iframe"), { title: "Replay", srcdoc: model.get("viewer") });
    Object.assign(frame.style, { width: "100%", height: `${model.get("height")}px`, border: "0" });
    // A notebook loads the frame afresh whenever it moves the cell.
    const post = (/** @type {MessageEvent} */ { source }) => {
      if (source === frame.contentWindow) source?.postMessage({ name: model.get("name"), bytes: model.get("replay") }, { targetOrigin: "*" });
    };
    addEventListener("message", post);
    el.append(frame);
    return () => removeEventListener("message", post);
  },
};
