import {
  inputKindOf,
  type Need,
  namesUploads,
  optionNeeds,
  type Route,
  writerOf,
} from '../../../src/internal.ts';
import type { AssistantPart, FilePart, Member, Params } from '../types.ts';
import { stampOf } from './stamps.ts';

type Routes = readonly Route<Member>[];

/** The SDK files uploads and options under a provider's name. They belong to the first route that reads it. */
const ownerOf = (provider: string, routeList: Routes): Route<Member> | undefined =>
  routeList.find(({ target }) => target.optionKeys.includes(provider));

function providerOptionNeeds({ providerOptions = {} }: Params, routeList: Routes): Need[] {
  return Object.entries(providerOptions).flatMap(([provider, options]) => {
    const owner = ownerOf(provider, routeList);
    // Options that no route reads need nothing of any route.
    return owner ? optionNeeds(options, writerOf(owner.target.client, owner).stamp) : [];
  });
}

/** A caller may list each provider's version of a tool, so a route needs only one of them to be its own. */
function toolNeeds(
  { tools = [] }: Params,
  { target }: Route<Member>,
  routeList: Routes,
  needs: Need[],
): void {
  const hosted = tools.filter((tool) => tool.type === 'provider');
  if (hosted.length === 0 || target.relaysPrompt) return;
  const own = hosted.filter(({ id }) => target.takesTool(id));
  if (own.length === 0) needs.push({ unsendable: 'a provider-run tool' });
  for (const { id, args } of own) {
    if (namesUploads(args))
      needs.push({ upload: "a tool's file", owner: ownerOf(id.replace(/\..*/s, ''), routeList) });
  }
}

function fileNeeds(
  { data, mediaType }: FilePart,
  route: Route<Member>,
  routeList: Routes,
  needs: Need[],
): void {
  needs.push({ input: inputKindOf(mediaType) });
  if (data.type === 'reference') {
    const provider = route.target.optionKeys.find((key) => data.reference[key] !== undefined);
    if (provider) needs.push({ upload: 'a file', owner: ownerOf(provider, routeList) });
    else needs.push({ unsendable: 'a file uploaded to another provider' });
  } else if (data.type === 'data' && typeof data.data === 'string' && data.data.startsWith('file-')) {
    // The OpenAI package reads such data as the id of an upload.
    needs.push({ upload: 'a file', owner: ownerOf('openai', routeList) });
  }
}

/** A compaction summary in the first assistant turn. It is encrypted, and the only copy of the turns that it replaced. */
export function soleSummaryIn(prompt: Params['prompt']): AssistantPart | undefined {
  const first = prompt.find((message) => message.role === 'assistant');
  return first?.content.find((part) => part.type === 'custom' && part.kind.endsWith('.compaction'));
}

export function needsOf(params: Params, route: Route<Member>, routeList: Routes): Need[] {
  const needs = providerOptionNeeds(params, routeList);
  toolNeeds(params, route, routeList, needs);
  const summary = soleSummaryIn(params.prompt);
  if (summary) needs.push({ held: 'the compacted history', stamp: stampOf(summary) });
  let hostedCallStamp: string | undefined;
  for (const message of params.prompt) {
    if (message.role === 'system') continue;
    for (const part of message.content) {
      if (part.type === 'file') fileNeeds(part, route, routeList, needs);
      else if (part.type === 'tool-result' && part.output.type === 'content') {
        for (const item of part.output.value)
          if (item.type === 'file') fileNeeds(item, route, routeList, needs);
      } else if (part.type === 'tool-call' && part.providerExecuted) hostedCallStamp = stampOf(part);
      else if (part.type === 'tool-approval-response') {
        // The SDK passes on only the approvals of provider-run calls, by an id that their account issued.
        needs.push({ held: 'the approved tool call', stamp: hostedCallStamp });
      }
    }
  }
  return needs;
}
