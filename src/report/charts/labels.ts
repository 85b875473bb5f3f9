import stringWidth from 'string-width';
import { CHAR_WIDTH, LINE_HEIGHT } from './canvas.js';

interface Point {
  x: number;
  y: number;
}

interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** A label's box, and the leader line to its point when the two are apart. */
export interface Label {
  text: string;
  box: Box;
  leader?: [Point, Point];
}

const DOT_RADIUS = 9;
const ADJACENT = 16;
const DISTANCES = [12, 22, 34, 48, 64, 84, 108, 136, 170];
const DIRECTIONS = 16;
/** In pixels of distance: how far a label will move to avoid each of these. */
const COST = { onLine: 14, leaderOnLabel: 120, leaderOnDot: 70, nearOtherDot: 20, pointsAtOtherDot: 50 };

function overlap(a: Box, b: Box): boolean {
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

function around({ x, y }: Point, radius: number): Box {
  return { left: x - radius, right: x + radius, top: y - radius, bottom: y + radius };
}

function crosses([from, to]: [Point, Point], box: Box): boolean {
  const steps = Math.ceil(Math.hypot(to.x - from.x, to.y - from.y) / 4);
  for (let step = 0; step <= steps; step++) {
    const [x, y] = [from.x + ((to.x - from.x) * step) / steps, from.y + ((to.y - from.y) * step) / steps];
    if (x > box.left && x < box.right && y > box.top && y < box.bottom) return true;
  }
  return false;
}

function candidates(point: Point, text: string): (Label & { cost: number; leaderStart: Point })[] {
  const width = stringWidth(text) * CHAR_WIDTH + 4;
  return DISTANCES.flatMap((distance) =>
    Array.from({ length: DIRECTIONS }, (_, turn) => {
      const [cos, sin] = [Math.cos((2 * Math.PI * turn) / DIRECTIONS), Math.sin((2 * Math.PI * turn) / DIRECTIONS)];
      const at = (radius: number): Point => ({ x: point.x + radius * cos, y: point.y + radius * sin });
      const end = at(distance);
      const left = end.x - (Math.abs(cos) < 0.1 ? width / 2 : cos < 0 ? width : 0);
      const top = end.y - (LINE_HEIGHT * (1 - sin)) / 2;
      return {
        text,
        box: { left, top, right: left + width, bottom: top + LINE_HEIGHT },
        leader: distance > ADJACENT ? ([at(DOT_RADIUS - 2), end] as [Point, Point]) : undefined,
        leaderStart: at(DOT_RADIUS),
        // Level with the point and to its right reads best.
        cost: distance + 4 * Math.abs(sin) - cos,
      };
    }),
  );
}

/** Whether some label is struck through by another's line. */
export function isTangled(labels: readonly Label[]): boolean {
  return labels.some(
    ({ leader }, own) => leader && labels.some(({ box }, other) => other !== own && crosses(leader, box)),
  );
}

/** Puts each label near its point, clear of dots and labels and if possible of `lines`; undefined where there is no room. */
export function placeLabels(
  points: readonly (Point & { text: string })[],
  { frame, lines }: { frame: Box; lines: readonly Box[] },
): (Label | undefined)[] {
  const dots = points.map((point) => around(point, DOT_RADIUS));
  const placed: Label[] = [];
  const place = (point: Point & { text: string }): Label | undefined => {
    const others = points.filter((other) => other !== point);
    let best: Label | undefined;
    let bestCost = Infinity;
    for (const { cost, leaderStart, ...label } of candidates(point, point.text)) {
      const { box, leader } = label;
      const isInside =
        box.left >= frame.left && box.right <= frame.right && box.top >= frame.top && box.bottom <= frame.bottom;
      if (cost >= bestCost || !isInside || dots.some((dot) => overlap(dot, box))) continue;
      if (placed.some((other) => overlap(other.box, box))) continue;
      const crossed = placed.filter(
        (other) => (leader && crosses(leader, other.box)) || (other.leader && crosses(other.leader, box)),
      );
      const total =
        cost +
        COST.onLine * lines.filter((line) => overlap(line, box)).length +
        COST.pointsAtOtherDot *
          Number(others.some(({ x, y }) => Math.hypot(x - leaderStart.x, y - leaderStart.y) < DOT_RADIUS - 0.5)) +
        COST.leaderOnLabel * crossed.length +
        (leader
          ? COST.leaderOnDot * others.filter((other) => crosses(leader, around(other, 5))).length
          : COST.nearOtherDot * others.filter((other) => overlap(around(other, ADJACENT), box)).length);
      if (total < bestCost) [best, bestCost] = [label, total];
    }
    if (best) placed.push(best);
    return best;
  };
  // The most crowded points are labelled first, while there is still room near them.
  const crowding = (point: Point): number => dots.filter((dot) => overlap(dot, around(point, 40))).length;
  const labels = new Map(points.toSorted((a, b) => crowding(b) - crowding(a)).map((point) => [point, place(point)]));
  return points.map((point) => labels.get(point));
}
