// What runs a bot's code, in the sandbox and in Node. These are copied as text, so each uses nothing but its arguments.

/** @typedef {{ type?: string, [field: string]: unknown }} Message */
/** @typedef {Record<string, ((message: Message) => unknown) | false>} Handlers */

/**
 * Returns the function that gives each of the server's messages to its handler, and sends what that returns.
 * @param {Handlers} handlers By the message's type.
 * @param {(text: string) => void} write
 * @param {Record<string, { hear: (message: Message) => void }>} library Its parts become globals, as `send` does.
 */
export function answerWith(handlers, write, library, hasLibrary = true) {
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
  /** @type {ProxyHandler<object>} */
  const switchedOff = {
    get(_, name) {
      throw new Error(`This lesson switches the library off, so ${String(name)} is for you to work out.`);
    },
  };
  Object.assign(globalThis, { send });
  for (const name in library) Reflect.set(globalThis, name, hasLibrary ? library[name] : new Proxy({}, switchedOff));

  return (/** @type {string} */ text) => {
    const message = JSON.parse(text);
    const handler = handlers[message.type];
    answer = due[message.type];
    for (const name in library) library[name].hear(message);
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

/** @typedef {{ answer: (text: string) => void, tune: (name: string, value: number) => void }} LoadedBot */

/**
 * The sandbox's worker, for any language. `load` runs the bot's code, with the message that brought the game's port.
 * An exception's `cause` may be the `message` and the `lines` to report in its place.
 * @param {(write: (text: string) => void, given: any) => LoadedBot} load
 */
export function runInSandbox(load) {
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
  tell({ started: true });
  addEventListener("error", (event) => {
    event.preventDefault();
    const { stack, cause } = event.error ?? {};
    tell({ error: cause?.lines ? cause : { message: event.message, lines: [event.lineno], stack: String(stack) } });
  });
  // With these a bot could keep other threads busy.
  for (const name of ["Worker", "postMessage"]) Reflect.deleteProperty(globalThis, name);
  addEventListener("unhandledrejection", ({ reason }) => reportError(reason));

  addEventListener("message", function begin({ data: given, ports: [port] }) {
    if (!port) return;
    removeEventListener("message", begin);
    /** @type {LoadedBot | undefined} */
    let bot;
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
        if (!bot) addEventListener("message", ({ data: [name, value] }) => bot?.tune(name, value));
        bot ??= load((text) => frames.push(text), given);
        for (const text of data) bot.answer(text);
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
 * A Node program: it connects, answers the newest state, and gets its car back after a drop.
 * @param {(write: (text: string) => void) => LoadedBot & { handlers: Handlers }} load
 * @param {{ name: string, game?: "race" | "tag", args?: string[] }} given Without a game, the handlers say which it is.
 */
export async function runInNode(load, given) {
  const SERVERS = { race: "ws://localhost:7350/session", tag: "ws://localhost:3001/" };
  const HELLOS = { race: { type: "hello", protocol: 0, role: "driver" }, tag: { type: "register" } };
  const [RESUME_MS, RETRY_MS, DROPPED, REFUSALS] = [30_000, 200, 1006, [1008, 1009]];
  const { values } = (await import("node:util")).parseArgs({
    args: given.args,
    options: { server: { type: "string" }, name: { type: "string", default: given.name } },
  });
  const Socket = globalThis.WebSocket ?? (await import("ws")).WebSocket;
  /** @type {WebSocket | undefined} */
  let socket;
  /** @type {string[]} */
  const unsent = [];
  const bot = load((text) => (socket ? socket.readyState === socket.OPEN && socket.send(text) : unsent.push(text)));
  /** @type {(text: string) => never} */
  const fail = (text) => (console.error(text), process.exit(1));
  if (!given.game && !bot.handlers.state && !bot.handlers.tick)
    fail("There is no function onState or onTick at the top level of the file.");
  const mayRace = !bot.handlers.tick || /\/session\/?$/.test(values.server ?? SERVERS.race);
  const game = given.game ?? (bot.handlers.state && mayRace ? "race" : "tag");
  const [server, hello] = [values.server ?? SERVERS[game], { ...HELLOS[game], name: values.name, token: undefined }];
  /** @type {{ type: string, text: string }[]} */
  let arrived = [];
  const heard = new Set();
  const answerAll = () => arrived.splice(0).forEach(({ text }) => bot.answer(text));

  for (let giveUpAt = 0; ; await new Promise((done) => setTimeout(done, RETRY_MS))) {
    let [hasOpened, token] = [false, undefined];
    /** @type {{ code: number, reason: string }} */
    const { code, reason } = await new Promise((onclose) => {
      const opening = (socket = new Socket(server));
      opening.onclose = onclose;
      opening.onerror = () => onclose({ code: DROPPED, reason: "" });
      opening.onopen = () => {
        hasOpened = true;
        for (const text of [JSON.stringify(hello), ...unsent.splice(0)]) opening.send(text);
      };
      opening.onmessage = ({ data: text }) => {
        const message = game === "race" || !heard.has("welcome") ? JSON.parse(text) : {};
        heard.add(message.type);
        if (message.type === "welcome") token = message.token;
        if (message.type === "state") arrived = arrived.filter(({ type }) => type !== "state");
        const newest = arrived[arrived.push({ type: message.type, text }) - 1];
        // Node may hand out a backlog one message a turn, so this waits for a turn that brings none.
        setImmediate(() => setImmediate(() => arrived.at(-1) === newest && answerAll()));
      };
    });
    answerAll();
    if (heard.has("error") && !heard.has("welcome"))
      fail(`${server} did not let this ${game === "race" ? "racing" : "laser tag"} bot in.`);
    if (token) [hello.token, giveUpAt] = [token, Date.now() + RESUME_MS];
    if ((code === DROPPED || reason.includes("connect again")) && Date.now() < giveUpAt) continue;
    if (!hasOpened) fail(`Cannot connect to ${server}. Botyard prints the address as it starts.`);
    console.log("Stopped.", reason);
    process.exit(code === DROPPED || REFUSALS.includes(code) ? 1 : 0);
  }
}

/**
 * An expression for each handler that the code around it defines: `onBuyPhase` for `buy_phase`.
 * @returns {string}
 */
export function handlersInScope() {
  const types = "welcome state event leaderboard round_start buy_phase tick round_end match_end error".split(" ");
  const entry = (/** @type {string} */ type) => {
    const name = `on_${type}`.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
    return `  ${type}: typeof ${name} === "function" && ${name},\n`;
  };
  return `{\n${types.map(entry).join("")}}`;
}

/**
 * `define` runs a JavaScript bot's code, and returns its handlers and a setter for each constant.
 * @param {() => [Handlers, Record<string, (value: number) => void>?]} define
 * @param {(handlers: Handlers) => (text: string) => void} answerer
 */
export function loadScript(define, answerer) {
  /** @type {Handlers} */
  const handlers = {};
  const answer = answerer(handlers);
  const [defined, setters] = define();
  /** @type {LoadedBot["tune"]} */
  const tune = (name, value) => setters?.[name]?.(value);
  return { handlers: Object.assign(handlers, defined), answer, tune };
}
