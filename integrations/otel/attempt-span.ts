import { context, SpanKind, SpanStatusCode, type Tracer, trace } from '@opentelemetry/api';
import type { AttemptStart, AttemptTelemetry, ModelKind } from '../../src/events.ts';
import { type Instruments, purposeOf } from './instruments.ts';
import { providerNameOf } from './provider-names.ts';

/** The conventions name the first two, and leave other operations to the instrumentation. */
const OPERATIONS: Readonly<Record<ModelKind, string>> = {
  language: 'chat',
  embedding: 'embeddings',
  reranking: 'rerank',
  image: 'generate_image',
  speech: 'generate_speech',
  transcription: 'transcribe',
};

/** A span holds names, codes and numbers alone: a provider's message may quote a key or a prompt. */
export function traceAttempt(
  tracer: Tracer,
  instruments: Instruments,
  start: AttemptStart,
): AttemptTelemetry {
  const { chain, role, route, site, provider, model, kind, number, streaming } = start;
  const operation = OPERATIONS[kind];
  const startedAt = performance.now();
  const span = tracer.startSpan(`${operation} ${model}`, {
    kind: SpanKind.CLIENT,
    attributes: {
      'gen_ai.operation.name': operation,
      'gen_ai.provider.name': providerNameOf(provider, site),
      'gen_ai.request.model': model,
      ...(streaming && { 'gen_ai.request.stream': true }),
      'fallchain.chain': chain,
      'fallchain.route': route,
      'fallchain.attempt': number,
      ...(role !== undefined && { 'fallchain.role': role }),
    },
  });
  return {
    within: (call) => context.with(trace.setSpan(context.active(), span), call),
    onFirstOutput() {
      const seconds = (performance.now() - startedAt) / 1000;
      if (streaming) span.setAttribute('gen_ai.response.time_to_first_chunk', seconds);
      instruments.sawOutput(route, streaming, seconds);
    },
    onEnd(record) {
      const { usage } = record;
      span.setAttributes({
        'gen_ai.usage.input_tokens': usage?.inputTokens,
        'gen_ai.usage.output_tokens': usage?.outputTokens,
        'error.type': record.code,
        'http.response.status_code': record.status,
        'fallchain.repair': record.repair,
        'fallchain.cancelled': record.cancelled,
        ...purposeOf(record),
      });
      if (record.code) span.setStatus({ code: SpanStatusCode.ERROR });
      span.end();
      instruments.attempted(chain, record);
    },
  };
}
