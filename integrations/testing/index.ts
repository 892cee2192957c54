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
  Script,
  Scripts,
  Step,
  ToolCall,
  WireName,
} from './types.ts';
