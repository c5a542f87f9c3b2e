// What runs a bot's code, in the sandbox and in Node. These are copied as text, so each uses nothing but its arguments.

/** @typedef {{ type?: string, [field: string]: unknown }} Message */
/** @typedef {Record<string, ((message: Message) => unknown) | false>} Handlers */

/**
 * Returns the function that gives each of the server's messages to its handler, and sends what that returns.
 * @param {Handlers} handlers By the message's type.
 * @param {(text: string) => void} write
 */
export function answerWith(handlers, write) {
  const idle = { type: "control" };
  /** @type {Record<string, Message>} */
  const due = {
    state: idle,
    tick: { type: "commands", commands: [] },
    buy_phase: { type: "buy", orders: [] },
  };
  const warned = new Set();
  /** @param {string} text */
  const warnOnce = (text) => warned.has(text) || (warned.add(text), console.warn(text));
  /** @type {(key: string, value: unknown) => unknown} */
  const check = (key, value) => {
    if (typeof value === "number" && !Number.isFinite(value)) warnOnce(`${key} is ${value}, which is sent as null.`);
    return value;
  };
  /** @type {Message | undefined} */
  let answer;
  /** @type {unknown} */
  let echo;

  /** @param {unknown} message */
  function send(message) {
    if (message instanceof Promise) throw new TypeError("A handler must not be async.");
    if (typeof message !== "object" || !message) throw new TypeError(`A message must be an object, not ${message}.`);
    const whole = { type: "shapes" in message || "plots" in message ? "draw" : answer?.type, ...message };
    for (const [key, value] of whole.type === "control" ? Object.entries(whole) : []) {
      if (!/^(type|tick|throttle|brake|steer)$/.test(key))
        warnOnce(`A control has throttle, brake and steer, but no ${key}.`);
      else if (value === undefined) warnOnce(`${key} is undefined.`);
    }
    if (whole.type === answer?.type) answer = undefined;
    // A car obeys its last control, so that is the one to repeat.
    if (whole.type === "control") due.state = whole;
    write(JSON.stringify(whole.type === "control" ? { tick: echo, ...whole } : whole, check));
  }
  Object.assign(globalThis, { send });

  return (/** @type {string} */ text) => {
    const message = JSON.parse(text);
    const handler = handlers[message.type];
    answer = due[message.type];
    if (message.type === "state") echo = message.tick;
    if (message.type === "error" && !handler) console.warn(`The server says: ${message.message}`);
    if (message.type === "state" && !handler) warnOnce("There is no function onState, so the car gets no controls.");
    if (message.type === "tick" && !handler) warnOnce("There is no function onTick, so the robots get no commands.");
    for (const reply of [(handler && handler(message)) || []].flat()) send(reply);
    if (handler && answer === idle && message.session === "racing") warnOnce("onState has returned no control yet.");
    // Lockstep waits for an answer.
    if (answer) send(answer.type === "control" ? { ...answer, tick: echo } : answer);
  };
}

/**
 * The sandbox's worker. `load` runs the bot's code, and returns its handlers and a setter for each constant.
 * @param {typeof answerWith} answerer
 * @param {() => [Handlers, Record<string, (value: number) => void>]} load
 */
export function runInSandbox(answerer, load) {
  /** @type {string[]} */
  const frames = [];
  /** @type {import("../bot-relay.js").LogLine[]} */
  const logs = [];
  /** While the bot's code runs, sends the lines on, since that code may never return. */
  let printed = () => {};
  /** @type {(key: string, value: unknown) => unknown} */
  const brief = (_, value) => (typeof value === "number" && !Number.isInteger(value) ? +value.toPrecision(5) : value);
  /** @param {unknown} value */
  const shown = (value) => {
    try {
      return typeof value === "object" && !(value instanceof Error) ? JSON.stringify(value, brief) : String(value);
    } catch {
      return "(an object that contains itself)";
    }
  };
  for (const method of /** @type {const} */ (["log", "info", "debug", "table", "dir", "warn", "error"])) {
    const level = method === "warn" || method === "error" ? "warn" : "log";
    console[method] = (/** @type {unknown[]} */ ...values) => {
      const [text, last] = [values.map(shown).join(" ").slice(0, 1000), logs.at(-1)];
      if (last?.[0] === level && last[1] === text) last[2] += 1;
      else if (logs.push([level, text, 1]) > 100) logs.shift();
      printed();
    };
  }
  const tell = postMessage.bind(globalThis);
  tell(null);
  addEventListener("error", (event) => {
    event.preventDefault();
    tell({ message: event.message, line: event.lineno, stack: String(event.error?.stack) });
  });
  // With these a bot could keep other threads busy.
  for (const name of ["Worker", "postMessage"]) Reflect.deleteProperty(globalThis, name);
  addEventListener("unhandledrejection", ({ reason }) => reportError(reason));

  addEventListener("message", function begin({ ports: [port] }) {
    removeEventListener("message", begin);
    /** @type {((text: string) => void) | undefined} */
    let answer;
    const handlers = {};
    const dispatch = answerer(handlers, (text) => frames.push(text));
    let hasThrown = false;
    port.onmessage = ({ data }) => {
      let [count, sentAt] = [0, 0];
      // The first lines go at once, and a flood goes ten times a second.
      printed = () => {
        if (++count > 50 && Date.now() - sentAt < 100) return;
        sentAt = Date.now();
        port.postMessage({ logs: logs.splice(0) });
      };
      try {
        // The page takes a moment to hear of an exception. Catching it here would lose its line.
        if (hasThrown) return;
        hasThrown = true;
        if (!answer) {
          const [defined, setters] = load();
          Object.assign(handlers, defined);
          addEventListener("message", ({ data: [name, value] }) => setters[name]?.(value));
          answer = dispatch;
        }
        for (const text of data) answer(text);
        hasThrown = false;
      } finally {
        // Also after an exception, since what was printed before it may explain it.
        printed = () => {};
        port.postMessage({ frames: frames.splice(0), logs: logs.splice(0) });
      }
    };
  });
}

/**
 * A Node program. `defaults` has the server's address, the bot's name, and the rest of its first message.
 * @param {typeof answerWith} answerer
 * @param {{ server: string, name: string, hello: Message }} defaults
 * @param {() => [Handlers]} load
 */
export async function runInNode(answerer, defaults, load) {
  const { server, name } = (await import("node:util")).parseArgs({
    options: { server: { type: "string", default: defaults.server }, name: { type: "string", default: defaults.name } },
  }).values;
  const socket = new (globalThis.WebSocket ?? (await import("ws")).WebSocket)(server);
  socket.onerror = () => {
    console.error(`Cannot connect to ${server}. Start botyard, and give the address that it prints with --server.`);
    process.exit(1);
  };
  socket.onopen = () => {
    const handlers = {};
    const answer = answerer(handlers, (text) => socket.send(text));
    socket.send(JSON.stringify({ ...defaults.hello, name }));
    Object.assign(handlers, load()[0]);
    socket.onmessage = ({ data }) => answer(data);
    socket.onerror = () => {};
    socket.onclose = ({ reason }) => console.log("Stopped.", reason);
  };
}
