// Keeps a site from playing a hidden video next.

/** @import { Feeds } from "./feeds.js" */
/** @import { FeedList } from "./feed-list.js" */

const CHECK_MS = 100;
const PATIENCE_MS = 1_500; // for a verdict; countdowns take five seconds or more
const LONGEST_COUNTDOWN_MS = 30_000;

/**
 * @param {Feeds} feeds
 * @param {AbortSignal} signal
 */
export function guardAutoplay(feeds, signal) {
  const onEnded = (/** @type {Event} */ event) => {
    const video = event.target;
    if (!(video instanceof HTMLMediaElement)) return;
    for (const list of feeds.activeLists()) {
      const { autoplay } = list.feed;
      if (!autoplay || !video.matches(`:is(${autoplay.video})`)) continue;
      if (autoplay.cancel) watchCountdown(list, autoplay.cancel, video, signal);
      if (autoplay.playing) skipHidden(list, autoplay.playing, event);
    }
  };
  addEventListener("ended", onEnded, { capture: true, signal });
}

/**
 * Presses the site's own Cancel button if what comes next is hidden, or cannot be judged in time.
 * @param {FeedList} list
 * @param {string} cancel
 * @param {HTMLMediaElement} video
 * @param {AbortSignal} lifetime
 */
function watchCountdown(list, cancel, video, lifetime) {
  const [began, done] = [performance.now(), new AbortController()];
  const signal = AbortSignal.any([
    lifetime,
    done.signal,
    AbortSignal.timeout(LONGEST_COUNTDOWN_MS),
  ]);
  /** @type {string | undefined} */
  let blocked;
  const check = () => {
    const isLate = performance.now() - began > PATIENCE_MS;
    const next = list.cards().find((card) => card.isHidden || (isLate && card.needsVerdict));
    blocked = next?.verdict?.id ?? blocked;
    const buttons = next ? [...document.querySelectorAll(`:is(${cancel})`)] : [];
    const shown = buttons.find((button) => button.checkVisibility());
    if (shown instanceof HTMLElement) shown.click();
  };
  const timer = setInterval(check, CHECK_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
  check();
  // A site may skip its countdown, as in a background tab.
  const onPlay = () => {
    const isUnasked = !navigator.userActivation.isActive;
    if (blocked && isUnasked && location.href.includes(blocked)) video.pause();
    done.abort();
  };
  video.addEventListener("play", onPlay, { signal });
}

/**
 * In a queue, goes past the hidden cards to the next one that is not, or else stops.
 * @param {FeedList} list
 * @param {string} playing
 * @param {Event} ended
 */
function skipHidden(list, playing, ended) {
  const cards = list.cards();
  const current = cards.findIndex(({ node }) => node.matches(`:is(${playing})`));
  const later = current < 0 ? [] : cards.slice(current + 1);
  if (!later[0]?.isHidden) return;
  ended.stopImmediatePropagation();
  const next = later.find((card) => !card.isHidden)?.node;
  (next?.closest("a") ?? next?.querySelector("a"))?.click();
}
