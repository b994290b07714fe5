// The button that downloads the model which `about` needs.

import { button, h } from "../dom.js";
import { messageOf } from "../errors.js";

/** @import { Send } from "./session.js" */

const ABOUT = "23 MB, once, from Hugging Face. It then runs on this machine.";

/**
 * @param {Send} send
 * @param {() => void} installed
 */
export function modelOffer(send, installed) {
  const state = h("span", { className: "hint", role: "status" }, ABOUT);
  const get = button("Get the model", async () => {
    get.disabled = true;
    state.textContent = "Downloading…";
    try {
      // Each call waits for some seconds.
      while ((await send("POST", "/v1/model")).downloading);
      state.textContent = ABOUT;
      installed();
    } catch (error) {
      state.textContent = messageOf(error);
    }
    get.disabled = false;
  });
  return h("div", { className: "row" }, get, state);
}
