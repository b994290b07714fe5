// The line above a shelf, and the notes under it.

import { button, fill, h, paragraph, webAddress } from "../shared/dom.js";
import { titleOf } from "../shared/facts.js";
import { offerCatalogue } from "./catalogue.js";
import { tryWorker } from "./messages.js";
import { privateText } from "./shadow.js";

/** @import { Shelf } from "reshelf-api" */
/** @import { Status } from "./status.js" */

const MOST_TO_OPEN = 3;

export class ShelfLine {
  #text = h("span", { className: "line", role: "status" });
  #update;
  #retry;
  #toggle;
  #allow;
  #catalogue;
  #drawnNotes = "";
  notes = h("div", { className: "notes", lang: "en" });

  /**
   * @param {object} actions
   * @param {() => void} actions.update
   * @param {() => void} actions.retry
   * @param {() => void} actions.toggle
   * @param {(shelf: string, quota: number) => void} actions.allowUnknown
   */
  constructor({ update, retry, toggle, allowUnknown }) {
    this.#update = button("Update", () => {
      update();
      this.focus();
    });
    this.#retry = button("Try again", retry);
    this.#toggle = button("Show original", toggle);
    this.#allow = allowUnknown;
    this.#catalogue = offerCatalogue(retry);
    this.bar = h(
      "div",
      { className: "bar", lang: "en" },
      h("span", { className: "brand" }, "Reshelf"),
      this.#text,
      this.#update,
      this.#retry,
      this.#toggle,
      button("Rules", () => tryWorker("openPopup")),
    );
  }

  focus() {
    this.#toggle.focus({ preventScroll: true });
  }

  /**
   * @param {Status} status
   * @param {{hasUpdate: boolean, isRestocked: boolean, isOriginal: boolean}} state
   */
  drawBar({ line, failed }, { hasUpdate, isRestocked, isOriginal }) {
    const text = isRestocked && isOriginal ? "The site's own list" : line;
    if (this.#text.textContent !== text) this.#text.textContent = this.#text.title = text;
    this.#update.hidden = !hasUpdate;
    this.#retry.hidden = !failed;
    this.#toggle.hidden = !isRestocked;
    this.#toggle.textContent = isOriginal ? "Show mine" : "Show original";
  }

  /**
   * @param {Status} status
   * @param {Shelf | undefined} shelf
   */
  drawNotes({ notes }, shelf) {
    const next = shelf?.complete ? shelf.open_next.slice(0, MOST_TO_OPEN) : [];
    const contents = JSON.stringify([shelf?.id, notes, next]);
    if (contents === this.#drawnNotes) return;
    this.#drawnNotes = contents;
    const links = next.flatMap((item) => {
      const href = webAddress(item.url);
      return href ? h("a", { href, target: "_blank", dir: "auto" }, titleOf(item)) : [];
    });
    const offered = shelf?.notices.find(({ code }) => code === "no_catalogue")?.text;
    fill(
      this.notes,
      ...notes.map((text) =>
        text === offered
          ? this.#catalogue
          : paragraph(privateText(text), " ", shelf && this.#offer(text, shelf)),
      ),
      links.length > 0 && h("p", { className: "next" }, "Worth opening next:", ...links),
    );
  }

  /**
   * @param {string} note
   * @param {Shelf} shelf
   */
  #offer(note, { id, notices }) {
    const quota = notices.find(({ code, text }) => code === "left_out" && text === note)?.quota;
    if (quota == null || chrome.extension.inIncognitoContext) return null;
    return button("Allow unknowns", () => this.#allow(id, quota));
  }
}
