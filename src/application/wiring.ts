import { setMaxListeners } from 'node:events';
import { resolve } from 'node:path';
import { Llm } from '../chat/llm.js';
import { messageOf, SkillRouterError } from '../common/errors.js';
import { InFlight } from '../common/in-flight.js';
import { toArray } from '../common/json.js';
import { createLog } from '../common/log.js';
import { Redactor } from '../common/redact.js';
import { nearestSkills } from '../conversation/caller-router.js';
import { Catalogs } from '../conversation/catalogs.js';
import { fallbackSkill } from '../conversation/fallback.js';
import { Approvals } from '../dispatch/approvals.js';
import type { Outcome } from '../dispatch/call-result.js';
import { Dispatcher, type DispatcherParts } from '../dispatch/dispatcher.js';
import { readerSkill } from '../dispatch/paging.js';
import { checkTimeZone, Requests } from '../dispatch/requests.js';
import { bySkill, Teacher } from '../quality/teacher.js';
import { openRouter } from '../routing/open-router.js';
import { Claims } from '../store/claims.js';
import { ConversationStore } from '../store/conversations.js';
import { Database } from '../store/database.js';
import { removeExpired } from '../store/expiry.js';
import { LessonStore } from '../store/lessons.js';
import { MisrouteStore } from '../store/misroutes.js';
import { ProxiedToolStore } from '../store/proxied-tools.js';
import { ProxyStepStore } from '../store/proxy-steps.js';
import { ResultStore } from '../store/results.js';
import { TraceStore } from '../store/traces.js';
import { Activity } from './activity.js';
import type { Agent } from './agent.js';
import { agentOf } from './application.js';
import { type AgentOptions, ignoredOptions } from './options.js';
import { Sources } from './sources.js';
import { ToolRecorder } from './tool-recorder.js';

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
  const closing = new AbortController();
  setMaxListeners(0, closing.signal);
  const llm = new Llm(options.llm, redactor, closing.signal);

  const database = new Database(
    { dataDir, url: options.databaseUrl ?? process.env.DATABASE_URL },
    (connection) => removeExpired(connection, retentionDays),
  );
  const traces = new TraceStore(database, (error) => onWarning(`Traces were lost. ${messageOf(error)}`));
  const lessonStore = new LessonStore(database);
  const misroutes = new MisrouteStore(database);
  const proxiedTools = new ProxiedToolStore(database);
  const lessons = await lessonStore.list().catch((error: unknown) => {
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
  const teacher = new Teacher(router, { lessons: lessonStore, misroutes, proxiedTools }, lessons);

  const recorder = new ToolRecorder({ proxiedTools, closing: closing.signal, log });
  const builtIn = [fallbackSkill((caller) => catalogs.own(caller)), readerSkill(new ResultStore(database))];
  const catalogs: Catalogs = new Catalogs(router, {
    builtIn,
    onList: (caller, catalog) => recorder.record(caller, catalog),
    rules: () => ({
      overrides: sources.overrides,
      lessons: router.indexer.lessons,
      always: toArray(options.always),
      expansions: router.indexer.expansions,
      // A client's `send_email` has nothing to do with the bundled one.
      declared: sources.areBundled ? undefined : router.catalog,
    }),
  });
  const skills: DispatcherParts['skills'] = {
    builtIn,
    find: catalogs.own({ name: '' }).catalog.find,
    nearest: (name, caller) => nearestSkills(catalogs.own(caller), name),
  };

  const inFlight = new InFlight();
  const claims = new Claims<Outcome>(database, onWarning);
  const approvals = new Approvals(database, closing.signal, approve);

  return agentOf({
    approvals,
    inFlight,
    closing: closing.signal,
    options: { ...options, timeZone },
    router,
    catalogs,
    activity: new Activity(traces, misroutes, redactor),
    teacher,
    traces,
    redactor,
    log,
    dispatcher: new Dispatcher({ skills, database, claims, dataDir, redactor, log }),
    requests: new Requests({ database, traces, redactor, timeZone, approvals }),
    llm,
    proxySteps: new ProxyStepStore(database, (error) =>
      log('warn', `The proxy goes on from memory alone. ${messageOf(error)}`),
    ),
    proxiedTools,
    conversations: new ConversationStore(database),
    reload: () => sources.reload((catalog) => router.indexer.reload({ catalog })),
    async close() {
      closing.abort(new SkillRouterError('closed', 'The agent is closed.'));
      await inFlight.idle();
      await Promise.all([router.close(), sources.close(), teacher.close(), traces.flush(), claims.close()]);
      await Promise.all([proxiedTools.flush(), misroutes.flush()]);
      await database.close();
    },
  });
}
