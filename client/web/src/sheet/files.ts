// Sheets as files: coming in, and going out with their wounds.
import { useLayoutEffect } from "preact/hooks";
import { decode, download } from "../core/files";
import { Refusal } from "../core/refusal";
import { useTable } from "../core/table";
import { type Combatant, SHEET_BYTES } from "../core/wire";
import { useLive } from "../table/live";

/** The first word stands for the sheet that comes with the line. */
export const addLine = (words = ""): string => `/add sheet ${words}`;

/** Sends `line` once with each file, up to the first that is refused. */
export function useSheetSender() {
  const { send } = useTable();
  const { session } = useLive();
  return async (line: string, files: File[]): Promise<boolean> => {
    for (const file of files) {
      try {
        if (file.size > SHEET_BYTES) throw new Refusal("too_large", "A sheet has at most 1 MB.");
        const content = decode(new Uint8Array(await file.arrayBuffer()));
        if (!(await send(line, { file: file.name.slice(-255), content }))) return false;
      } catch (error) {
        const { code = "bad_file", message } = error as Refusal;
        session.show({ refusal: new Refusal(code, `${file.name}: ${message}`) });
        return false;
      }
    }
    return files.length > 0;
  };
}

/** Takes files that are dropped anywhere on the page. By default each becomes a combatant. */
export function useSheetDrop(wanted: boolean, onFiles?: (files: File[]) => unknown): void {
  const sendFiles = useSheetSender();
  useLayoutEffect(() => {
    const dragged = (event: DragEvent) => {
      if (!wanted || !event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      if (event.type !== "drop") return;
      const files = [...event.dataTransfer.files];
      if (onFiles) onFiles(files);
      else sendFiles(addLine(), files);
    };
    addEventListener("dragover", dragged);
    addEventListener("drop", dragged);
    return () => {
      removeEventListener("dragover", dragged);
      removeEventListener("drop", dragged);
    };
  });
}

/** The same file as rollbook_protocol.characters writes. */
export function saveCharacter(rules: string, { name, sheet, tracks = [], tags = [] }: Combatant) {
  const left = Object.fromEntries(tracks.map((track) => [track.name, track.left]));
  const file = { ...JSON.parse(sheet ?? "{}"), name, rules, left, tags };
  download(`${name}.json`, `${JSON.stringify(file, null, 2)}\n`);
}
