export { createMockProvider, type MockProvider } from './memory.ts';
export { type MockServer, startMockProvider } from './server.ts';
export * from './steps.ts';
export type {
  Answer,
  ErrorOptions,
  FaultOptions,
  FaultPoint,
  MockControls,
  MockOptions,
  MockRequest,
  OnResume,
  Pieces,
  ProviderTool,
  Script,
  Scripts,
  Step,
  ToolCall,
  WireName,
} from './types.ts';
