import { hashJson } from '../base/hash.js';
import { sumBy } from '../base/numbers.js';
import { seededRandom } from '../base/random.js';
import { type CompactingModel, NotPackedYet, type Packed } from '../core/arm.js';
import type { Part, Question, Request, TextPart } from '../core/client.js';
import { imageParts } from '../core/client.js';
import type { CostRange } from '../core/model.js';
import { PROMPTS, promptFor, secondRoundId } from '../core/prompts.js';
import { TEXT_ARM } from '../core/protocol.js';
import { groupProbes } from '../core/task.js';
import type { Call, Consultation, PlannedRequest, TrialKey } from '../journal/records.js';
import type { RunStore } from '../journal/write.js';
import type { InputTokens } from '../models/text-tokens.js';
import type { OpenCase } from './cases.js';
import { otherProbes } from './cases.js';
import type { Halt } from './halt.js';
import type { LimitCheck } from './limits.js';
import { measurePack, predictTokens } from './pack-stats.js';
import type { Dispatcher } from './send/dispatcher.js';
import type { Setup } from './setup.js';

export interface TrialContext {
  setup: Setup;
  store: RunStore;
  dispatcher: Dispatcher;
  limits: LimitCheck;
  halt: Halt;
}

/** `ask` sends the questions. `sample` stops short of that, and `measure` also keeps no pages. */
export type TrialMode = 'ask' | 'sample' | 'measure';

type PreparedRequest = PlannedRequest & Pick<Request, 'prompt' | 'questions'>;

const REFETCH_OFFER: TextPart = { type: 'text', text: PROMPTS.refetchOffer, label: 'instruction' };

/** One case shown through one arm. */
export class Trial {
  readonly #key: TrialKey;
  readonly #consulted: Consultation[] = [];
  readonly #consulting: Promise<unknown>[] = [];
  /** The greatest share of a limit that a call to a compacting model takes. */
  #consultedShare = 0;
  #consultedReserveUsd = 0;
  #pageFiles: (string | undefined)[] = [];

  constructor(
    private readonly open: OpenCase,
    arm: string,
    private readonly context: TrialContext,
  ) {
    this.#key = { case: open.record.case, arm };
  }

  async run(mode: TrialMode): Promise<void> {
    const { setup, store } = this.context;
    const packed = await this.#pack(mode);
    // A proxy that was stopped leaves the trial as it was.
    if (packed === undefined && this.#consulted.length === 0 && this.context.halt.isSet) return;
    const offered = packed?.pageTexts ? { ...packed, parts: [...packed.parts, REFETCH_OFFER] } : packed;
    const images = mode === 'measure' ? [] : imageParts(packed?.parts ?? []);
    this.#pageFiles = images.map(({ png }, index) => store.savePage(this.#key, index + 1, png));
    const shown = offered ? measurePack(offered, this.open, setup, this.#pageFiles) : null;
    const prepared = this.#prepareRequests();
    if (offered) this.#addToLimits(offered.parts, prepared);
    if (mode === 'ask') this.context.limits.enforce();
    const requests = prepared.map(({ id, probes, promptTokens }) => ({ id, probes, promptTokens }));
    const context = shown?.tokens ?? { total: this.open.record.textTokens };
    const estimate = this.#estimate(requests, context);
    const reserveUsd = this.#reserveUsd(context.total + Math.max(...requests.map((one) => one.promptTokens)));
    const { arms, seed } = setup.manifest.protocol;
    const isFirstArm = this.#key.arm === arms[0];
    const identifiers = isFirstArm ? setup.surveyIdentifiers?.(seededRandom(seed, this.#key.case)) : undefined;
    const probes = otherProbes(this.#key, this.open, store.ledger);
    store.addTrial({
      ...this.#key,
      requests,
      probes,
      shown,
      consulted: this.#consulted,
      estimate,
      reserveUsd,
      identifiers,
    });
    if (mode !== 'ask' || packed === undefined) return;

    // The first request fills the provider's cache for the others.
    const [first, ...rest] = prepared.map(
      (request, index) => () => this.#ask(request, index, packed, prepared.length > 1),
    );
    await first?.();
    await settleAll(rest.map((ask) => ask()));
  }

  /** The greatest share of a limit that its requests take. Nothing is sent or written down. */
  async checkLimits(): Promise<number> {
    const packed = await this.#pack('measure');
    return Math.max(this.#addToLimits(packed?.parts ?? [], this.#prepareRequests()), this.#consultedShare);
  }

  #addToLimits(parts: readonly Part[], requests: readonly PreparedRequest[]): number {
    const { setup, limits } = this.context;
    const { prompt, promptTokens } = requests.reduce((a, b) => (b.promptTokens > a.promptTokens ? b : a));
    const imageTokens = predictTokens(imageParts(parts), this.open, setup);
    const textTokens = predictTokens(parts, this.open, setup) - imageTokens;
    const size = {
      arm: this.#key.arm,
      caseChars: this.open.record.chars,
      parts,
      prompt,
      promptTokens,
      textTokens,
      imageTokens,
    };
    return limits.add(size, setup.endpoints.reader);
  }

  async #pack(mode: TrialMode): Promise<Packed | undefined> {
    const { manifest, arms } = this.context.setup;
    const { page } = manifest.protocol;
    const consult = (compactor: CompactingModel, prompt: string): Promise<string> => {
      const answer = this.#consult(compactor, prompt, mode);
      this.#consulting.push(answer.catch(() => undefined));
      return answer;
    };
    try {
      return await arms.get(this.#key.arm)?.pack(this.open.transcript, {
        page,
        countTokens: this.open.countTokens,
        consult,
        forecast: (to, prompt, chain) => this.#addConsultation(this.#callId(to, prompt, chain), to, prompt),
        signal: this.context.halt.signal,
      });
    } catch (error) {
      if (error instanceof NotPackedYet) return undefined;
      throw error;
    } finally {
      // An arm stops at its first missing answer, while its other calls are still being paid for.
      await Promise.all(this.#consulting);
    }
  }

  /** Counts a call to a compacting model towards the estimate and the limits, and gives its tokens. */
  #addConsultation(id: string, to: CompactingModel, prompt: string): number {
    const { dispatcher, setup, limits } = this.context;
    const tokens = this.open.countTokens(prompt);
    this.#consulted.push({ id, tokens, estimate: dispatcher.callCost(to).estimate({ total: tokens }, 1) });
    const reserveUsd = dispatcher.callCost(to).worstCase({ predictedInput: tokens });
    this.#consultedReserveUsd = Math.max(this.#consultedReserveUsd, reserveUsd);
    const parts: Part[] = [{ type: 'text', text: prompt }];
    const size = { arm: this.#key.arm, caseChars: this.open.record.chars, parts, prompt: '', promptTokens: 0 };
    const endpoint = setup.endpoints[to];
    const share = endpoint ? limits.add({ ...size, textTokens: tokens, imageTokens: 0 }, endpoint) : 0;
    this.#consultedShare = Math.max(this.#consultedShare, share);
    return tokens;
  }

  async #consult(to: CompactingModel, prompt: string, mode: TrialMode): Promise<string> {
    const { store, limits } = this.context;
    const id = this.#callId(to, prompt);
    const tokens = this.#addConsultation(id, to, prompt);
    if (mode === 'ask') {
      limits.enforce();
      await this.#send({ ...this.#key, id, to, predictedInput: tokens }, { id, context: [], prompt, questions: [] });
    }
    const reply = store.ledger.settled(id)?.reply;
    if (reply?.status !== 'answered') throw new NotPackedYet();
    return reply.text;
  }

  #prepareRequests(): PreparedRequest[] {
    const { probes } = this.open.record;
    const { task, arms } = this.context.setup.manifest.protocol;
    const groups = groupProbes(probes, task.ask);
    // An arm outside the protocol's is sent only for its bill, which one request gives. Certify scores text too.
    const isForBill = this.#key.arm !== TEXT_ARM && !arms.includes(this.#key.arm);
    return groups.slice(0, isForBill ? 1 : undefined).map((group, index) => {
      const questions = group.map(({ id, question, cue }): Question => ({ id, text: question, cue }));
      const prompt = promptFor(group);
      const id = this.#callId(this.#key.case, this.#key.arm, index);
      return {
        id,
        probes: group.map((probe) => probe.id),
        promptTokens: this.open.countTokens(prompt),
        prompt,
        questions,
      };
    });
  }

  #estimate(requests: readonly PlannedRequest[], context: InputTokens): CostRange {
    const callCost = this.context.dispatcher.callCost('reader');
    const each = requests.map(({ promptTokens, probes }) =>
      callCost.estimate({ ...context, prompt: promptTokens }, probes.length),
    );
    const total = (which: keyof CostRange): number => sumBy(each, (range) => range[which]);
    return { least: total('least'), typical: total('typical'), greatest: total('greatest') };
  }

  #reserveUsd(predictedInput: number): number {
    const reader = this.context.dispatcher.callCost('reader').worstCase({ predictedInput });
    return Math.max(reader, this.#consultedReserveUsd);
  }

  async #ask(
    request: PreparedRequest,
    index: number,
    { parts, conversation, pageTexts }: Packed,
    sharesContext: boolean,
  ): Promise<void> {
    const { store, setup } = this.context;
    const { prompt, questions, promptTokens } = request;
    const cacheKey = sharesContext ? this.#callId(this.#key.case, this.#key.arm) : undefined;
    const send = (id: string, context: readonly Part[]): Promise<void> => {
      const call: Call = {
        ...this.#key,
        id,
        to: 'reader',
        predictedInput: predictTokens(context, this.open, setup) + promptTokens,
      };
      return this.#send(call, {
        id,
        context,
        ...(conversation && !pageTexts && { conversation }),
        prompt,
        questions,
        cacheKey,
      });
    };
    await send(request.id, pageTexts ? [...parts, REFETCH_OFFER] : parts);

    const refetched = pageTexts ? (store.ledger.exchanges(this.#key)[index]?.refetched ?? []) : [];
    const texts = refetched.flatMap((page): Part[] => [
      { type: 'text', text: PROMPTS.refetched.replace('{page}', String(page)), label: 'instruction' },
      { type: 'text', text: pageTexts?.[page - 1] ?? '' },
    ]);
    if (texts.length > 0) await send(secondRoundId(request.id), [...parts, ...texts]);
  }

  #send(call: Call, request: Request): Promise<void> {
    const { dispatcher, store } = this.context;
    if (!store.ledger.settled(call.id)) store.saveSent(request, this.#pageFiles);
    return dispatcher.send(call, request);
  }

  #callId(...what: (string | number)[]): string {
    return hashJson([this.context.setup.manifest.protocolHash, ...what]).slice(0, 20);
  }
}

/** Like `Promise.all`, but it waits for every call to be saved before it throws. */
async function settleAll(work: readonly Promise<void>[]): Promise<void> {
  const failed = (await Promise.allSettled(work)).find((result) => result.status === 'rejected');
  if (failed) throw failed.reason;
}
