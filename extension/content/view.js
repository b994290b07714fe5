// Our shelf: a status line, notes on the search, and the cards.

import { button, div, fill, h, paragraph, webAddress } from "../shared/dom.js";
import { titleOf } from "../shared/facts.js";
import { cardFor } from "./cards.js";
import { askWorker, tryWorker } from "./messages.js";
import { Mount } from "./mount.js";
import { Panel } from "./panel.js";
import { privateText, shadowHost } from "./shadow.js";
import { measure } from "./site-style.js";
import { errorStatus, shelfStatus } from "./status.js";
import { ThrottledObserver } from "./throttled-observer.js";

/** @import { Shelf } from "reshelf-api" */
/** @import { SiteStyle } from "./site-style.js" */
/** @import { Status } from "./status.js" */

const MOST_TO_OPEN = 3;
const RESTYLE_MS = 100;

export class View {
  #page;
  #theme;
  #heading = h("h2", { dir: "auto" });
  #line = h("span", { className: "line", role: "status" });
  #update = button("Update", () => {
    this.#draw();
    this.#toggle.focus({ preventScroll: true });
  });
  #retry = button("Try again", () => this.#page.retry());
  #toggle = button("Show original", () => this.#toggleOriginal());
  #notes = h("div", { className: "notes", lang: "en" });
  #list = h("ul", { className: "cards", role: "list" });
  #body = div(this.#notes, this.#list);
  #panel = new Panel({
    changed: () => this.#page.retry(),
    closed: () => this.#drawIfIdle(),
    returnFocus: () => this.#toggle.focus({ preventScroll: true }),
  });
  #bar = h(
    "div",
    { className: "bar", lang: "en" },
    h("span", { className: "brand" }, "Reshelf"),
    this.#line,
    this.#update,
    this.#retry,
    this.#toggle,
    button("Rules", () => tryWorker("openPopup")),
  );
  #section = h(
    "section",
    { className: "shelf", ariaLabel: "Reshelf" },
    h("header", {}, this.#heading, this.#bar),
    this.#body,
    this.#panel.element,
  );
  #mount = new Mount(shadowHost("open", this.#section));
  #original = false;
  #drawn = "";
  /** @type {{shelf: Element, cards: Element[]} | undefined} */
  #native;
  /** @type {SiteStyle | undefined} */
  #style;
  /** @type {Shelf | undefined} */
  #shelf;
  /** @type {Status | undefined} */
  #status;

  /**
   * @param {{retry: () => void, isUnchecked: () => boolean}} page
   * @param {AbortSignal} signal
   */
  constructor(page, signal) {
    this.#page = page;
    this.#theme = new ThrottledObserver(() => this.#followTheme(), signal);
    this.#body.onpointerleave = () => setTimeout(() => this.#drawIfIdle());
    this.#body.addEventListener("focusout", () => setTimeout(() => this.#drawIfIdle()));
    let timer = 0;
    const restyle = () => {
      clearTimeout(timer);
      timer = setTimeout(() => this.#style && this.#restyle(), RESTYLE_MS);
    };
    addEventListener("resize", restyle, { signal });
    addEventListener("load", restyle, { signal });
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", restyle, { signal });
    signal.addEventListener("abort", () => this.detach());
  }

  /**
   * @param {Element} shelf
   * @param {Element[]} cards
   */
  attach(shelf, cards) {
    const isNew = this.#native?.shelf !== shelf;
    this.#native = { shelf, cards };
    if (!this.#status) return;
    if (isNew) this.#restyle();
    this.#mount.insert(shelf);
  }

  detach() {
    this.#native = undefined;
    this.#mount.remove();
  }

  /**
   * @param {Shelf} shelf
   * @param {boolean} asked whether the reader has just asked for this change
   */
  show(shelf, asked) {
    this.#shelf = shelf;
    this.#status = shelfStatus(shelf, this.#page.isUnchecked());
    if (asked) this.#original = false;
    if (asked) this.#draw();
    else this.#drawIfIdle();
  }

  /** @param {unknown} error */
  fail(error) {
    this.#shelf = undefined;
    this.#status = errorStatus(error);
    this.#draw();
  }

  /** @returns {Status | undefined} */
  status() {
    if (!this.#mount.gaveUp) return this.#status;
    return { line: "This site keeps removing our shelf", notes: ["Its own is left in place."] };
  }

  couldImprove() {
    return Boolean(this.#status?.failed || this.#shelf?.unmet.length);
  }

  #contents() {
    const { items, open_next: next, active } = this.#shelf ?? {};
    return JSON.stringify([active, items, this.#shelf?.complete && next, this.#status?.notes]);
  }

  /** Draws the latest list, unless that would move cards under the reader's pointer or focus. */
  #drawIfIdle() {
    if (!this.#status) return;
    // In a page with no doctype, a bare `:hover` matches links only.
    const inUse = this.#body.matches("div:hover, :has(:focus-visible)") || this.#panel.isOpen();
    if (inUse || this.#drawn === this.#contents()) this.#drawBar();
    else this.#draw();
  }

  #isRestocked() {
    const shelf = this.#shelf;
    return Boolean(shelf?.active && (shelf.items.length || shelf.original.length));
  }

  #drawBar() {
    const line = this.#status?.line ?? "";
    if (this.#line.textContent !== line) this.#line.textContent = this.#line.title = line;
    this.#section.ariaBusy = String(this.#shelf?.complete === false);
    this.#update.hidden = this.#drawn === this.#contents();
    this.#retry.hidden = !this.#status?.failed;
    this.#toggle.hidden = !this.#isRestocked();
    this.#toggle.textContent = this.#original ? "Show mine" : "Show original";
  }

  #draw() {
    const shelf = this.#shelf;
    this.#drawn = this.#contents();
    if (!this.#style || (shelf && !this.#list.firstChild)) this.#restyle();
    const pictured = this.#style?.pictured ?? false;
    const cards = shelf?.items.map((item) =>
      cardFor(item, shelf, pictured, (...chosen) => this.#panel.open(...chosen)),
    );
    fill(this.#list, ...(cards ?? []));
    const notes = this.#status?.notes.map((note) => this.#note(note)) ?? [];
    fill(this.#notes, ...notes, shelf?.complete && openNext(shelf));
    this.#drawBar();
    this.#cover();
    if (this.#native) this.#mount.insert(this.#native.shelf);
  }

  /** @param {string} text */
  #note(text) {
    const { id: shelf = "", notices = [] } = this.#shelf ?? {};
    const quota = notices.find((one) => one.code === "left_out" && one.text === text)?.quota;
    if (quota == null || chrome.extension.inIncognitoContext) return paragraph(privateText(text));
    const allow = button("Allow unknowns", () =>
      this.#panel.act(
        askWorker("allowUnknown", { shelf, quota }),
        "That rule now allows unknowns.",
      ),
    );
    return paragraph(privateText(text), " ", allow);
  }

  #toggleOriginal() {
    this.#original = !this.#original;
    this.#draw();
  }

  #cover() {
    const covering = this.#isRestocked() && !this.#original;
    this.#mount.cover(covering);
    this.#section.classList.toggle("covering", covering);
  }

  #restyle() {
    if (!this.#native) return;
    const { shelf, cards } = this.#native;
    this.#mount.cover(false);
    const style = (this.#style = measure(shelf, cards, this.#shelf?.original ?? []));
    this.#section.style.cssText = "";
    for (const [name, value] of Object.entries(style.variables)) {
      this.#section.style.setProperty(name, value ?? "");
    }
    this.#list.className = `cards ${style.classes}`;
    this.#heading.textContent = style.heading;
    this.#cover();
    this.#watchTheme();
  }

  /** Sites switch between light and dark with an attribute at the top of the page. */
  #watchTheme() {
    const tops = [document.documentElement, document.body];
    const pace = { settle: 400, pause: 1000 };
    this.#theme.watch(
      tops.map((top) => [top, { attributes: true }]),
      pace,
    );
  }

  #followTheme() {
    if (this.#style?.hasChanged()) this.#restyle();
    this.#watchTheme();
  }
}

/** @param {Shelf} shelf */
function openNext({ open_next: items }) {
  const links = items.slice(0, MOST_TO_OPEN).flatMap((item) => {
    const href = webAddress(item.url);
    return href ? h("a", { href, target: "_blank", dir: "auto" }, titleOf(item)) : [];
  });
  return links.length > 0 && h("p", { className: "next" }, "Worth opening next:", ...links);
}
