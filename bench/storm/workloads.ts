import { arrivals, MODELS } from '../support/simulate.ts';

const WRITING_MS = 2000;
/** The spread of every log-normal time: 1 draw in 100 is over 3.2 times the median. */
const SIGMA = 0.5;
const CHAT_MS = 800;
const AGENT_TURNS = 100;
/** An agent's model reads 20,000 tokens a second, of four characters each. */
const READ_PER_MS = 80;

function logNormal(median, random) {
  const normal = Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  return median * Math.exp(SIGMA * normal);
}

/** `firstMs` is how long each model takes to start this answer when it is well. `luck` decides partial faults. */
const drawn = (random, firstMsOf, fields) => ({
  firstMs: MODELS.map((_, rank) => Math.round(firstMsOf(rank))),
  luck: MODELS.map(random),
  writingMs: WRITING_MS,
  ...fields,
});

const chatRequest = (random, fields) => drawn(random, () => logNormal(CHAT_MS, random), fields);

// `timeoutsMs` are those that peers are tried with. The shortest cuts off under 1 healthy call in 500, which is
// how many fallchain may send to a lesser model.

export const chat = {
  name: 'chat',
  giveUpMs: 120_000,
  timeoutsMs: [4000, 10_000],
  requests: (rate, random) => arrivals(rate, random).map((at) => chatRequest(random, { at })),
};

export const reasoning = (hardShare) => ({
  name: 'reasoning',
  giveUpMs: 600_000,
  timeoutsMs: [150_000],
  reasons: true,
  requests: (rate, random) =>
    arrivals(rate / 5, random).map((at) => {
      const thinkingMs = logNormal(random() < hardShare ? 40_000 : 3000, random);
      return drawn(random, (rank) => thinkingMs / (rank ? 2 + 8 * random() : 1), { at });
    }),
});

export const plainCalls = {
  name: 'plain',
  giveUpMs: 600_000,
  timeoutsMs: [300_000],
  plain: true,
  requests: (rate, random) =>
    arrivals(rate, random).map((at) =>
      chatRequest(random, { at, writingMs: WRITING_MS * (random() < 0.01 ? 100 : 1) }),
    ),
};

/** One call at a time, whatever the rate. Each turn adds a tool's result, and now and then that is a large file. */
export const agent = {
  name: 'agent',
  giveUpMs: 120_000,
  timeoutsMs: [60_000],
  requests(_rate, random) {
    let promptLength = 0;
    return Array.from({ length: AGENT_TURNS }, () => {
      promptLength += random() < 0.05 ? 40_000 : 2000;
      const firstMsOf = () => logNormal(CHAT_MS + promptLength / READ_PER_MS, random);
      return drawn(random, firstMsOf, { promptLength, pauseMs: 1000 });
    });
  },
};
