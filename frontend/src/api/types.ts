// schema.d.ts is generated from the OpenAPI description: run `make lint`.
import type { components } from "./schema";

export type Schemas = components["schemas"];

export type Item = Schemas["Item"];
export type Recipe = Schemas["Recipe"];
export type Zone = Schemas["Zone"];
export type FlowNode = Item | Recipe | Zone;
export type Column = Schemas["Column"];
export type Input = Schemas["Input"];
export type Point = Schemas["Position"];
export type Source = NonNullable<Item["source"]>;
export type SqlSource = Schemas["SqlSource"];
export type FileSource = Exclude<Source, SqlSource>;
export type SourceDraft = Schemas["SourceDraftRequest"]["source"];
export type Role = Schemas["ProjectInfo"]["role"];
export type Status = Schemas["Status"];
export type Problem = Schemas["Error"];
export type Operation = Schemas["NewChangeRequest"]["operations"][number];
export type BuildRequest = Schemas["BuildRequestRequest"];
export type Activity = Schemas["ActivityReport"];
export type Job = Schemas["JobReport"];
export type JobSummary = Schemas["JobSummary"];
export type LogLine = Schemas["LogLine"];
export type Scalar = Schemas["ProjectSettings"]["variables"][string];
