// One open lesson, or a game's own bots: their code, its runs, and what is kept of them.
import { causeOf, find } from "../dom.js";
import { download } from "../download.js";
import { isPresenting } from "../present.js";
import { agrees } from "../question.js";
import { showBrief } from "./brief.js";
import { choice, control, panel, invitation, nameField, showBots, showFault, showProgress } from "./panel.js";
import { Editor } from "./editor.js";
import { goal, showGoal } from "./goal.js";
import { showLanguages } from "./language-choice.js";
import { LANGUAGE_NAMES } from "./language-names.js";
import { LANGUAGES } from "./languages.js";
import { setupForGame } from "./lesson.js";
import { output, print } from "./output.js";
import { PROTOCOLS } from "./protocols.js";
import { Run } from "./run.js";
import { showSliders, sliders } from "./sliders.js";
import { removeWork, saveWork, visitNotice } from "./work.js";

/** @typedef {import("./lesson.js").Bot} Bot */

/**
 * @typedef {object} Opening
 * @property {import("./lesson.js").Lesson} lesson
 * @property {import("../game-page.js").GamePage} game
 * @property {boolean} live Whether its bots join the live game, in place of the lesson's setup.
 * @property {string} [key] Where its work is stored. Work that does not open must not be written over.
 * @property {import("./work.js").Work} [work]
 * @property {import("./language-names.js").LanguageName} [workIn] Another language, if only that has work here.
 * @property {import("./work.js").Work["link"]} link
 * @property {() => void} reopen Opens the same address afresh.
 * @property {string} [next] The address of the next lesson.
 */

/** As in the styles: the picture is then above the code, and has no room for the goal or the sliders. */
const stacked = matchMedia("(width < 1000px)");
/** A shorter wait needs no progress bar. */
const NOTICED_MS = 300;
let onTyped = () => {};
const editor = new Editor(find("#editor", HTMLElement, panel), () => onTyped());

export class Studio {
  #opening;
  /** With the rivals. @type {Bot[]} */
  #bots;
  /** @type {Bot | undefined} */
  #shown;
  /** @type {Run | undefined} */
  #run;
  /** @type {number | undefined} */
  #best;
  /** Why this run's result does not count, if it does not. @type {"tuned" | "stopped" | undefined} */
  #spoiled;

  /** @param {Opening} opening */
  constructor(opening) {
    const { lesson, game, live, work } = opening;
    this.#opening = opening;
    this.#bots = lesson.bots.map((bot) => ({ ...bot }));
    this.#own.forEach((bot, origin) => (bot.origin = origin));
    this.#mount();
    showBrief(lesson, (code) => this.#replaceCode(code));
    this.takeWork(work);
    this.#wire();
    this.#prepare();
    if (work && opening.link && !work.link) this.#save();
    if (live) game.session.endLesson();
    else if (this.#bots.length === 0) this.run();
    else this.#preview();
  }

  get game() {
    return this.#opening.game;
  }

  get key() {
    return this.#opening.key;
  }

  /** Whether all of the code is the lesson's own. */
  get isAsGiven() {
    return this.#bots.every((bot) => this.#opening.lesson.bots.some((given) => given.code === bot.code));
  }

  /** The lesson as it now stands, with the game on show as its setup unless it has a goal. */
  get lesson() {
    const { lesson, live } = this.#opening;
    const told = live ? { title: this.#own[0].name, text: "" } : {};
    return { ...lesson, ...told, setup: this.#setup(), bots: this.#bots };
  }

  /** @param {import("./work.js").Work} [work] From the store. */
  takeWork(work) {
    const [own, { language }] = [this.#own, this.#opening.lesson];
    /** @type {Bot[] | undefined} */
    const taken = work?.bots.slice(0, this.#graded ? own.length : undefined).map(({ name, code, origin }, index) => {
      const [bot, text] = [own[index], code.replace(/\r\n?/g, "\n")];
      // What is there at the opening is no edit, or Undo would go back to the starter.
      if (bot && this.#shown && bot.code !== text) editor.change(bot, text, [0, bot.code.length]);
      // An earlier Botyard stored no origin.
      const namesake = this.#given.findIndex((given) => given.name === name);
      return Object.assign(bot ?? {}, {
        name,
        code: text,
        language,
        origin: origin ?? (namesake < 0 ? index : namesake),
      });
    });
    if (taken?.length && !this.#graded)
      this.#bots = [...this.#bots.filter((bot) => bot.rival || taken.includes(bot)), ...taken.slice(own.length)];
    this.#best = work?.best;
    this.#show(this.#own.find((bot) => bot === this.#shown) ?? this.#own[0]);
  }

  async run() {
    const { game, live, lesson } = this.#opening;
    const onJoined = game.forLessons.prepareJoin(this.#run?.count ?? 0);
    const setup = this.#lessonSetup(this.#setup(), false);
    this.stop();
    this.#clearReports();
    const run = new Run(game, {
      logs: (bot, lines) => print(lines, this.#own.length > 1 ? bot.name : undefined),
      fault: (bot, message, line) => this.#showFault(bot, message, line),
      closed: (bot, reason) => {
        print([["note", `${bot.name} has left the game: ${reason}`, 1]]);
        control("stop").disabled = !this.#run?.count;
      },
    });
    this.#run = run;
    control("stop").disabled = false;
    const slow = setTimeout(() => run.isStopped || showProgress({ text: "Starting…" }), NOTICED_MS);
    const isOpen = await run.open(this.#bots, lesson.setup.library !== false);
    clearTimeout(slow);
    if (run === this.#run) showProgress();
    if (!isOpen) return;
    this.#spoiled = undefined;
    if (live) run.join(onJoined);
    else run.startLesson(setup, /** @type {string[] | undefined} */ (lesson.setup.hide));
    this.#setWaiting(false);
    // Not at once, which would slow the start of this run.
    setTimeout(() => this.#prepare(), NOTICED_MS);
    if (stacked.matches) find(`#${game.name} > .stage`).scrollIntoView();
  }

  stop() {
    this.#run?.stop();
    this.#spoiled = "stopped";
    control("stop").disabled = true;
    showProgress();
  }

  /** A change of language opens the studio afresh, which takes its bots out of the game. */
  async mayChangeLanguage() {
    const text = "Your bot leaves the game. Its code is kept, and comes back when you choose this language again.";
    return !(this.#opening.live && this.#run?.count) || agrees("Change the language?", text, "Change it");
  }

  close() {
    this.stop();
    stacked.onchange = null;
    this.#setWaiting(false);
    this.fold(true);
    find(`#${this.game.name}`).classList.remove("graded");
    for (const part of [panel, goal, sliders, invitation]) part.remove();
    this.game.session.endLesson();
  }

  /** Hides the panel, or with no argument shows it if it is hidden. The bots go on. */
  fold(folded = !panel.hidden) {
    panel.hidden = folded;
    find(`#${this.game.name}`).classList.toggle("coding", !folded);
    find(`#${this.game.name} header .code`).ariaExpanded = String(!folded);
  }

  get #own() {
    return this.#bots.filter((bot) => !bot.rival);
  }

  get #given() {
    return this.#opening.lesson.bots.filter((bot) => !bot.rival);
  }

  get #graded() {
    return Boolean(this.#opening.lesson.setup.goal);
  }

  #mount() {
    const { name } = this.game;
    find(`#${name} header`).after(panel);
    stacked.onchange = () => {
      if (stacked.matches) return panel.prepend(goal, sliders);
      find(`#${name} .for-goal`).append(goal);
      find(`#${name} .for-sliders`).append(sliders);
    };
    stacked.dispatchEvent(new Event("change"));
    const { lesson, workIn, reopen } = this.#opening;
    const elsewhere = workIn && `There is saved code here in ${LANGUAGE_NAMES[workIn].title}. Choose that to see it.`;
    const notice = [visitNotice(), elsewhere].filter(Boolean).join(" ");
    Object.assign(find(".visit", HTMLElement, panel), { textContent: notice, hidden: !notice });
    const group = find("#code-language", HTMLElement, panel);
    showLanguages(group, lesson.languages, lesson.language, () => this.mayChangeLanguage(), reopen);
    output.dataset.printing = LANGUAGES[lesson.language].printing;
    showProgress();
    control("code-restore").hidden = this.#graded || this.#opening.live;
    find(`#${name} > .stage`).append(invitation);
    find(`#${name}`).classList.toggle("graded", this.#graded);
    find("#studio-leave", HTMLAnchorElement).href = `#/${name}`;
    this.fold(isPresenting() && !this.#graded && !this.#opening.live);
    goal.hidden = invitation.hidden = control("stop").disabled = true;
    this.#clearReports();
  }

  #wire() {
    const { game, lesson } = this.#opening;
    const changed = (/** @type {Bot | undefined} */ shown = this.#shown) => (this.#show(shown), this.#save());
    onTyped = () => (this.#showSliders(), this.#save());
    control("run").onclick = find("button", HTMLElement, invitation).onclick = () => this.run();
    control("stop").onclick = () => this.stop();
    choice.onchange = () => this.#show(this.#own[Number(choice.value)]);
    nameField.oninput = () =>
      changed(this.#shown && Object.assign(this.#shown, { name: nameField.value.trim() || this.#shown.name }));
    nameField.onblur = () => (nameField.value = this.#shown?.name ?? "");
    control("bot-add").onclick = () => {
      this.#bots.push({
        name: `Bot ${this.#bots.length + 1}`,
        code: this.#shown?.code ?? "",
        language: lesson.language,
        origin: this.#shown?.origin,
      });
      changed(this.#bots.at(-1));
    };
    control("bot-remove").onclick = async () => {
      if (!(await agrees(`Remove ${this.#shown?.name}?`, "Its code is removed with it.", "Remove it"))) return;
      this.#bots = this.#bots.filter((bot) => bot !== this.#shown);
      changed(this.#own[0]);
    };
    control("code-reset").onclick = () =>
      this.#replaceCode((this.#given[this.#shown?.origin ?? 0] ?? this.#given[0])?.code ?? "");
    control("code-restore").onclick = async () => {
      const text = "Its bots, their code and its setup come back as they were given, and your changes are gone.";
      if (!(await agrees("Restore this demonstration?", text, "Restore it"))) return;
      if (this.key) await removeWork(this.key);
      this.#opening.reopen();
    };
    control("code-download").onclick = () => {
      const { extension, wholeProgram } = LANGUAGES[lesson.language];
      const stem = this.#shown?.name
        .toLowerCase()
        .replace(/[^\p{L}\p{N}]+/gu, "-")
        .replace(/^-|-$/g, "");
      if (!this.#shown) return;
      wholeProgram(lesson.game, this.#shown).then(
        (program) => download(`${stem || "bot"}.${extension}`, program),
        (error) => showFault(`The program cannot be made: ${causeOf(error)}.`),
      );
    };
    game.session.onSetupClosedBots = () => this.#run?.wantsToPlay && this.run();
    game.session.onGrade = (grade) => this.#showGrade(grade);
    game.session.onLessonRefused = (cause) => {
      this.stop();
      showFault(`The lesson's setup is wrong: ${cause}`);
    };
  }

  #prepare() {
    for (const [name, { prepare }] of Object.entries(LANGUAGES)) {
      prepare(this.#bots.filter(({ language }) => language === name).map(({ code }) => code));
    }
  }

  /** The cars stand on the grid, and no code runs. */
  #preview() {
    const { lesson, game } = this.#opening;
    game.session.startLesson(this.#lessonSetup(lesson.setup, true), []);
    this.#setWaiting(true);
  }

  /** @param {boolean} waiting For the first run. */
  #setWaiting(waiting) {
    find(`#${this.game.name} .time-bar`).inert = waiting;
    invitation.hidden = !waiting || this.#graded;
  }

  /** A demonstration keeps what people have changed on the page. */
  #setup() {
    const { lesson, game, live } = this.#opening;
    const settled = live || game.session.status?.role === "lesson";
    const onShow = !this.#graded && settled ? game.forLessons.describe(this.#bots.map(({ name }) => name)) : undefined;
    return { ...lesson.setup, ...onShow };
  }

  /**
   * @param {Record<string, unknown>} setup
   * @param {boolean} paused
   */
  #lessonSetup(setup, paused) {
    const [bots, pupil] = [this.#bots.map(({ name }) => name), Math.max(0, this.#bots.indexOf(this.#own[0]))];
    const speed = this.game.session.status?.role === "lesson" ? this.game.forLessons.speed() : 1;
    return { json: setupForGame(setup), bots, pupil, speed, paused };
  }

  /** @param {Bot | undefined} bot */
  #show(bot) {
    const room = PROTOCOLS[this.#opening.lesson.game].maxBots - this.#bots.length;
    if (bot && bot !== this.#shown) editor.show(bot);
    this.#shown = bot;
    showBots(this.#own, bot, this.#graded ? undefined : room);
    this.#showSliders();
  }

  #showSliders() {
    showSliders(this.#own, (bot, { name, literal }, value) => {
      editor.change(bot, String(value), literal);
      this.#run?.tune(bot, name, value);
      this.#spoiled ??= "tuned";
      this.#save();
    });
  }

  /** @param {string} code */
  async #replaceCode(code) {
    const { bots, solution } = this.#opening.lesson;
    const isGiven = [...bots, solution].some((given) => given?.code === this.#shown?.code);
    const [bot, text] = [this.#shown, "Ctrl+Z brings it back, but only until you close the editor."];
    if (bot && (isGiven || (await agrees("Replace the code that you wrote?", text, "Replace it"))))
      editor.change(bot, code);
  }

  #save() {
    const { key, link } = this.#opening;
    const complain = (/** @type {unknown} */ error) =>
      showFault(`The browser does not store your code: ${causeOf(error)}`);
    if (key) saveWork(key, { bots: this.#own, best: this.#best, link }).catch(complain);
  }

  #clearReports() {
    output.replaceChildren();
    editor.clearMarks();
    showFault("");
  }

  /**
   * @param {Bot} bot
   * @param {string} message
   * @param {number} [line]
   */
  #showFault(bot, message, line) {
    const text = `${bot.name} stopped${line ? ` at line ${line}` : ""}. ${message.slice(0, 500)}`;
    const goThere = () => {
      if (!this.#own.includes(bot)) return;
      this.#show(bot);
      if (line) editor.mark(line, message);
    };
    this.#spoiled = "stopped";
    control("stop").disabled = !this.#run?.count;
    showFault(text, () => (goThere(), editor.focus()));
    if (panel.hidden) this.game.session.notify(text);
    goThere();
    control("fault").scrollIntoView({ block: "nearest" });
  }

  /** @param {import("../session.js").Grade} grade */
  #showGrade(grade) {
    const counts = grade.passed === true && !this.#spoiled;
    if (counts) {
      this.#best = Math.min(grade.seconds, this.#best ?? Infinity);
      this.#save();
    }
    const best = this.#best === undefined ? "Goal" : `Goal (your best: ${this.#best.toFixed(1)} s)`;
    const unsure = this.#spoiled === "tuned" ? "Now run it again without moving a slider" : "Stopped";
    const passed = counts ? `Passed in ${grade.seconds.toFixed(1)} s` : unsure;
    const verdict = grade.passed === undefined ? best : grade.passed ? passed : "Not yet";
    showGoal(grade, verdict, counts ? this.#opening.next : undefined);
  }
}
