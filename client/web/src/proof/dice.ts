import { hmac } from "@noble/hashes/hmac.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, concatBytes, hexToBytes, utf8ToBytes } from "@noble/hashes/utils.js";
import { hashOf } from "./canon";
import type { Dice } from "./shapes";

export const NO_WITNESS = "0".repeat(64);
const WORDS = 2 ** 32;

export function secretOf(seed: string, seat: string, n: number): string {
  return bytesToHex(hmac(sha256, hexToBytes(seed), utf8ToBytes(`rollbook/1/secret/${seat}/${n}`)));
}

/** The same dice, with the faces that a secret, a command and a witness's answer give them. */
export function drawDice(secret: string, command: unknown, witness: string, dice: Dice): Dice {
  const words = wordsOf(secret, command, witness);
  return dice.map(([sides]) => {
    // Words at or above this would favour the low faces.
    const fairBelow = WORDS - (WORDS % sides);
    let word = words.next().value;
    while (word >= fairBelow) word = words.next().value;
    return [sides, (word % sides) + 1];
  });
}

function* wordsOf(secret: string, command: unknown, witness: string): Generator<number, never> {
  const context = utf8ToBytes("rollbook/1/dice");
  const message = concatBytes(context, hashOf(command), hexToBytes(witness), new Uint8Array(4));
  const counter = new DataView(message.buffer, message.length - 4);
  for (let index = 0; ; index++) {
    counter.setUint32(0, index);
    const block = new DataView(hmac(sha256, hexToBytes(secret), message).buffer);
    for (let at = 0; at < 32; at += 4) yield block.getUint32(at);
  }
}
