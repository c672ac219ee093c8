/** Equal black dots, spread uniformly over a fixed disc and never touching. */

const SVG = "http://www.w3.org/2000/svg";
const DOT_RADIUS = 0.02;
const LEAST_DISTANCE = 3 * DOT_RADIUS;

/**
 * Centres in the unit disc. The server's seed fixes them, so a cloud can be drawn again later.
 * @param {number} count
 * @param {number} seed
 */
export function centres(count, seed) {
  // Park and Miller's minimal standard generator, whose products are exact in a double.
  let state = (seed % 2147483646) + 1;
  const coordinate = () => 2 * ((state = (state * 48271) % 2147483647) / 2147483647) - 1;
  /** @type {number[][]} */
  const placed = [];
  while (placed.length < count) {
    const [x, y] = [coordinate(), coordinate()];
    const inside = Math.hypot(x, y) <= 1 - DOT_RADIUS;
    if (inside && placed.every(([u, v]) => Math.hypot(x - u, y - v) >= LEAST_DISTANCE))
      placed.push([x, y]);
  }
  return placed;
}

/**
 * Drawn as vectors, so it is sharp at any zoom and pixel density.
 * @param {Record<string, any>} trial
 */
export function cloud({ number, cloud_seed }) {
  const picture = document.createElementNS(SVG, "svg");
  picture.setAttribute("viewBox", "-1 -1 2 2");
  picture.setAttribute("aria-hidden", "true");
  picture.classList.add("cloud");
  for (const [x, y] of centres(number, cloud_seed)) {
    const dot = picture.appendChild(document.createElementNS(SVG, "circle"));
    for (const [name, value] of Object.entries({ cx: x, cy: y, r: DOT_RADIUS }))
      dot.setAttribute(name, `${value}`);
  }
  return picture;
}
