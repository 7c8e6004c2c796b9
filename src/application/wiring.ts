import { setMaxListeners } from 'node:events';
import { resolve } from 'node:path';
import { Llm } from '../chat/llm/llm.js';
import { messageOf, SkillRouterError } from '../common/errors.js';
import { InFlight } from '../common/in-flight.js';
import { createLog } from '../common/log.js';
import { Redactor } from '../common/redact.js';
import { Approvals } from '../dispatch/approvals.js';
import type { Outcome } from '../dispatch/contract.js';
import { Dispatcher } from '../dispatch/dispatcher.js';
import { readerSkill } from '../dispatch/paging.js';
import { checkTimeZone, Requests } from '../dispatch/requests.js';
import { bySkill, Teacher } from '../quality/teacher.js';
import { fallbackSkill } from '../routing/fallback.js';
import { openRouter } from '../routing/router.js';
import { Claims } from '../store/claims.js';
import { ConversationStore } from '../store/conversations.js';
import { Database } from '../store/database.js';
import { LessonStore } from '../store/lessons.js';
import { MisrouteStore } from '../store/misroutes.js';
import { ProxiedToolStore } from '../store/proxied-tools.js';
import { ResultStore } from '../store/results.js';
import { TraceStore } from '../store/traces.js';
import { Access } from './access.js';
import { Agent } from './agent.js';
import { type AgentOptions, ignoredOptions, llmOptions } from './options.js';
import { Sources } from './sources.js';

/** Wires a configuration into a running application. Every way in goes through this. */
export async function createAgent(options: AgentOptions = {}): Promise<Agent> {
  const { approve, logLevel = 'warn', retentionDays = 7 } = options;
  const timeZone = options.timeZone
    ? checkTimeZone(options.timeZone)
    : Intl.DateTimeFormat().resolvedOptions().timeZone;
  const dataDir = resolve(options.dataDir ?? '.skill-router');
  const redactor = new Redactor([options.llm?.apiKey, ...(options.secrets ?? [])]);
  const log = createLog(logLevel, redactor);
  const { onWarning = (message) => log('warn', message) } = options;
  for (const message of ignoredOptions(options)) onWarning(message);

  const database = new Database(
    { dataDir, url: options.databaseUrl ?? process.env.DATABASE_URL },
    retentionDays,
  );
  const traces = new TraceStore(database, (error) => onWarning(`Traces were lost. ${messageOf(error)}`));
  const feedback = new LessonStore(database);
  const proxiedTools = new ProxiedToolStore(database);
  const lessons = await feedback.list().catch((error: unknown) => {
    onWarning(`Routing without the taught examples for now. ${messageOf(error)}`);
    return [];
  });

  const sources = new Sources({ ...options, onWarning });
  const load = async () => {
    await sources.startServers({
      onWarning: (message) => onWarning(redactor.text(message)),
      onSecrets: (values) => redactor.add(values),
    });
    return sources.load();
  };
  const router = await openRouter(load, { ...options, onWarning, examples: bySkill(lessons) }).catch(
    async (error: unknown) => {
      await Promise.all([sources.close(), database.close()]);
      throw error;
    },
  );
  sources.watch((catalog) => router.indexer.update({ catalog }), onWarning);
  const teacher = new Teacher(router, feedback, lessons);
  const access = new Access(router);
  access.builtIn.push(
    fallbackSkill((query, { caller }) => access.route({ query }, caller)),
    readerSkill(new ResultStore(database)),
  );

  const closing = new AbortController();
  setMaxListeners(0, closing.signal);
  const inFlight = new InFlight();
  const claims = new Claims<Outcome>(database, onWarning);
  const approvals = new Approvals(database, closing.signal, approve);

  return new Agent({
    approvals,
    inFlight,
    closing: closing.signal,
    options: { ...options, timeZone },
    router,
    access,
    teacher,
    traces,
    redactor,
    log,
    dispatcher: new Dispatcher({ skills: access, database, claims, dataDir, redactor, log }),
    requests: new Requests({ database, traces, redactor, timeZone, approvals }),
    llm: new Llm(llmOptions(options), redactor, closing.signal),
    misroutes: new MisrouteStore(database),
    proxiedTools,
    conversations: new ConversationStore(database),
    reload: () => sources.reload((catalog) => router.indexer.reload({ catalog })),
    async close() {
      closing.abort(new SkillRouterError('closed', 'The agent is closed.'));
      await inFlight.idle();
      await Promise.all([router.close(), sources.close(), teacher.close(), traces.flush(), claims.close()]);
      await proxiedTools.flush();
      await database.close();
    },
  });
}
