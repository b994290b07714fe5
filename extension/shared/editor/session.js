// Keeps a draft and a site's stored rules in step.

import { rulesPath, sendWhileLeaving } from "../client.js";
import { codeOf, messageOf } from "../errors.js";
import { Draft, same } from "./draft.js";

/** @import { Review, Rules } from "reshelf-api" */
/** @import { createClient } from "../client.js" */

/** @typedef {ReturnType<typeof createClient>["send"]} Send */

const CONFLICT =
  "That rule was changed in another window, so your change was not saved. " +
  "These are the rules as they are now.";

/**
 * A closing page may send only 64 KB, and one blocklist can be larger than that.
 * @param {{before: Rules, after: Rules}} edit
 */
function withoutUnchanged({ before, after }) {
  /** @type {(one: Rules, other: Rules) => Rules} */
  const only = (one, other) => ({
    ...one,
    quotas: one.quotas?.filter((rule) => !other.quotas?.some((each) => same(each, rule))),
  });
  return { before: only(before, after), after: only(after, before) };
}

/**
 * An edit is sent as the rules before and after it. The service applies the difference, so what
 * another window has saved in the meantime stays.
 */
export class Session {
  draft = new Draft();
  /** Why the last change failed, or "". */
  problem = "";
  #queue = Promise.resolve();
  /** The stored rules that the draft was made from. @type {Rules} */
  #base;
  /** An edit that has not been answered yet. @type {{before: Rules, after: Rules} | null} */
  #sending = null;
  #send;
  #listener;

  /**
   * @param {Send} send
   * @param {Review} review
   * @param {{updated: (replaced: boolean) => void, changed: (here: boolean) => unknown}} listener
   *   `replaced` says that the draft has been replaced, and `here` that this window made the change
   */
  constructor(send, review, listener) {
    this.#send = send;
    this.#listener = listener;
    this.review = review;
    this.path = rulesPath(review.site);
    this.#base = review.rules;
    this.draft.adopt(review.rules);
  }

  /** Saves what is finished in the draft. */
  save() {
    this.draft.finished();
    return this.#inTurn(async () => {
      const [before, after] = [this.#base, this.draft.finished()];
      if (same(before, after)) return false;
      this.#base = after;
      this.#sending = { before, after };
      try {
        return this.#accept(await this.#send("PATCH", this.path, this.#sending), after, true);
      } catch (error) {
        this.#base = before;
        if (codeOf(error) !== "changed") throw error;
        const replaced = this.#accept(await this.#read(), this.draft.finished(), false);
        this.problem = CONFLICT;
        return replaced;
      } finally {
        this.#sending = null;
      }
    });
  }

  /** Like `save`, for a page that is closing and cannot wait its turn. */
  saveWhileLeaving() {
    // It may not have left yet. Making the same edit twice changes nothing more.
    const edits = [this.#sending, { before: this.#base, after: this.draft.finished() }];
    for (const edit of edits) {
      if (edit && !same(edit.before, edit.after)) {
        sendWhileLeaving("PATCH", this.path, withoutUnchanged(edit));
      }
    }
  }

  /**
   * Has the service change the rules. Resolves to whether it did.
   * @param {"add" | "presets" | "undo"} action
   * @param {object} [body]
   */
  act(action, body) {
    return this.#inTurn(async () => {
      const shown = this.draft.finished();
      // Undo must not take back a change that this window has not shown.
      const version = action === "undo" ? this.review.version : undefined;
      try {
        await this.#send("POST", `${this.path}/${action}`, body, { version });
      } catch (error) {
        if (codeOf(error) !== "changed") throw error;
        this.problem = "Nothing was undone: the rules have been changed in another window.";
      }
      return this.#accept(await this.#read(), shown, !this.problem);
    });
  }

  /** Takes in what other windows have saved. */
  reload() {
    this.#queue = this.#queue.then(async () => {
      const shown = this.draft.finished();
      const review = same(shown, this.#base) && (await this.#read().catch(() => null));
      if (review) this.#listener.updated(this.#accept(review, shown, false));
    });
  }

  #read() {
    return this.#send("GET", `${this.path}/review`);
  }

  /** @param {() => Promise<boolean>} work resolves to whether it replaced the draft */
  #inTurn(work) {
    const done = this.#queue.then(async () => {
      this.problem = "";
      const replaced = await work().catch((error) => {
        this.problem = `Not saved. ${messageOf(error)}`;
        return false;
      });
      this.#listener.updated(replaced);
      return !this.problem;
    });
    this.#queue = done.then(() => {});
    return done;
  }

  /**
   * @param {Review} review
   * @param {Rules} shown what the draft held when the review was asked for
   * @param {boolean} here
   */
  #accept(review, shown, here) {
    const isNew = review.version !== this.review.version;
    this.review = review;
    if (isNew) this.#listener.changed(here);
    // If the reader has edited since, the save that is waiting will bring a newer review.
    if (!same(this.draft.finished(), shown)) return false;
    this.#base = review.rules;
    if (same(review.rules, shown)) return false;
    this.draft.adopt(review.rules);
    return true;
  }
}
