export { fitMessages, type Shapes } from './apply.ts';
export * from './attachments.ts';
export { type Client, type Dialect, type InputKind, inputKindOf, needsSignedCalls } from './dialects.ts';
export * from './fields.ts';
export * from './held.ts';
export {
  addStamp,
  bareId,
  bears,
  isStampedId,
  MIXED,
  responseIdFor,
  stampedId,
  stampOfId,
  writerOf,
} from './stamp.ts';
export * from './thinking.ts';
export * from './view.ts';
