// What the server says of itself. It is asked once.
import { api } from "./api";
import type { Game } from "./wire";

export interface ServerInfo {
  /** The address that friends on the network can use, where the server knows of one. */
  address: string;
  needs_key: boolean;
}

function once<T>(path: string): () => Promise<T> {
  let answer: T | undefined;
  return async () => (answer ??= await api<T>(path));
}

export const fetchGames = once<Game[]>("/api/rules");
export const fetchServerInfo = once<ServerInfo>("/api/server");
