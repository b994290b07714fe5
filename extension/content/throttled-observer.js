const SHARE_OF_MAIN_THREAD = 0.002;

/**
 * A MutationObserver that stays cheap on busy pages. It disconnects at the first change, then
 * delays the callback so that the callback takes only a tiny share of the main thread's time.
 */
export class ThrottledObserver {
  #observer = new MutationObserver(() => this.#changed());
  #callback;
  #timer = 0;
  #frame = 0;
  #lastRun = 0;
  #lastCost = 0;
  #pace = { settle: 0, pause: 0, eagerUntil: 0 };

  /**
   * @param {() => void} callback must call `watch` again to keep observing
   * @param {AbortSignal} signal
   */
  constructor(callback, signal) {
    this.#callback = callback;
    signal.addEventListener("abort", () => this.#stop());
  }

  /**
   * @param {[Node, MutationObserverInit][]} targets
   * @param {{settle: number, pause: number, eagerUntil?: number}} pace in milliseconds: the delay
   *   after a change, the least time between callbacks, and until when `pause` is ignored
   */
  watch(targets, pace) {
    this.#stop();
    this.#pace = { eagerUntil: 0, ...pace };
    for (const [node, options] of targets) this.#observer.observe(node, options);
  }

  #stop() {
    this.#observer.disconnect();
    clearTimeout(this.#timer);
    cancelAnimationFrame(this.#frame);
  }

  #changed() {
    this.#stop();
    const { settle, pause, eagerUntil } = this.#pace;
    const now = performance.now();
    const rest =
      now < eagerUntil
        ? this.#lastCost * 10
        : Math.max(pause, Math.min(this.#lastCost / SHARE_OF_MAIN_THREAD, pause * 10));
    const delay = Math.max(settle, this.#lastRun + rest - now);
    this.#timer = setTimeout(() => this.#run(), delay);
    // A frame may come before the timer. Running first lets the service work during its layout.
    if (!delay) this.#frame = requestAnimationFrame(() => this.#run());
  }

  #run() {
    this.#stop();
    this.#lastRun = performance.now();
    this.#callback();
    this.#lastCost = performance.now() - this.#lastRun;
  }
}
