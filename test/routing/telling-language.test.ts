import { expect, it } from 'vitest';
import { OFFICE } from '../support/catalogs.js';
import { folder } from '../support/files.js';
import { openRouter } from '../support/product.js';

function recorder(id: string) {
  const vector = () => Float32Array.of(0.6, 0.8);
  const requests: string[] = [];
  const texts: string[] = [];
  const embedder = {
    id,
    batchSize: 64,
    async embedRequest(parts: readonly string[]) {
      requests.push(...parts);
      return { whole: vector(), parts: parts.map(vector) };
    },
    async embedTexts(batch: readonly string[]) {
      texts.push(...batch);
      return batch.map(vector);
    },
    async close() {},
  };
  return { embedder, requests, texts };
}

async function open(options = {}) {
  const [english, multilingual] = [recorder('english'), recorder('multilingual')];
  const router = await openRouter({
    skills: OFFICE,
    model: english.embedder,
    multilingualModel: multilingual.embedder,
    ...options,
  });
  return { router, english, multilingual };
}

async function usesMultilingual(query: string, options = {}) {
  const { router, multilingual } = await open(options);
  expect(await router.route({ query })).not.toHaveProperty('degraded');
  return multilingual.requests.length + multilingual.texts.length > 0;
}

it.each([
  'va-t-il pleuvoir demain à Lyon ?',
  '¿lloverá mañana en Madrid?',
  'quelle heure est-il à Tokyo ?',
  'envía un correo a María',
  'envia un correo a Maria',
  'wo ist mein Paket',
  'WO IST MEIN PAKET',
  'kannst du den pull request mergen',
  'huomenna sataa lunta',
  'nataka kununua tiketi',
  'trimite factura clientului',
  'mo fẹ́ ra oúnjẹ lónìí',
  'traduis "where is the nearest station" en allemand',
  '把 report.pdf 发给 John',
  'перезапусти nginx',
  '天气',
  'git push 失败了',
  '帮我看看这个报错\nTypeError: cannot read properties of undefined',
  'Peux-tu ouvrir un ticket pour cette erreur ?\nError: could not connect to the server',
  'manda la factura al cliente nuevo\nSent from my iPhone',
])('gives %s to the multilingual model', async (query) => {
  expect(await usesMultilingual(query)).toBe(true);
});

it.each([
  'snd an emial to my bos',
  'tiramisu',
  'foie gras',
  'Tulsa, OK.',
  'João Gonçalves Araújo',
  'boeuf bourguignon recipe',
  'email Juan Carlos de la Vega',
  'send the budget to 张三',
  'what is 2 * π',
  '👍 42',
  'get_user_by_id',
  'https://example.de/wo/ist/der/bahnhof',
  'sudo systemctl restart nginx && tail -f /var/log/syslog',
  "translate 'wo ist der Bahnhof' to English",
  'translate wo ist der Bahnhof',
  'reply to "Bonjour, je voudrais annuler ma commande de la semaine dernière"',
  'summarize this: Sehr geehrte Damen und Herren, hiermit kündige ich meinen Vertrag zum nächsten Termin.',
  'summarize: Sehr geehrte Damen und Herren, hiermit kündige ich meinen Vertrag zum nächsten Termin.',
  'FEHLER Verbindung zum Server konnte nicht hergestellt werden, bitte erneut versuchen\nwhy is this failing?',
])('keeps %s with the English model', async (query) => {
  expect(await usesMultilingual(query)).toBe(false);
});

const described = (descriptions: string[]) =>
  Array.from({ length: 300 }, (_, at) => ({
    name: `s${at}`,
    description: descriptions[at % descriptions.length],
  }));

it('tells the language of a catalog, however terse', async () => {
  const terse = described(['getUsr', 'k8s pod ls', 'DNS A rec', 'Envía un correo a un cliente']);
  expect(await usesMultilingual('list the pods', { skills: terse })).toBe(false);
  const spanish = described(['Envía un correo a un cliente', 'Muestra las facturas pendientes']);
  expect(await usesMultilingual('list the pods', { skills: spanish })).toBe(true);
});

it('keeps foreign examples from the English model, also when it starts from a saved index', async () => {
  const examples = ['will it rain tomorrow', 'va-t-il pleuvoir demain'];
  const options = {
    skills: [...OFFICE, { name: 'rain', description: 'Forecasts rain', examples }],
    indexDir: folder(),
  };
  const first = await open(options);
  await first.router.route({ query: 'is it raining' });
  await first.router.close();
  expect(examples.filter((example) => first.english.texts.includes(example))).toEqual([examples[0]]);

  const second = await open(options);
  await second.router.route({ query: 'is it raining' });
  expect(examples.filter((example) => second.english.texts.includes(example))).toEqual([]);
});
