import type { Piece, Spot } from '../core/arm.js';

/** The spot of some text from its pieces, which are in reading order. `row` is the extent of a full row. */
export function joinPieces(pieces: Piece[], row: Pick<Spot['box'], 'x' | 'width'>): Spot | undefined {
  const [first] = pieces;
  if (first === undefined) return undefined;
  const { page, box } = first;
  if (pieces.length === 1) return { page, broken: false, box };
  const broken = pieces.some((piece) => piece.page !== page || piece.box.y !== box.y);
  const onPage = boundingBox(pieces.flatMap((piece) => (piece.page === page ? piece.box : [])));
  return { page, broken, box: broken ? { ...onPage, ...row } : onPage, pieces };
}

export function boundingBox(boxes: readonly Spot['box'][]): Spot['box'] {
  return boxes.reduce((one, other) => {
    const [x, y] = [Math.min(one.x, other.x), Math.min(one.y, other.y)];
    const right = Math.max(one.x + one.width, other.x + other.width);
    const bottom = Math.max(one.y + one.height, other.y + other.height);
    return { x, y, width: right - x, height: bottom - y };
  });
}
