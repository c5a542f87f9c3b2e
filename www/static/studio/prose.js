// Shows a lesson's Markdown. Anyone may have written it, so it makes plain elements only, and loads nothing.
import { Lexer } from "marked";
import { create } from "../dom.js";

/** @typedef {import("marked").MarkedToken} Token */

const PLAIN = /** @type {const} */ ({
  paragraph: "p",
  strong: "strong",
  em: "em",
  del: "s",
  blockquote: "blockquote",
  heading: "h3",
  list_item: "li",
});

/** @param {string} markdown */
export const prose = (markdown) => nodes(Lexer.lex(markdown));

/** @type {(tokens: import("marked").Token[]) => (Node | string)[]} */
const nodes = (tokens) => /** @type {Token[]} */ (tokens).flatMap(node);

/**
 * @param {Token} token
 * @returns {(Node | string)[]}
 */
function node(token) {
  const inner = "tokens" in token && token.tokens ? nodes(token.tokens) : undefined;
  switch (token.type) {
    case "text":
    case "escape":
      return inner ?? [token.text];
    case "codespan":
      return [create("code", {}, token.text)];
    case "code":
      return [
        token.lang?.toLowerCase() === "svg" ? diagram(token.text) : create("pre", {}, create("code", {}, token.text)),
      ];
    case "list":
      return [create(token.ordered ? "ol" : "ul", {}, ...nodes(token.items))];
    case "link":
      if (!/^(https?:|#\/)/i.test(token.href)) return inner ?? [];
      return [
        create(
          "a",
          { href: token.href, rel: "noreferrer", target: token.href[0] === "#" ? "" : "_blank" },
          ...(inner ?? []),
        ),
      ];
    case "br":
      return [create("br")];
    default: {
      const tag = PLAIN[/** @type {keyof typeof PLAIN} */ (token.type)];
      return [tag ? create(tag, {}, ...(inner ?? [])) : token.raw];
    }
  }
}

/**
 * As an image, an SVG runs no script and makes no request.
 * @param {string} svg
 */
function diagram(svg) {
  const whole = svg.includes("xmlns=") ? svg : svg.replace("<svg", '<svg xmlns="http://www.w3.org/2000/svg"');
  const alt = svg.match(/<title>([^<]*)/)?.[1] ?? "A diagram";
  return create("img", { alt, src: `data:image/svg+xml,${encodeURIComponent(whole.toWellFormed())}` });
}
