import { scratchFolder, writeFiles } from '@dymploy/testkit/scratch';
import { SSHD } from '@dymploy/testkit/sshd';
import { suiteNeeding } from '@dymploy/testkit/suite';
import { expect, test } from 'vitest';
import { connect, run, serve } from './helpers.ts';

suiteNeeding([SSHD], 'an overloaded machine', () => {
  test("gives a command's result, although its output comes long after its end", async () => {
    const slow = writeFiles(scratchFolder(), { cat: '#!/bin/sh\nsleep 6; exec /bin/cat\n' }, 0o755);
    const { settings } = await serve({ config: [`SetEnv PATH=${slow}:/usr/bin:/bin`] });
    expect(await run(await connect(settings), 'echo late')).toEqual({
      code: 0,
      stdout: 'late\n',
      stderr: '',
    });
  });
});
