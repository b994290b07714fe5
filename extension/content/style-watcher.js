import { ThrottledObserver } from "./throttled-observer.js";

const SETTLE_MS = 100;

/**
 * Calls `restyle` when the site's layout or colours may have changed.
 * @param {() => void} restyle
 * @param {() => boolean} hasNewColours
 * @param {AbortSignal} signal
 */
export function watchSiteStyle(restyle, hasNewColours, signal) {
  let timer = 0;
  const restyleSoon = () => {
    clearTimeout(timer);
    timer = setTimeout(restyle, SETTLE_MS);
  };
  addEventListener("resize", restyleSoon, { signal });
  addEventListener("load", restyleSoon, { signal });
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", restyleSoon, { signal });

  // Sites switch between light and dark with an attribute at the top of the page.
  const watchTheme = () =>
    theme.watch(
      [document.documentElement, document.body].map((top) => [top, { attributes: true }]),
      { settle: 400, pause: 1000 },
    );
  const theme = new ThrottledObserver(() => {
    if (hasNewColours()) restyle();
    watchTheme();
  }, signal);
  watchTheme();
}
