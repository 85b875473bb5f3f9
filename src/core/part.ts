export interface Size {
  width: number;
  height: number;
}

export interface TextPart {
  type: 'text';
  text: string;
  /** What the text is, when it is not the transcript itself. */
  label?: 'instruction' | 'factsheet';
}

export interface ImagePart extends Size {
  type: 'image';
  png: Uint8Array;
  /** The image detail that a proxy asked for, which stands in place of the model's. */
  detail?: string;
}

export type Part = TextPart | ImagePart;
