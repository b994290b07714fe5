// The rules editor, shared by the popup and the dashboard. Its styles are in editor.css.

import { attributesOf } from "../attributes.js";
import { ALL_SITES, rulesPath } from "../client.js";
import { button, disclosure, fill, h, stack } from "../dom.js";
import { capital } from "../words.js";
import { balanceEditor } from "./balance.js";
import { hint } from "./controls.js";
import { modelOffer } from "./model-offer.js";
import { afterClick, ignoreDoubleClicks, keepingFocus } from "./redrawing.js";
import { rulesList } from "./rules-list.js";
import { Session } from "./session.js";
import { settingsEditor } from "./settings.js";
import { textBox } from "./text-box.js";

/** @import { Attribute } from "../types.js" */
/** @import { Form } from "./controls.js" */
/** @import { Send } from "./session.js" */

/** @typedef {{site: string, attributes: Attribute[], people?: boolean}} EditedSite */

/** @typedef {(here: boolean) => unknown} OnChange `here` is false for another window's change */

/** @param {Session} session */
function presetButtons(session) {
  return session.review.presets.map(({ name, description, on }) =>
    button(capital(name), () => session.act("presets", { name, on: !on }), {
      title: description,
      ariaPressed: String(on),
    }),
  );
}

/** @param {Session} session */
function fromAllSites({ review }) {
  const texts = review.from_all_sites;
  return texts.length > 0 && hint(`From your rules for all sites: ${texts.join(". ")}.`);
}

/**
 * Keeps the session in step as the reader comes and goes, for as long as the editor is shown.
 * @param {HTMLElement} element
 * @param {HTMLElement} fields the part of it whose inputs are saved when they change
 * @param {Session} session
 */
function followWindow(element, fields, session) {
  const listening = new AbortController();
  /** @type {(type: string, handle: () => void) => void} */
  const on = (type, handle) => {
    const listener = () => (element.isConnected ? handle() : listening.abort());
    addEventListener(type, listener, { signal: listening.signal });
  };
  const leave = () => {
    const input = document.activeElement;
    if (input instanceof HTMLInputElement && fields.contains(input) && input.validity.valid) {
      if (["text", "number"].includes(input.type)) input.dispatchEvent(new Event("change"));
    }
    session.saveWhileLeaving();
  };
  on("pagehide", leave);
  on("focus", () => session.reload());
  on("visibilitychange", () => document.hidden || session.reload());
}

/**
 * An editor of one site's stored rules, which saves each finished change. If the service refuses
 * one, its message is shown and the form keeps what the reader typed.
 * @param {Send} send
 * @param {EditedSite} site
 * @param {OnChange} onChange
 * @param {string} [url] a page of the site, on which to try out what is typed
 */
export async function createEditor(send, site, onChange, url) {
  const review = await send("GET", `${rulesPath(site.site)}/review`);
  const session = new Session(send, review, { updated: show, changed: onChange });
  const attributes = attributesOf(site);
  const box = textBox(send, session, attributes, url);
  const problem = h("p", { className: "problem", role: "alert" });
  const presets = h("div", { className: "presets", role: "group", ariaLabel: "Presets" });
  const [rules, shared, settings] = [stack(), stack(), stack()];
  const more = disclosure("More settings", settings);
  const undo = button("Undo last change", () => session.act("undo"), { className: "plain undo" });
  const fields = stack(presets, rules, shared, h("div", { className: "foot" }, more, undo));
  const offer = modelOffer(send, () => {
    session.reload();
    onChange(true);
  });
  const element = h("div", { className: "rules-editor" }, box, problem, offer, fields);

  /** @type {(() => void)[]} */
  let updaters = [];
  let drawing = false;
  let presetsDrawn = "";

  /** @type {Form} */
  const form = {
    attributes,
    session,
    opened: new WeakSet(),
    save: () => void session.save(),
    redraw() {
      form.save();
      show(true);
    },
    onUpdate: (update) => void updaters.push(update),
  };

  /** @param {boolean} whole whether to draw the controls again, or only update their labels */
  function draw(whole) {
    if (whole) {
      updaters = [];
      const draft = session.draft.rules;
      fill(rules, ...rulesList(form, draft), ...balanceEditor(form, draft));
      fill(settings, ...settingsEditor(form, draft, site));
    }
    for (const update of updaters) update();
    const states = JSON.stringify(session.review.presets);
    if (states !== presetsDrawn) fill(presets, ...presetButtons(session));
    presetsDrawn = states;
    fill(shared, fromAllSites(session));
    problem.textContent = session.problem;
    offer.hidden = !session.review.needs_model;
    undo.hidden = !session.review.can_undo;
  }

  /** @param {boolean} whole */
  function show(whole) {
    afterClick(() => {
      // Removing a focused input makes it report its change a second time.
      if (drawing) return;
      drawing = true;
      // Text that is being typed would go with its input, so take it in first.
      const input = document.activeElement;
      if (whole && input?.matches(".chips input")) input.dispatchEvent(new Event("change"));
      keepingFocus(fields, () => draw(whole));
      drawing = false;
    });
  }

  draw(true);
  ignoreDoubleClicks(element);
  followWindow(element, fields, session);
  return element;
}

/**
 * The editor, with a switch between the site's own rules and those for all sites.
 * @param {Send} send
 * @param {EditedSite} site
 * @param {OnChange} onChange
 * @param {string} [url] a page of the site, on which to try out what is typed
 */
export async function createScopedEditor(send, site, onChange, url) {
  const holder = stack(await createEditor(send, site, onChange, url));
  /** @type {(text: string, name: string) => HTMLElement} */
  const scopeButton = (text, name) =>
    button(
      text,
      async () => {
        fill(holder, await createEditor(send, { ...site, site: name }, onChange, url));
        for (const each of scopes.children) each.ariaPressed = String(each.textContent === text);
        holder.querySelector("input")?.focus();
      },
      { ariaPressed: String(name === site.site) },
    );
  const scopes = h(
    "div",
    { className: "rules-scope", role: "group", ariaLabel: "Where the rules hold" },
    scopeButton("Rules here", site.site),
    scopeButton("Rules for all sites", ALL_SITES),
  );
  return h("div", { className: "scoped-editor" }, scopes, holder);
}
