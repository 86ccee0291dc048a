import type { LogEntry } from '@dymploy/core';
import { useMemo } from 'preact/hooks';
import { fullTime } from '../time.ts';
import { type Piece, piecesOf } from './pieces.ts';

export function Line({ entry, pattern, current }: { entry: LogEntry; pattern?: RegExp; current: boolean }) {
  return useMemo(
    () => (
      <div class={`line ${entry.stream}${current ? ' current' : ''}`}>
        <span class="number" title={fullTime(entry.time)} aria-hidden="true">
          {entry.seq}
        </span>
        <span class="text">{piecesOf(entry.text, pattern).map(draw)}</span>
      </div>
    ),
    [entry, pattern, current],
  );
}

function draw({ text, color, background, decorations, found }: Piece) {
  if (found) return <mark>{text}</mark>;
  if (!color && !background && decorations.length === 0) return text;
  const classes = [...decorations, ...(background ? ['filled'] : [])].map((name) => `ansi-${name}`);
  return (
    <span class={classes.join(' ')} style={{ color, backgroundColor: background }}>
      {text}
    </span>
  );
}
