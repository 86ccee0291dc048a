// Deploys in a process of its own, for a test to kill.
import { machineTarget, openSite } from './site.ts';

const { root, config, plans } = JSON.parse(process.argv[2]);
const site = await openSite(root);
site.targets.web = machineTarget(config, { limits: config.limits });
for (const plan of plans) await site.push(plan);
