export { type CommitDescription, describeCommits } from './describe-commits.ts';
export { findRemoteTip, listRemoteRefs, type RemoteRefs } from './remote-refs.ts';
