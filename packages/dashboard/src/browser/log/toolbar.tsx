import { useEffect, useRef } from 'preact/hooks';
import { Icon, type Shape } from '../parts/icons.tsx';

interface Props {
  summary: string;
  /** Such as `2 of 17`. */
  result: string;
  onSearch(text: string): void;
  onMove(by: number): void;
  onOpenAll(open: boolean): void;
  onEnd(): void;
}

export function Toolbar({ summary, result, onSearch, onMove, onOpenAll, onEnd }: Props) {
  const field = useRef<HTMLInputElement>(null);
  useEffect(() => {
    // The browser's own search sees only the lines that are drawn. Pressed again, it is still to be had.
    function focus(event: KeyboardEvent): void {
      const asked = event.key === (event.ctrlKey || event.metaKey ? 'f' : '/');
      if (!asked || event.target === field.current) return;
      event.preventDefault();
      field.current?.focus();
      field.current?.select();
    }
    addEventListener('keydown', focus);
    return () => removeEventListener('keydown', focus);
  }, []);

  const tool = (label: string, shape: Shape, onClick: () => void) => (
    <button type="button" aria-label={label} title={label} onClick={onClick}>
      <Icon shape={shape} />
    </button>
  );
  return (
    <div class="toolbar">
      <h2>Log</h2>
      <span class="summary">{summary}</span>
      <span class="result" role="status">
        {result}
      </span>
      <input
        ref={field}
        type="search"
        aria-label="Search the log"
        placeholder="Search"
        aria-keyshortcuts="/"
        maxLength={200}
        onInput={({ currentTarget }) => onSearch(currentTarget.value)}
        onKeyDown={({ key, shiftKey }) => key === 'Enter' && onMove(shiftKey ? -1 : 1)}
      />
      {tool('Previous match', 'up', () => onMove(-1))}
      {tool('Next match', 'down', () => onMove(1))}
      {tool('Open all steps', 'unfold', () => onOpenAll(true))}
      {tool('Fold all steps', 'fold', () => onOpenAll(false))}
      {tool('Go to the end', 'end', onEnd)}
    </div>
  );
}
