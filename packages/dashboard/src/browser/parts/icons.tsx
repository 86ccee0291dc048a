const RING = 'M8 1.75a6.25 6.25 0 1 0 0 12.5 6.25 6.25 0 0 0 0-12.5';

const SHAPES = {
  check: `${RING}M5.3 8.2l1.9 1.9 3.5-3.9`,
  cross: 'M5.4 1.75h5.2l3.65 3.65v5.2l-3.65 3.65H5.4L1.75 10.6V5.4zM6 6l4 4m0-4-4 4',
  spinner: 'M8 1.75A6.25 6.25 0 1 1 1.75 8',
  clock: `${RING}M8 4.8V8l2 1.4`,
  stop: `${RING}M3.7 12.3l8.6-8.6`,
  warning: 'M8 2 1.5 13.5h13zM8 6.5v3m0 2v.01',
  pause: `${RING}M6.4 5.8v4.4m3.2-4.4v4.4`,
  dash: `${RING}M5.5 8h5`,
  lock: 'M3.5 7h9v6.5h-9zM5.5 7V5a2.5 2.5 0 0 1 5 0v2',
  branch:
    'M4.5 2v8.2m0 0a1.9 1.9 0 1 0 1.9 1.9A5.3 5.3 0 0 0 11.7 6.6a1.9 1.9 0 1 0-.01 0M4.5 10.2a1.9 1.9 0 0 1 1.9 1.9',
  tag: 'M2 2h5.5L14 8.5 8.5 14 2 7.5zM5 5v.01',
  right: 'm6 4 4 4-4 4',
  up: 'm4 10 4-4 4 4',
  down: 'm4 6 4 4 4-4',
  end: 'M8 2.5v8m-3.5-3L8 11l3.5-3.5M3.5 13.5h9',
  unfold: 'm5 5.5 3-3 3 3m-6 5 3 3 3-3',
  fold: 'm5 2.5 3 3 3-3m-6 11 3-3 3 3',
};

export type Shape = keyof typeof SHAPES;

export function Icon({ shape }: { shape: Shape }) {
  return (
    <svg class={`icon ${shape}`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={SHAPES[shape]} />
    </svg>
  );
}

export function Logo() {
  return (
    <svg class="logo" viewBox="0 0 24 24" aria-hidden="true">
      <rect width="24" height="24" rx="6" />
      <path d="m7 12 5-5 5 5M7 17.5l5-5 5 5" />
    </svg>
  );
}
