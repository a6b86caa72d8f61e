// The component `SoundMix`.

export type Ears = [left: number, right: number];

export interface Voice {
  kind: "field" | "traffic" | "flyBy" | "music";
  key: number;
  clip: string;
  sources: number;
  gain: Ears;
  muffled: Ears;
  time: number;
  pitch: number;
  delay: number;
}

export interface Mix {
  tick: string;
  listener: string | null;
  settings: { muffle: number };
  voices: Voice[];
  dropped: number;
}

/** The same for as long as it is the same voice. */
export function idOf({ kind, key, clip }: Voice): string {
  return `${kind} ${key} ${clip}`;
}
