// Panning and zooming the map by pointer, wheel, keys and buttons.

import { button, h, row } from "/shared/dom.js";

/** @import { Point } from "reshelf-api" */
/** @import { Plot } from "./plot.js" */

const STEP = 60;
const ZOOM_STEP = 1.6;
const CLICK_SLACK = 4;

/**
 * @param {Plot} plot
 * @param {(point: Point | undefined) => void} choose
 */
function followPointer(plot, choose) {
  const { canvas } = plot;
  /** @type {{x: number, y: number} | null} */
  let held = null;
  let travelled = 0;
  canvas.onpointerdown = ({ pointerId, offsetX: x, offsetY: y, isPrimary }) => {
    if (!isPrimary) return;
    canvas.setPointerCapture(pointerId);
    [held, travelled] = [{ x, y }, 0];
  };
  canvas.onpointermove = ({ offsetX: x, offsetY: y, isPrimary }) => {
    if (!isPrimary) return;
    if (held) {
      travelled += Math.hypot(x - held.x, y - held.y);
      plot.move(x - held.x, y - held.y);
      held = { x, y };
    } else hover(plot.pointAt(x, y));
  };
  canvas.onpointerup = ({ offsetX, offsetY }) => {
    if (held && travelled < CLICK_SLACK) choose(plot.pointAt(offsetX, offsetY));
  };
  canvas.onlostpointercapture = () => (held = null);
  canvas.onpointerleave = () => hover(undefined);
  canvas.onwheel = (event) => {
    event.preventDefault();
    plot.zoom(
      ZOOM_STEP ** Math.max(-1, Math.min(1, -event.deltaY / 150)),
      event.offsetX,
      event.offsetY,
    );
  };

  /** @param {Point | undefined} point */
  function hover(point) {
    if (point === plot.hovered) return;
    plot.hovered = point;
    plot.redraw();
  }
}

/**
 * The plot with its controls.
 * @param {Plot} plot
 * @param {(point: Point | undefined) => void} choose
 * @param {AbortSignal} signal
 */
export function withPanZoom(plot, choose, signal) {
  const { canvas } = plot;
  /** @type {Record<string, (() => void) | undefined>} */
  const keys = {
    ArrowLeft: () => plot.move(STEP, 0),
    ArrowRight: () => plot.move(-STEP, 0),
    ArrowUp: () => plot.move(0, STEP),
    ArrowDown: () => plot.move(0, -STEP),
    "+": () => plot.zoom(ZOOM_STEP),
    "-": () => plot.zoom(1 / ZOOM_STEP),
  };
  canvas.tabIndex = 0;
  canvas.onkeydown = (event) => {
    const step = keys[event.key];
    if (!step || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    step();
  };
  followPointer(plot, choose);
  const resizing = new ResizeObserver(() => plot.redraw());
  resizing.observe(canvas);
  signal.addEventListener("abort", () => resizing.disconnect());
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => plot.redraw(), {
    signal,
  });
  return h(
    "div",
    { className: "map" },
    canvas,
    row(
      button("+", () => plot.zoom(ZOOM_STEP), { ariaLabel: "Zoom in" }),
      button("−", () => plot.zoom(1 / ZOOM_STEP), { ariaLabel: "Zoom out" }),
      button("Fit", () => plot.reset()),
    ),
  );
}
