import { createParser } from 'eventsource-parser';

/** Longer text is not parsed whole, which bounds the time that a hostile body can take. */
const MAX_PARSED_CHARS = 1 << 20;
/** An error ends its stream, so the tail is what counts. */
const MAX_STREAM_CHARS = 1 << 16;
const MAX_EVENTS = 8;
const MAX_PROSE_CHARS = 1 << 16;

const STREAM_START = /^(?:data|event|id|retry)?:/;
const HTML_START = /<(?:!doctype html|html|head|body)\b/i;
const HTML_HEADING = /<(?:title|h1)[^<>]{0,200}>([^<]{0,300})/i;
/** Validators quote the rejected input, which is the user's text and says nothing about the failure. */
const ECHOED_INPUT =
  /(?:["']input\\?["']\s?:|\binput_value=).*?(?=["'](?:loc|ctx|msg)\\?["']\s?:|\binput_type=|$)/gs;

/** All that a client adds when it puts a reply's body in its error's message. */
const STATUS_ONLY = /^(?:[\w ]{0,40}(?:error|status code):? )?\(?\d{3}\)?(?: [a-z ]{1,30} -|:)?\s*$/i;

export interface Decoded {
  prose: string;
  values: unknown[];
  /** The values stood inside a sentence, where they may be the user's text repeated. */
  quoted?: boolean;
  page?: boolean;
}

function parseJson(text: string): unknown {
  if (text.length > MAX_PARSED_CHARS) return undefined;
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function lastEvents(stream: string): unknown[] {
  const events: unknown[] = [];
  const parser = createParser({
    onEvent: ({ event, data }) => {
      const value = parseJson(data);
      if (event === 'error') events.push({ error: value ?? data });
      else if (typeof value === 'object') events.push(value);
    },
  });
  // A body that was cut or trimmed lacks the blank line that ends its last event.
  parser.feed(`${stream.slice(-MAX_STREAM_CHARS)}\n\n`);
  return events.slice(-MAX_EVENTS);
}

/** Gateways put the upstream's JSON inside a sentence of their own. */
function splitEmbeddedJson(text: string): Decoded {
  const start = text.indexOf('{');
  const end = text.lastIndexOf('}') + 1;
  const value = start >= 0 && end > start ? parseJson(text.slice(start, end)) : undefined;
  const isEnvelope =
    typeof value === 'object' && value !== null && ['error', 'message', 'detail'].some((key) => key in value);
  const prose = isEnvelope ? `${text.slice(0, start)} ${text.slice(end)}` : text;
  return {
    prose: prose.slice(0, MAX_PROSE_CHARS).replace(ECHOED_INPUT, ' '),
    values: isEnvelope ? [value] : [],
    quoted: !STATUS_ONLY.test(prose.slice(0, 100)),
  };
}

/** Splits text into its prose and the values that it encodes as JSON or server-sent events. */
export function decode(raw: string): Decoded {
  const text = raw.trim();
  const whole = /^["[{]/.test(text) ? parseJson(text) : undefined;
  if (whole !== undefined) return { prose: '', values: [whole] };
  if (STREAM_START.test(text)) {
    const values = lastEvents(text);
    if (values.length > 0) return { prose: '', values };
  }
  const page = text.slice(0, 200).search(HTML_START);
  if (page < 0) return splitEmbeddedJson(text);
  // The rest of a page is scripts and boilerplate, full of misleading words.
  const heading = HTML_HEADING.exec(text.slice(0, MAX_PROSE_CHARS))?.[1] ?? '';
  return { prose: `${text.slice(0, page)} ${heading}`, values: [], page: true };
}
