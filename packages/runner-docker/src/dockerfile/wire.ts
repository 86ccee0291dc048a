// The fields of BuildKit's messages that are used here. dockerode has some of them, but in files that a bundle lacks.
import protobuf from 'protobufjs';

const { root } = protobuf.parse(`
  syntax = "proto3";
  message Packet { uint32 type = 1; Stat stat = 2; uint32 id = 3; bytes data = 4; }
  message Stat { string path = 1; uint32 mode = 2; int64 size = 5; int64 modTime = 6; string link = 7; }
  message Host { string host = 1; }
  message Credentials { string username = 1; string secret = 2; }
  message Health { uint32 status = 1; }
  message Status { repeated Vertex vertexes = 1; repeated Log logs = 3; }
  message Vertex { string digest = 1; string name = 3; bool cached = 4; Time started = 5; }
  message Log { string vertex = 1; int32 stream = 3; bytes data = 4; }
  message Time { int64 seconds = 1; }
`);

export interface Stat {
  path: string;
  /** As Go's `FileMode`. */
  mode: number;
  size: number;
  /** Nanoseconds. */
  modTime: number;
  link?: string;
}

export interface Status {
  vertexes: { digest: string; name: string; cached: boolean; started: object | null }[];
  logs: { vertex: string; stream: number; data: Uint8Array }[];
}

interface Messages {
  Packet: { type: number; stat?: Stat; id?: number; data?: Uint8Array };
  Host: { host: string };
  Credentials: { username?: string; secret?: string };
  Health: { status: number };
  Status: Status;
}

export function encode<Name extends keyof Messages>(name: Name, message: Messages[Name]): Uint8Array {
  return root.lookupType(name).encode(message).finish();
}

export function decode<Name extends keyof Messages>(name: Name, bytes: Uint8Array): Messages[Name] {
  return root.lookupType(name).decode(bytes) as unknown as Messages[Name];
}
