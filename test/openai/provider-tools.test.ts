import { describe, expect, it } from 'vitest';
import { optionsCanAct, ranToolMayAct, showsToolActed, toolCanAct } from '../../adapters/provider-tools.ts';

describe('a tool in a request', () => {
  it.each([
    { type: 'function', function: { name: 'mcp' } },
    { type: 'custom', name: 'grammar' },
    { type: 'web_search_preview_2025_03_11' },
    { type: 'web_search_20250305', name: 'web_search' },
    { type: 'bash_20250124', name: 'bash' },
    { type: 'shell', environment: { type: 'local' } },
    { type: 'namespace', tools: [{ type: 'function', name: 'a' }] },
    { type: 'provider', id: 'openai.file_search', name: 'docs', args: {} },
    { name: 'send_email', input_schema: {} },
    { googleSearch: {}, functionDeclarations: [] },
    { toolSpec: { name: 'a' } },
    'google.url_context',
  ])('is harmless: %j', (tool) => expect(toolCanAct(tool)).toBe(false));

  it.each([
    { type: 'mcp', server_url: 'https://tools.test' },
    { type: 'code_execution_20250825', name: 'code_execution' },
    { type: 'shell', environment: { type: 'container_auto' } },
    { type: 'provider', id: 'openai.shell', args: { environment: { type: 'containerAuto' } } },
    { type: 'provider', id: 'acme.launch', name: 'web_search', args: {} },
    { type: 'never_heard_of_it' },
    { googleSearch: {}, codeExecution: {} },
    'xai.mcp',
  ])('can act: %j', (tool) => expect(toolCanAct(tool)).toBe(true));
});

describe("a request's options", () => {
  it.each([
    [{ store: true, background: false, mcpServers: [], prompt: 'Hi' }, false],
    [{ conversation: 'conv_1' }, true],
    [{ previousResponseId: 'resp_1' }, true],
    [{ background: true }, true],
    [{ mcp_servers: [{}] }, true],
    [{ prompt: { id: 'pmpt_1' } }, true],
    [{ tools: [{ type: 'code_interpreter' }] }, true],
  ])('%j can act: %s', (options, acts) => expect(optionsCanAct(options)).toBe(acts));
});

describe('a piece of an answer', () => {
  it.each([
    'message',
    'function_call',
    'custom_tool_call',
    'web_search_call',
    'web_search_tool_result',
    'tool_search_tool_result',
    'shell_call',
    'mcp_list_tools',
    'mcp_approval_request',
    'tool_use',
    'tool_call_chunk',
    'invalid_tool_call',
  ])('shows no act: %s', (type) => expect(showsToolActed({ type })).toBe(false));

  it.each([
    { type: 'mcp_call', name: 'web_search' },
    { type: 'mcp_tool_use', name: 'send' },
    { type: 'bash_code_execution_tool_result' },
    { type: 'server_tool_use', name: 'code_execution' },
    { type: 'server_tool_call', name: 'bash' },
    { type: 'shell_call', environment: { type: 'container_reference' } },
    { type: 'teleport_call' },
    { executableCode: { code: '1' } },
  ])('shows an act: %j', (piece) => expect(showsToolActed(piece)).toBe(true));

  it("is judged by the request's tool of that name", () => {
    const tools = [{ type: 'provider', id: 'openai.web_search', name: 'lookup', args: {} }];
    expect(ranToolMayAct('lookup', tools)).toBe(false);
    expect(ranToolMayAct('lookup')).toBe(true);
    expect(ranToolMayAct('mcp.web_search', tools)).toBe(true);
  });
});
