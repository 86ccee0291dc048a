export { type CommitDescription, describeCommits } from './describe-commits.ts';
export { findRemoteTip, listRemoteRefs, type RefListing, type RemoteRefs } from './remote-refs.ts';
export { isTag, type Snapshot, snapshotWorkTree } from './snapshot.ts';
export { requireGit } from './version.ts';
export { type CheckoutOptions, createWorkingCopies, type WorkingCopies } from './working-copies.ts';
export type { WorkingCopy } from './working-copy.ts';
