// A result as people read it. All its text is plain, but for a picture's `svg`.

export interface Document {
  title: string;
  subtitle: string;
  blocks: Block[];
}

export type Block = { kind: string } & Record<string, unknown>;
