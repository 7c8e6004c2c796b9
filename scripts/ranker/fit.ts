import { ENGLISH_MODEL, MULTILINGUAL_MODEL } from '../../src/embedding/model.js';
import { dot, meanDirection } from '../../src/embedding/vector-math.js';
import { mean } from '../../src/quality/scoring.js';
import { softmax, total } from '../../src/routing/ranking/columns.js';
import { type Evidence, rowsOf } from '../../src/routing/ranking/evidence.js';
import { type Network, sigmoid } from '../../src/routing/ranking/network.js';
import { blend, followUpFacts, followUpShare } from '../../src/routing/ranking/rank.js';
import {
  type Confidence,
  fitFacts,
  probabilitiesOf,
  type Weights,
  weigh,
} from '../../src/routing/ranking/weigh.js';
import { listSize } from '../../src/routing/shortlist.js';
import type { Observation, View } from './observe.js';
import { isTeam } from './teams.js';
import { type Example, train } from './train.js';
import type { Material } from './trials.js';

type Rankers = Pick<Weights, 'ranker' | 'keywordRanker'>;
type Judges = Rankers & Pick<Weights, 'confidence'>;

/** The mean list length on the teams' everyday requests that the threshold is set to give. */
const MEAN_LIST_SIZE = 8;
/** `noMatch` is set on this share of the teams' requests that do need a skill. */
const WRONG_NO_MATCH = 0.025;
const FEWEST_FOR_A_CENTRE = 10;

const isOwn = (model: string) => model === ENGLISH_MODEL || model === MULTILINGUAL_MODEL;
const isNeeded = ({ documents }: View, { positions }: Evidence, expected: string[]) =>
  positions.map((position) => expected.includes(documents[position].skill.name));
const rowOf = (facts: Record<string, number>, inputs: string[]) => [inputs.map((name) => facts[name])];

/** Listwise softmax loss, over the reading that a person would take. */
export function fitRanker(
  materials: Material[],
  side: 'evidence' | 'withoutModel',
  { leftOut = [] as string[], hiddenUnits = 16 } = {},
): Network {
  const { columns, facts } = materials[0].asGiven[0].alone[side];
  const inputs = [...Object.keys(columns), ...Object.keys(facts)].filter((name) => !leftOut.includes(name));
  const exampleOf = ({ alone, followUp, expected }: Observation): Example[] => {
    const view = followUp?.isMeant ? followUp.view : alone;
    const needed = isNeeded(view, view[side], expected);
    const found = needed.filter(Boolean).length;
    const slopes = (scores: number[]) =>
      softmax(scores).map((share, at) => (share * found - Number(needed[at])) / expected.length);
    return found > 0 ? [{ rows: rowsOf(view[side], inputs), slopes }] : [];
  };
  const groups = materials.flatMap(({ asGiven, varied, taught }) => {
    const [own, others, withExamples] = [asGiven, varied, taught].map((group) => group.flatMap(exampleOf));
    return [own, own, own, others, withExamples, withExamples, withExamples];
  });
  return train(groups, {
    inputs,
    hiddenUnits,
    steps: hiddenUnits > 0 ? 1500 : 600,
    decay: 0.003,
  });
}

/** Logistic loss, with as many requests that fit as that do not at every size of catalog. */
function fitConfidence(materials: Material[], rankers: Rankers, model: string): Confidence {
  const judgeOf = (view: View) => (isOwn(view.model) ? view.model : 'other');
  const viewsOf = (observations: Observation[]) =>
    observations
      .flatMap(({ alone, followUp }) => (followUp ? (followUp.isMeant ? [followUp.view] : []) : [alone]))
      .filter((view) => model === 'keywords' || judgeOf(view) === model);
  const fitting = materials
    // Only one set has examples, and its rounds make up a large share of the requests that do not fit.
    .flatMap(({ asGiven, varied, taught }) => [asGiven, varied, taught, taught, taught, taught].map(viewsOf))
    .filter((views) => views.length > 0);
  const [idle, offTopic] = [
    viewsOf(materials.flatMap((m) => [...m.idle, ...m.noTool])),
    viewsOf(materials.flatMap((m) => m.offTopic)),
  ];

  const smallTalk = isOwn(model) ? directionBetween(fitting, idle) : undefined;
  const factsOf = (view: View) => {
    const evidence = model === 'keywords' ? view.withoutModel : view.evidence;
    const facts = fitFacts(evidence, probabilitiesOf(evidence, rankers), view.documents.length);
    return smallTalk ? { ...facts, smallTalk: dot(view.vector, smallTalk) } : facts;
  };
  const inputs = Object.keys(factsOf(idle[0]));
  const labelled =
    (label: number) =>
    (view: View): Example => ({
      rows: rowOf(factsOf(view), inputs),
      slopes: ([logit]) => [sigmoid(logit) - label],
    });
  const negatives = [idle, idle, offTopic].map((views) => views.map(labelled(0)));
  const groups = fitting.flatMap((views, at) => [views.map(labelled(1)), negatives[at % negatives.length]]);
  return {
    network: train(groups, { inputs, hiddenUnits: 6, steps: 3000, decay: 0.002 }),
    smallTalk: smallTalk && [...smallTalk],
  };
}

/** Taken within each language, so that it does not come to tell languages apart instead. */
function directionBetween(requests: View[][], talk: View[]): Float32Array {
  const centreOf = (vectors: Float32Array[]) =>
    vectors[0].map((_, at) => mean(vectors.map((vector) => vector[at])));
  const differences = [true, false].flatMap((inEnglish) => {
    const [from, [to]] = [requests, [talk]].map((groups) =>
      groups
        .map((views) => views.filter((view) => view.inEnglish === inEnglish).map(({ vector }) => vector))
        .filter((vectors) => vectors.length >= FEWEST_FOR_A_CENTRE)
        .map(centreOf),
    );
    if (!to || from.length === 0) return [];
    const start = centreOf(from);
    return [to.map((value, at) => value - start[at])];
  });
  return meanDirection(differences);
}

const scoresOf = (view: View, weights: Judges) =>
  weigh(view.evidence, view.documents.length, weights, { model: view.model, vector: view.vector });

/** The mixture of the two readings that gives the needed skills the most probability. */
function fitFollowUp(materials: Material[], weights: Judges): Network {
  let inputs: string[] = [];
  const exampleOf = ({ alone, followUp, expected }: Observation): Example[] => {
    if (!followUp) return [];
    const [byItself, inContext] = [alone, followUp.view].map((view) => {
      // A sign-off needs nothing, so it is best read alone.
      if (expected.length === 0) return view === alone ? 1 : 1e-4;
      const needed = isNeeded(view, view.evidence, expected);
      return total(scoresOf(view, weights).probabilities.filter((_, at) => needed[at])) + 1e-4;
    });
    const facts = followUpFacts(scoresOf(alone, weights), followUp.context);
    inputs = Object.keys(facts);
    const slopes = ([logit]: number[]) => [sigmoid(logit) - sigmoid(logit + Math.log(inContext / byItself))];
    return [{ rows: rowOf(facts, inputs), slopes }];
  };
  const groups = materials.flatMap(({ asGiven, noTool, conversations }) =>
    [[...asGiven, ...noTool], conversations].map((group) => group.flatMap(exampleOf)),
  );
  return train(groups, { inputs, hiddenUnits: 4, steps: 2000, decay: 0.002 });
}

/** What the router would answer, short of pinning named skills, and of reading a long message's asks apart. */
export function rankingOf({ alone, followUp }: Observation, weights: Judges & Pick<Weights, 'followUp'>) {
  const scores = scoresOf(alone, weights);
  const share = followUp ? followUpShare(scores, followUp.context, weights) : 0;
  return blend(
    alone.documents,
    followUp && share
      ? [
          [scores, 1 - share],
          [scoresOf(followUp.view, weights), share],
        ]
      : [[scores, 1]],
    [],
  );
}

export function fit(materials: Material[]): Weights {
  const rankers = {
    ranker: fitRanker(materials, 'evidence'),
    keywordRanker: fitRanker(materials, 'withoutModel'),
  };
  const models = [ENGLISH_MODEL, MULTILINGUAL_MODEL, 'other', 'keywords'];
  const confidence = Object.fromEntries(
    models.map((model) => [model, fitConfidence(materials, rankers, model)]),
  );
  const weights = { ...rankers, confidence, followUp: fitFollowUp(materials, { ...rankers, confidence }) };

  const rankings = materials
    .filter(isTeam)
    .flatMap(({ asGiven }) => asGiven.map((observation) => rankingOf(observation, weights)));
  const confidences = rankings.map(({ confidence }) => confidence).sort((a, b) => a - b);
  const noMatchBelow = confidences[Math.floor(confidences.length * WRONG_NO_MATCH)];
  const meanSize = (threshold: number) =>
    mean(rankings.map(({ ranked, confidence }) => listSize(ranked, threshold, confidence < noMatchBelow)));
  let worthOffering = 0.001;
  while (meanSize(worthOffering) > MEAN_LIST_SIZE) worthOffering *= 1.03;
  return { ...weights, worthOffering, noMatchBelow };
}
