import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { isCutOff, jsonDefect, jsonValuesIn } from '../../adapters/json-answer.ts';

const schemaOf = (type) => z.toJSONSchema(type, { io: 'input' });
const town = schemaOf(z.object({ town: z.string(), size: z.coerce.number(), tag: z.string().default('') }));

test.each([
  '{"town":"Oslo","size":7}',
  '{"town":"Oslo","size":"7"}',
  '```json\n{"town":"Oslo","size":7}\n```',
  'As [1] says, it is {"town":"a } and a \\" too","size":7}. Enjoy!',
  'A stray { comes first: {"town":"Oslo","size":7}',
])('a validator or a repair hook could use %j', (text) => {
  expect(jsonDefect(text, town)).toBeUndefined();
});

test.each([
  ['It is Oslo.', 'it holds no JSON'],
  ['{"town": "Os', 'it holds no JSON'],
  ['{"town":"Oslo"}', 'it lacks the required property "size"'],
  ['See [1].', 'it lacks the required property "town"'],
  ['null', 'it lacks the required property "town"'],
])('none could use %j', (text, defect) => {
  expect(jsonDefect(text, town)).toBe(defect);
});

test('required properties are found in arrays, unions and schemas that refer to themselves', () => {
  const tree = z.object({
    leaf: z.union([z.object({ a: z.string() }), z.object({ b: z.string() })]).nullable(),
    get children() {
      return z.array(tree).optional();
    },
  });
  const defect = (value) => jsonDefect(JSON.stringify(value), schemaOf(tree));
  expect(defect({ leaf: { b: '' }, children: [{ leaf: null }] })).toBeUndefined();
  expect(defect({ leaf: null, children: [{}] })).toContain('"leaf"');
  const either = schemaOf(z.union([z.object({ a: z.string() }), z.object({ b: z.string() })]));
  expect(jsonDefect('{"b":""}', either)).toBeUndefined();
  expect(jsonDefect('{"c":""}', either)).toContain('lacks');
  expect(jsonDefect('{}', { $ref: '#' })).toBeUndefined();
});

test.each([
  ['nullable', z.object({ b: z.string() }).nullable(), {}],
  ['tuple', z.tuple([z.string(), z.object({ b: z.string() })]), ['', {}]],
  ['record', z.record(z.string(), z.object({ b: z.string() })), { key: {} }],
])('a required property is found inside a %s', (_kind, inner, a) => {
  expect(jsonDefect(JSON.stringify({ a }), schemaOf(z.object({ a: inner })))).toContain('"b"');
});

test.each([
  { properties: { a: { type: 'object', required: true } } },
  { properties: null, required: null, allOf: {}, anyOf: 1, $ref: 7 },
  { required: ['b'], properties: { b: { description: 'Any value.' } } },
])('the schema %j refuses nothing', (schema) => {
  expect(jsonDefect('{"a":{}}', schema)).toBeUndefined();
});

test('a wide union that refers to itself is searched in linear time', () => {
  const choice = { required: ['child'], properties: { child: { $ref: '#' } } };
  const text = `${'{"child":'.repeat(7)}{}${'}'.repeat(7)}`;
  expect(jsonDefect(text, { anyOf: Array.from({ length: 50 }, () => ({ ...choice })) })).toContain('"child"');
});

test('any object is found among prose, and is cut off at every point before its end', async () => {
  const property = fc.property(fc.dictionary(fc.string(), fc.jsonValue()), fc.nat(), (value, at) => {
    const text = JSON.stringify(value);
    expect(jsonValuesIn(`Here it is: ${text} Done.`)).toContainEqual(JSON.parse(text));
    expect(isCutOff(text)).toBe(false);
    expect(isCutOff(text.slice(0, 1 + (at % (text.length - 1))))).toBe(true);
  });
  await fc.assert(property, { seed: 1 });
  expect(isCutOff('')).toBe(false);
});

test('a million open brackets or fences are read in linear time', () => {
  for (const piece of ['{', '[{', '```a', '"']) expect(jsonValuesIn(piece.repeat(1e6))).toEqual([]);
  expect(jsonValuesIn(`\`\`\`${'a'.repeat(1e6)}`)).toEqual([]);
});
