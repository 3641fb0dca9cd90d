// Of node:crypto, what the client needs to name a script, and a learner to make a token.
import { sha1 } from "@noble/hashes/legacy.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { Buffer } from "buffer";

export const randomUUID = (): string => crypto.randomUUID();

export const randomBytes = (size: number): Buffer => Buffer.from(crypto.getRandomValues(new Uint8Array(size)));

export function createHash(algorithm: string): object {
  const state = { sha1, sha256 }[algorithm]?.create();
  if (!state) throw new Error(`createHash has only sha1 and sha256 here, not ${algorithm}`);
  return {
    update(data: string) {
      state.update(Buffer.from(data));
      return this;
    },
    digest(encoding?: string) {
      const sum = Buffer.from(state.digest());
      return encoding ? sum.toString(encoding) : sum;
    },
  };
}
