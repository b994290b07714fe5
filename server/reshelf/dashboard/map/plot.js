// Draws points on a canvas, and finds the point under the pointer.

import { h } from "/shared/dom.js";
import { titleOf } from "/shared/facts.js";

/** @import { Point } from "reshelf-api" */

/** @typedef {{point: Point, x: number, y: number}} Placed on the canvas */

const MARGIN = 34;
const PART_PADDING = 9;
const REACH = 14;
const MOST_ZOOM = 200;
const NAMED_UP_TO = 200; // points in view
const LINE = 15;

/** @param {Point[]} points */
function boundsOf(points) {
  const box = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
  for (const { x, y } of points) {
    box.left = Math.min(box.left, x);
    box.right = Math.max(box.right, x);
    box.top = Math.min(box.top, y);
    box.bottom = Math.max(box.bottom, y);
  }
  return box;
}

export class Plot {
  canvas = h("canvas");
  /** @type {string[]} */
  colours = [];
  /** @type {Set<Point> | null} points to highlight; the others fade */
  highlighted = null;
  /** @type {Point | undefined} */
  chosen;
  /** @type {Point | undefined} */
  hovered;

  #context = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
  #points;
  #bounds;
  #parts;
  #centre = { x: 0, y: 0 };
  #zoom = 1;
  #size = { width: 0, height: 0 };
  #frame = 0;

  /** @param {Point[]} points */
  constructor(points) {
    this.#points = points;
    this.#bounds = boundsOf(points);
    /** @type {Point[][]} */
    const parts = [];
    for (const point of points) (parts[point.part] ??= []).push(point);
    this.#parts = parts.length > 1 ? parts.map(boundsOf) : [];
    this.reset();
  }

  get #scale() {
    const { left, top, right, bottom } = this.#bounds;
    const across = (this.#size.width - 2 * MARGIN) / (right - left || 1);
    return this.#zoom * Math.min(across, (this.#size.height - 2 * MARGIN) / (bottom - top || 1));
  }

  /** A function from a place on the map to one on the canvas. */
  #projection() {
    const scale = this.#scale;
    const dx = this.#size.width / 2 - this.#centre.x * scale;
    const dy = this.#size.height / 2 - this.#centre.y * scale;
    return (/** @type {{x: number, y: number}} */ { x, y }) => ({
      x: x * scale + dx,
      y: y * scale + dy,
    });
  }

  reset() {
    const { left, top, right, bottom } = this.#bounds;
    this.#centre = { x: (left + right) / 2, y: (top + bottom) / 2 };
    this.#zoom = 1;
    this.redraw();
  }

  /** @param {Point} point */
  centreOn({ x, y }) {
    this.#centre = { x, y };
    this.#zoom = Math.max(this.#zoom, Math.sqrt(this.#points.length / NAMED_UP_TO) * 3);
    this.redraw();
  }

  /**
   * @param {number} right
   * @param {number} down
   */
  move(right, down) {
    this.#centre = {
      x: this.#centre.x - right / this.#scale,
      y: this.#centre.y - down / this.#scale,
    };
    this.redraw();
  }

  /**
   * Zooms, keeping one place on the canvas still.
   * @param {number} factor
   */
  zoom(factor, x = this.#size.width / 2, y = this.#size.height / 2) {
    const [right, down] = [this.#size.width / 2 - x, this.#size.height / 2 - y];
    this.move(right, down);
    this.#zoom = Math.max(1, Math.min(MOST_ZOOM, this.#zoom * factor));
    this.move(-right, -down);
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  pointAt(x, y) {
    const project = this.#projection();
    let [nearest, least] = [/** @type {Point | undefined} */ (undefined), REACH];
    for (const point of this.#points) {
      const position = project(point);
      const distance = Math.hypot(position.x - x, position.y - y);
      if (distance < least) [nearest, least] = [point, distance];
    }
    return nearest;
  }

  redraw() {
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame(() => this.#draw());
  }

  #draw() {
    const { canvas } = this;
    const context = this.#context;
    const { width, height } = (this.#size = canvas.getBoundingClientRect());
    canvas.width = width * devicePixelRatio;
    canvas.height = height * devicePixelRatio;
    context.scale(devicePixelRatio, devicePixelRatio);
    const { color: ink, backgroundColor: paper, fontFamily } = getComputedStyle(canvas);
    context.font = `12px ${fontFamily}`;
    context.strokeStyle = ink;
    this.#outlineParts(ink);

    const project = this.#projection();
    const visible = this.#points
      .map((point, at) => ({ point, colour: this.colours[at], ...project(point) }))
      .filter(({ x, y }) => x > 0 && y > 0 && x < width && y < height);
    const radius = Math.max(1.6, Math.min(5.5, Math.sqrt((width * height) / visible.length) / 6));
    /** @type {(x: number, y: number, radius: number) => void} */
    const circle = (x, y, radius) => {
      context.beginPath();
      context.arc(x, y, radius, 0, 2 * Math.PI);
    };
    const isFaded = (/** @type {Point} */ point) => this.highlighted?.has(point) === false;
    for (const { point, colour, x, y } of visible) {
      context.globalAlpha = isFaded(point) ? 0.1 : 0.9;
      context.fillStyle = colour;
      circle(x, y, radius);
      context.fill();
    }
    context.globalAlpha = 1;
    const standing = visible.filter(({ point }) => !isFaded(point));
    context.lineWidth = 1.6;
    for (const { x, y } of standing.filter(({ point }) => point.seen)) {
      circle(x, y, radius + 1.5);
      context.stroke();
    }

    const pointedAt = visible.filter(
      ({ point }) => point === this.chosen || point === this.hovered,
    );
    context.fillStyle = ink;
    for (const { x, y } of pointedAt) {
      circle(x, y, radius + 2);
      context.fill();
    }
    context.strokeStyle = paper;
    this.#name(pointedAt, standing.length <= NAMED_UP_TO ? standing : [], radius);
  }

  /** @param {string} ink */
  #outlineParts(ink) {
    const context = this.#context;
    const project = this.#projection();
    const padding = Math.min(PART_PADDING, this.#scale / 3);
    context.save();
    context.setLineDash([4, 4]);
    context.globalAlpha = 0.6;
    context.fillStyle = ink;
    this.#parts.forEach(({ left, top, right, bottom }, part) => {
      const [from, to] = [project({ x: left, y: top }), project({ x: right, y: bottom })];
      const [x, y] = [from.x - padding, from.y - padding];
      const width = to.x + padding - x;
      context.strokeRect(x, y, width, to.y + padding - y);
      if (width > 70) context.fillText(`Part ${part + 1}`, x, y - 4);
    });
    context.restore();
  }

  /**
   * Writes each title that has room on either side. Only those pointed at may cover other points.
   * @param {Placed[]} pointedAt
   * @param {Placed[]} others
   * @param {number} radius of a point
   */
  #name(pointedAt, others, radius) {
    const context = this.#context;
    const gap = radius + 5;
    /** @type {{left: number, right: number, y: number, reach: number, dotOf?: Point}[]} */
    const taken = [];
    const write = (/** @type {Placed} */ { point, x, y }) => {
      const title = titleOf(point).replace(/^(.{40}).{2,}/su, "$1…");
      const { width } = context.measureText(title);
      const hasRoom = (/** @type {number} */ left) =>
        !taken.some(
          (other) =>
            other.dotOf !== point &&
            Math.abs(other.y - y) < other.reach &&
            other.left < left + width &&
            left < other.right,
        );
      const sides = [x + gap, x - gap - width];
      const inside = sides.filter((left) => left > 0 && left + width < this.#size.width);
      const left = (inside.length ? inside : sides).find(hasRoom);
      if (left === undefined) return;
      taken.push({ left: left - gap, right: left + width + gap, y, reach: LINE });
      context.strokeText(title, left, y);
      context.fillText(title, left, y);
    };
    context.lineWidth = 4;
    context.lineJoin = "round";
    context.textBaseline = "middle";
    pointedAt.forEach(write);
    // Keep a title further from other points than from its own, so it is clear which it labels.
    for (const { point, x, y } of others) {
      taken.push({
        left: x - 2 * gap,
        right: x + 2 * gap,
        y,
        reach: LINE / 2 + radius,
        dotOf: point,
      });
    }
    others.filter((one) => !pointedAt.includes(one)).forEach(write);
  }
}
