import { expect, it, vi } from 'vitest';
import { openAgent } from '../support/product.js';
import { standIn } from '../support/stand-ins.js';

const COUNTRIES = { AU: 'Australia', CA: 'Canada', FR: 'France', GB: 'United Kingdom', US: 'United States' };
/** Largest first, as the geocoder lists them. */
const PLACES = [
  'London/England/GB',
  'London/Ontario/CA',
  'Paris/Île-de-France/FR',
  'Paris/Texas/US',
  'Boston/England/GB',
  'Boston/Massachusetts/US',
  'Portland/Maine/US',
  'Portland/Oregon/US',
  'Sydney/Nova Scotia/CA',
  'Sydney/New South Wales/AU',
  'Montréal/Quebec/CA',
  'Charleston/West Virginia/US',
  ...Array(100).fill('Springfield/Illinois/US'),
  'Springfield/Vermont/US',
].map((text, at) => {
  const [name, admin1, code] = text.split('/');
  return { name, admin1, country_code: code, country: COUNTRIES[code], latitude: at / 2, longitude: 0 };
});

/** It matches the start of a name, narrows by a region's full name, and leaves `results` out when there are none. */
function geocode(query, response) {
  const count = Number(query.get('count') ?? 10);
  if (!(count >= 1 && count <= 100)) return void response.writeHead(400).end('{"error": true}');
  const [name, region] = query.get('name').split(/, */);
  const results = PLACES.filter(
    (place) =>
      name.length > 2 &&
      place.name.toLowerCase().startsWith(name.toLowerCase()) &&
      (!region || [place.admin1, place.country, place.country_code].includes(region)),
  );
  return results.length > 0 ? { results: results.slice(0, count) } : {};
}

const FORECAST = {
  current: { temperature_2m: 11.5, weather_code: 61, wind_speed_10m: 9 },
  daily: {
    time: ['2027-01-02'],
    weather_code: [3],
    temperature_2m_min: [4],
    temperature_2m_max: [12],
    precipitation_probability_max: [40],
  },
};

async function setUp() {
  const service = await standIn(({ url }, response) => {
    if (url.pathname === '/v1/forecast') return FORECAST;
    return geocode(url.searchParams, response);
  });
  vi.stubEnv('OPEN_METEO_URL', service.url);
  const agent = await openAgent();
  return { service, weatherIn: (city) => agent.dispatch({ name: 'get_weather', arguments: { city } }) };
}

it('reports the weather of the place that was meant', async () => {
  const { service, weatherIn } = await setUp();
  expect((await weatherIn('Paris, Texas')).summary).toBe(
    'Paris, Texas, United States, now: rain, 11.5°C, wind 9 km/h\n2027-01-02: overcast, 4 to 12°C, rain 40%',
  );
  expect(service.requests[1].url.searchParams.get('latitude')).toBe('1.5');
});

it('reads a region as people write it', async () => {
  const { weatherIn } = await setUp();
  const places = {
    'London, UK': 'London, England',
    'london, u.k.': 'London, England',
    'London, ON': 'London, Ontario',
    'London, Canada': 'London, Ontario',
    'Boston, MA': 'Boston, Massachusetts',
    'Boston MA': 'Boston, Massachusetts',
    'Boston, Mass.': 'Boston, Massachusetts',
    'Boston, MA 02108': 'Boston, Massachusetts',
    'Boston, USA': 'Boston, Massachusetts',
    'Portland, OR, USA': 'Portland, Oregon',
    'Sydney, NSW': 'Sydney, New South Wales',
    'Montréal, Québec': 'Montréal, Quebec',
    'Paris，美国': 'Paris, Texas',
    'Springfield, Vermont': 'Springfield, Vermont',
  };
  for (const [city, place] of Object.entries(places))
    expect((await weatherIn(city)).summary).toContain(place);
  for (const city of ['Boston, TX', 'Portland, OR, UK', 'Charleston, Virginia'])
    expect((await weatherIn(city)).error.message).toContain(`No place called "${city}" was found. Try "`);
});

it('invents nothing for an unknown place or an unreachable service', async () => {
  const { service, weatherIn } = await setUp();
  expect((await weatherIn('Atlantis&count=1')).error.message).toContain('No place called "Atlantis&count=1"');
  service.close();
  expect((await weatherIn('Paris')).error.message).toContain('could not be reached');
});
