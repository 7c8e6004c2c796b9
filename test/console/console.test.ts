import { existsSync } from 'node:fs';
import { chromium } from 'playwright-core';
import { expect, it, onTestFinished } from 'vitest';
import { OFFICE } from '../support/catalogs.js';
import { folder } from '../support/files.js';
import { eventually, startService } from '../support/product.js';

// `npm test` needs no browser. CI sets CHROMIUM, so that there the test cannot be skipped.
const executablePath =
  process.env.CHROMIUM ??
  ['/usr/bin/chromium', '/usr/bin/google-chrome', chromium.executablePath()].find(existsSync);
const MARKUP = '<img src=x onerror="document.title=1">';

it.skipIf(!executablePath)(
  'routes, teaches, lints and traces by keyboard, behind a key, with text as text',
  async () => {
    const cwd = folder({ 'skills/tools.json': [...OFFICE, { name: 'odd', description: MARKUP }] });
    const service = await startService([], { cwd, env: { SKILL_ROUTER_API_KEY: 'key' } });
    await service.post('/dispatch', { name: MARKUP }, { authorization: 'Bearer key' });
    const browser = await chromium.launch({ executablePath });
    onTestFinished(() => browser.close());
    const page = await browser.newPage({ httpCredentials: { username: '', password: 'key' } });
    const origins = new Set();
    page.on('request', (request) => origins.add(new URL(request.url()).origin));
    const shows = (selector, text) =>
      eventually(async () => expect(await page.locator(selector).first().innerText()).toMatch(text));

    await page.goto(service.url);
    await page.keyboard.type('email the forecast');
    await page.keyboard.press('Enter');
    await shows('#verdict', /Confidence \d+% · [\d,]+ tokens saved/);
    await shows('#candidates', 'words: forecast');
    const [first, second] = await page.locator('#candidates .name').allInnerTexts();
    await page.getByLabel(`Mark ${second} as right`).press('Enter');
    await shows('#candidates .name', second);
    await eventually(async () =>
      expect(await page.evaluate('document.activeElement.textContent')).toBe('Undo'),
    );
    await page.keyboard.press('Enter');
    await shows('#candidates .name', first);

    await page.getByRole('link', { name: 'Skills' }).press('Enter');
    await shows('#skill-count', 'lint findings');
    await page.getByLabel('Filter skills').fill('onerror');
    await shows('#skill-list', MARKUP);
    await shows('#skill-list', 'description-short');

    await page.getByRole('link', { name: 'Requests' }).press('Enter');
    await page.locator('summary').press('Enter');
    await shows('#request-list', /call\s+<img.*skill_not_found/);
    expect([await page.locator('img').count(), [...origins]]).toEqual([0, [service.url]]);
  },
);
