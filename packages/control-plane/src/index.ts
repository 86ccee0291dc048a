export { type Application, repositoryOf } from './apps/application.ts';
export { FORMAT as REGISTRY_FORMAT } from './apps/format.ts';
export { type ListedApp, type LocalApps, withLocalApps } from './apps/local-apps.ts';
export type { Claim, ControlPlane, ControlPlaneOptions, Host } from './contract.ts';
export { openControlPlane } from './control-plane.ts';
export { probeLink } from './link/probe.ts';
export { readToken } from './link/token.ts';
