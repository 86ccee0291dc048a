import { UserError } from '@dymploy/core';
import type { DockerfileImage } from '@dymploy/runner-contract';
import type { Image } from '../images.ts';
import type { ImageJob } from '../job.ts';

export async function buildImage(_job: ImageJob, _image: DockerfileImage): Promise<Image> {
  throw new UserError('build.image.dockerfile is not supported yet');
}
