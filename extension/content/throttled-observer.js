const SHARE_OF_MAIN_THREAD = 0.002;

/**
 * A mutation observer that a busy page cannot keep busy: it goes deaf at the first change, and
 * the next look waits long enough for looking to stay a tiny share of the main thread's time.
 */
export class Watcher {
  #observer = new MutationObserver(() => this.#changed());
  #look;
  #timer = 0;
  #lastLook = 0;
  #lastCost = 0;
  #pace = { settle: 0, pause: 0, eagerUntil: 0 };

  /**
   * @param {() => void} look calls `watch` again if it wants more
   * @param {AbortSignal} signal
   */
  constructor(look, signal) {
    this.#look = look;
    signal.addEventListener("abort", () => this.#stop());
  }

  /**
   * @param {[Node, MutationObserverInit][]} targets
   * @param {{settle: number, pause: number, eagerUntil?: number}} pace in milliseconds: the wait
   *   after a change, the least between looks, and until when only the first of them counts
   */
  watch(targets, pace) {
    this.#stop();
    this.#pace = { eagerUntil: 0, ...pace };
    for (const [node, options] of targets) this.#observer.observe(node, options);
  }

  #stop() {
    this.#observer.disconnect();
    clearTimeout(this.#timer);
  }

  #changed() {
    this.#stop();
    const { settle, pause, eagerUntil } = this.#pace;
    const now = performance.now();
    const rest =
      now < eagerUntil
        ? this.#lastCost * 10
        : Math.max(pause, Math.min(this.#lastCost / SHARE_OF_MAIN_THREAD, pause * 10));
    this.#timer = setTimeout(
      () => {
        this.#lastLook = performance.now();
        this.#look();
        this.#lastCost = performance.now() - this.#lastLook;
      },
      Math.max(settle, this.#lastLook + rest - now),
    );
  }
}
