import { JobSchema, LogEntrySchema, LogRunSchema, ProgressSchema } from '@dymploy/core/schemas';
import * as Type from 'typebox';

export const EventMessage = Type.Union([
  Type.Object(
    { type: Type.Literal('snapshot'), jobs: Type.Optional(Type.Array(JobSchema)) },
    { description: 'The waiting and running jobs, newest first' },
  ),
  Type.Object({ type: Type.Enum(['queued', 'started', 'stopping', 'finished']), job: JobSchema }),
  Type.Object(
    { type: Type.Literal('output'), entry: LogEntrySchema, job: Type.Optional(JobSchema) },
    { description: 'One log entry. A replayed one has no job' },
  ),
  Type.Object(
    { type: Type.Literal('lines'), job_id: Type.String(), runs: Type.Array(LogRunSchema) },
    { description: 'Takes the place of output with batch=true' },
  ),
  Type.Object(
    { type: Type.Literal('progress'), job_id: Type.String(), progress: ProgressSchema },
    { description: 'Only with progress=true' },
  ),
  Type.Object({ type: Type.Literal('error'), error: Type.String() }),
]);
export type EventMessage = Type.Static<typeof EventMessage>;
