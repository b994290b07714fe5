// Runs before the page is first painted, so that a blocked card never flashes. It then loads the
// rest, as a content script cannot be a module.
(() => {
  if (!(document.documentElement instanceof HTMLElement) || "reshelfLoaded" in globalThis) return;
  Object.assign(globalThis, { reshelfLoaded: true });

  const VEIL_MS = 850;
  const style = document.createElement("style");
  style.setAttribute("data-reshelf-style", "");

  /**
   * Keeps these cards invisible until they are judged. An animation ends by itself, so they appear
   * even if the extension stops. Once a card is marked as waiting, veiled-cards.js keeps its time.
   * @param {string} cards a selector
   * @param {number} ms
   */
  function veil(cards, ms = VEIL_MS) {
    style.textContent = `
      @keyframes reshelf-veil { from, to { visibility: hidden; opacity: 0 } }
      :is(${cards}):not([data-reshelf]) { animation: reshelf-veil ${ms}ms step-end !important }
      [data-reshelf="waiting"] { animation: reshelf-veil 5s step-end !important }`;
    if (!cards) style.remove();
    else if (!style.isConnected) document.documentElement.append(style);
  }

  // Until we know which elements are cards, nothing is shown. That takes a few milliseconds.
  if (document.readyState === "loading") {
    style.textContent = "body { opacity: 0 !important }";
    document.documentElement.append(style);
  }
  // The wait counts from the first frame in which the reader could have seen something.
  let since = Infinity;
  const timeUp = new Promise(function countFromFirstFrame(resolve) {
    if (!document.body) return void requestAnimationFrame(() => countFromFirstFrame(resolve));
    since = performance.now();
    setTimeout(resolve, VEIL_MS);
  });
  const url = location.href.split("#")[0];
  const ask = (/** @type {string} */ type) =>
    chrome.runtime.sendMessage({ type, details: { url } });
  const held = Promise.race([ask("cardsToVeil").catch(() => null), timeUp]).then((reply) => {
    const cards = reply?.value ?? "";
    const haveWaited = cards && document.querySelector(`:is(${cards})`);
    const msLeft = Math.max(0, VEIL_MS - Math.max(0, haveWaited ? performance.now() - since : 0));
    veil(cards, msLeft);
    return { cards, msLeft };
  });

  // Every page begins with these requests, so they are answered while the modules load.
  const replies = ["findFeeds", "locate"].map((type) => [`${type} ${url}`, ask(type)]);

  Promise.all([import(chrome.runtime.getURL("content/main.js")), held]).then(
    ([main, { cards, msLeft }]) => {
      const running = document.getAnimations().find((one) => {
        return one instanceof CSSAnimation && one.animationName === "reshelf-veil";
      });
      const firstDue = performance.now() + msLeft - Number(running?.currentTime ?? 0);
      main.start({ set: veil, cards, style, firstDue, ms: VEIL_MS }, replies);
    },
  );
})();
