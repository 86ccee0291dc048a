export { checkS3Files, createS3Bucket } from './bucket.ts';
export type { S3Limits, S3Settings } from './settings.ts';
