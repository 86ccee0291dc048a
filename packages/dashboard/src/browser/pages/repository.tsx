import type { Job, TargetReleases } from '@dymploy/core';
import { useState } from 'preact/hooks';
import { api } from '../api.ts';
import { Attention } from '../parts/attention.tsx';
import { Page, Section } from '../parts/page.tsx';
import { Plot, summaryOf } from '../parts/plot.tsx';
import { Runs } from '../parts/runs.tsx';
import { Targets } from '../parts/targets.tsx';
import { RepositoryName } from '../parts/words.tsx';
import { loadRuns, usePolling } from '../polling.ts';
import { HOME } from '../router.ts';

const PAGE = 50;

export function RepositoryPage({ name }: { name: string }) {
  const [listed, setListed] = useState(PAGE);
  const { value, error } = usePolling<[TargetReleases[], Job[]]>((known) =>
    Promise.all([api.releases(), loadRuns(known?.[1], name)]),
  );
  if (!value) return <Page title={name} error={error} />;
  const [everywhere, runs] = value;
  const releases = everywhere.filter(({ repository }) => repository.toLowerCase() === name.toLowerCase());
  const plotted = runs.slice(0, innerWidth < 900 ? 20 : PAGE);
  return (
    <Page title={name} error={error}>
      <div>
        <nav class="trail" aria-label="Breadcrumb">
          <a href={HOME}>Overview</a>
        </nav>
        <h1>
          <RepositoryName name={name} />
        </h1>
      </div>
      <Attention releases={releases} />
      <Targets releases={releases} />
      {runs.length === 0 ? (
        <p class="card empty">No runs of this repository are kept.</p>
      ) : (
        <>
          <Section title="Duration and outcome" aside={summaryOf(plotted)}>
            <div class="card large-plot">
              <Plot runs={plotted} />
            </div>
          </Section>
          <Section title="Runs">
            <div class="card">
              <Runs runs={runs.slice(0, listed)} />
            </div>
            {runs.length > listed && (
              <button type="button" class="quiet" onClick={() => setListed(listed + PAGE)}>
                Show older runs
              </button>
            )}
          </Section>
        </>
      )}
    </Page>
  );
}
