import { tableRequest } from "../core/api";
import { useTable } from "../core/table";
import { Save } from "../report/Save";

export function Csv({ route, question }: { route: string; question: object }) {
  const { access } = useTable();
  const content = async () =>
    (await tableRequest(access, `/odds/${route}?format=csv`, { body: question })).blob();
  return (
    <Save ending={`odds-${route}.csv`} content={content}>
      CSV
    </Save>
  );
}
