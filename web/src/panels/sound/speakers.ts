// Playing a mix through Web Audio. Each ear of each voice is a delay and two gains, one straight to
// the output and one through the low-pass filter; the server's numbers only steer them.
import { type Ears, idOf, type Mix, type Voice } from "./mix";
import type { Clip } from "./wav";

/** The time constant with which values follow the mix: about a tick. */
const GLIDE_SECONDS = 0.015;
const BUTTERWORTH_DB = -3.01;
/** The limiter leaves all below this alone, as the server's does. */
const KNEE = 0.8;
const HEADROOM = 8;
const EARS = [0, 1] as const;

interface Ear {
  delay: DelayNode;
  gain: GainNode;
  muffled: GainNode;
}

interface Playing {
  clip: Clip;
  source: AudioBufferSourceNode;
  ears: Ear[];
}

function limiterCurve(): Float32Array<ArrayBuffer> {
  const [half, room] = [4096, 1 - KNEE];
  return Float32Array.from({ length: 2 * half + 1 }, (_, index) => {
    const sample = (index / half - 1) * HEADROOM;
    const over = Math.abs(sample) - KNEE;
    return over <= 0 ? sample : Math.sign(sample) * (KNEE + (room * over) / (room + over));
  });
}

export class Speakers {
  readonly #context = new AudioContext();
  readonly #direct = new ChannelMergerNode(this.#context, { numberOfInputs: 2 });
  readonly #muffled = new ChannelMergerNode(this.#context, { numberOfInputs: 2 });
  readonly #filter = new BiquadFilterNode(this.#context, { type: "lowpass", Q: BUTTERWORTH_DB });
  readonly #meters = EARS.map(() => new AnalyserNode(this.#context, { fftSize: 4096 }));
  readonly #playing = new Map<string, Playing>();
  /** When the loops began, by the audio clock. One for all, so that the music's layers agree. */
  #origin: number | undefined;

  /** Browsers allow this only after a click. */
  constructor() {
    const context = this.#context;
    const sum = new GainNode(context, { gain: 1 / HEADROOM });
    const limiter = new WaveShaperNode(context, { curve: limiterCurve() });
    const split = new ChannelSplitterNode(context, { numberOfOutputs: 2 });
    this.#muffled.connect(this.#filter).connect(sum);
    this.#direct.connect(sum).connect(limiter).connect(context.destination);
    limiter.connect(split);
    for (const [ear, meter] of this.#meters.entries()) split.connect(meter, ear);
  }

  play(mix: Mix, clipAt: (path: string) => Clip | undefined): void {
    this.#filter.frequency.value = Math.min(mix.settings.muffle, 0.45 * this.#context.sampleRate);
    const heard = new Set(mix.voices.map(idOf));
    for (const id of this.#playing.keys()) if (!heard.has(id)) this.#stop(id);
    for (const voice of mix.voices) {
      const [id, clip] = [idOf(voice), clipAt(voice.clip)];
      if (this.#playing.get(id)?.clip !== clip) this.#stop(id);
      if (clip) this.#steer(this.#playing.get(id) ?? this.#start(voice, clip), voice);
    }
  }

  /** The next mix starts from its own place in each clip. */
  hush(): void {
    for (const id of this.#playing.keys()) this.#stop(id);
    this.#origin = undefined;
  }

  /** The peaks of what has just been played. */
  peaks(): Ears {
    return this.#meters.map((meter) => {
      const samples = new Float32Array(meter.fftSize);
      meter.getFloatTimeDomainData(samples);
      return samples.reduce((most, sample) => Math.max(most, Math.abs(sample)), 0);
    }) as Ears;
  }

  close(): void {
    void this.#context.close();
  }

  #start(voice: Voice, clip: Clip): Playing {
    const [context, { buffer, speed }] = [this.#context, clip];
    const loop = voice.kind !== "flyBy";
    const playbackRate = voice.pitch * speed;
    const source = new AudioBufferSourceNode(context, { buffer, loop, playbackRate });
    const split = source.connect(new ChannelSplitterNode(context, { numberOfOutputs: 2 }));
    const ears = EARS.map((ear): Ear => {
      const delay = new DelayNode(context, { maxDelayTime: 0.1, delayTime: lagOf(voice, ear) });
      const [gain, muffled] = [this.#direct, this.#muffled].map((bus) => {
        const node = new GainNode(context, { gain: 0 });
        delay.connect(node).connect(bus, 0, ear);
        return node;
      }) as [GainNode, GainNode];
      split.connect(delay, Math.min(ear, buffer.numberOfChannels - 1));
      return { delay, gain, muffled };
    });
    if (loop) {
      this.#origin ??= context.currentTime - voice.time;
      const now = context.currentTime + GLIDE_SECONDS; // Late enough to be kept to the sample.
      source.start(now, ((now - this.#origin) * speed) % buffer.duration);
    } else {
      source.start(0, Math.max(0, voice.time - voice.pitch / 60) * speed);
    }
    const playing = { clip, source, ears };
    this.#playing.set(idOf(voice), playing);
    return playing;
  }

  #glide(param: AudioParam, value: number): void {
    param.setTargetAtTime(value, this.#context.currentTime, GLIDE_SECONDS);
  }

  #steer({ clip, source, ears }: Playing, voice: Voice): void {
    if (!source.loop) this.#glide(source.playbackRate, voice.pitch * clip.speed);
    for (const [ear, { delay, gain, muffled }] of ears.entries()) {
      if (!source.loop) this.#glide(delay.delayTime, lagOf(voice, ear));
      this.#glide(gain.gain, voice.gain[ear] ?? 0);
      this.#glide(muffled.gain, voice.muffled[ear] ?? 0);
    }
  }

  #stop(id: string): void {
    const playing = this.#playing.get(id);
    if (!playing) return;
    this.#playing.delete(id);
    const gains = playing.ears.flatMap(({ gain, muffled }) => [gain, muffled]);
    for (const { gain } of gains) this.#glide(gain, 0);
    playing.source.stop(this.#context.currentTime + 10 * GLIDE_SECONDS);
    setTimeout(() => {
      for (const node of gains) node.disconnect();
    }, 1000);
  }
}

/** A delay cannot be negative, so both ears of a fly-by wait for half of the longest there is. */
function lagOf({ kind, delay }: Voice, ear: number): number {
  return kind === "flyBy" ? Math.max(0, 0.0175 + (ear - 0.5) * delay) : 0;
}
