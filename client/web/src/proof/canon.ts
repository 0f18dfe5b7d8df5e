import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, hexToBytes, utf8ToBytes } from "@noble/hashes/utils.js";

/** Canonical JSON (RFC 8785), for values with no floats and only ASCII keys. */
export function canon(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(canon).join(",")}]`;
  if (value === null || typeof value !== "object") return JSON.stringify(value);
  const fields = value as Record<string, unknown>;
  const pairs = Object.keys(fields)
    .sort()
    .map((key) => `${JSON.stringify(key)}:${canon(fields[key])}`);
  return `{${pairs.join(",")}}`;
}

export const hashOf = (value: unknown): Uint8Array => sha256(utf8ToBytes(canon(value)));

export const digest = (value: unknown): string => bytesToHex(hashOf(value));

/** The commitment to a secret or a seed. */
export const fingerprint = (hex: string): string => bytesToHex(sha256(hexToBytes(hex)));

export const isHex32 = (text: string): boolean => /^[0-9a-f]{64}$/.test(text);
