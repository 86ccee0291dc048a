import type { Block } from './fold.ts';

/** In pixels, as log.css has them. */
export const LINE_HEIGHT = 20;
export const HEADER_HEIGHT = 32;

const SPARE_PIXELS = 300;

export interface Placed {
  block: Block;
  open: boolean;
  top: number;
  /** Where its first line is, below the header. */
  linesTop: number;
  bottom: number;
}

export function layOut(blocks: Block[], isOpen: (step: number) => boolean): Placed[] {
  let bottom = 0;
  return blocks.map((block) => {
    const top = bottom;
    const open = block.step === undefined || isOpen(block.step);
    const linesTop = top + (block.step === undefined ? 0 : HEADER_HEIGHT);
    bottom = linesTop + (open ? block.lines.length * LINE_HEIGHT : 0);
    return { block, open, top, linesTop, bottom };
  });
}

/** The rows of a block that are in sight or nearly, as arguments for `slice`. */
export function rowsInSight({ linesTop }: Placed, scrollTop: number, height: number): [number, number] {
  const rowAt = (offset: number) => Math.max(0, Math.floor((offset - linesTop) / LINE_HEIGHT));
  return [rowAt(scrollTop - SPARE_PIXELS), rowAt(scrollTop + height + SPARE_PIXELS)];
}
