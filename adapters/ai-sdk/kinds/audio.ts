import type { Chain } from '../../../src/internal.ts';
import type { Member, Models } from '../types.ts';
import { callChain, type KindOfCall } from './request.ts';

type AudioModel = Models['speech'] & Models['transcription'];
type OptionsOf<Kind extends 'speech' | 'transcription'> = Parameters<Models[Kind]['doGenerate']>[0];
type CallOf<Kind extends 'speech' | 'transcription'> = KindOfCall<
  AudioModel,
  OptionsOf<Kind>,
  Awaited<ReturnType<Models[Kind]['doGenerate']>>
>;

const SPEECH: CallOf<'speech'> = {
  kind: 'speech',
  call: (model, options) => model.doGenerate(options),
  inputOf: ({ text }) => text,
  observe({ audio }, _, { signs }) {
    signs.output = audio.length > 0;
  },
};

const TRANSCRIPTION: CallOf<'transcription'> = {
  kind: 'transcription',
  call: (model, options) => model.doGenerate(options),
  inputOf: ({ audio }) => audio,
  observe(_result, _options, { signs }) {
    // No text is the right answer to silence.
    signs.output = true;
  },
};

/** Speech and transcription models share an interface, so the call says which is meant. */
export function audioModelOf(chain: Chain<Member<AudioModel>>, first: AudioModel): AudioModel {
  const { specificationVersion, provider, modelId, doStream } = first;
  const doGenerate = (options: OptionsOf<'speech'> | OptionsOf<'transcription'>): PromiseLike<unknown> =>
    'audio' in options ? callChain(TRANSCRIPTION, chain, options) : callChain(SPEECH, chain, options);
  return {
    specificationVersion,
    provider,
    modelId,
    doGenerate: doGenerate as AudioModel['doGenerate'],
    // Live audio cannot be sent a second time, so only the first member gets it.
    ...(doStream && { doStream: doStream.bind(first) }),
  };
}
