import { expect, it, vi } from 'vitest';
import { openAgent } from '../support/product.js';
import { standIn } from '../support/stand-ins.js';

const PARISES = [
  { name: 'Paris', latitude: 48.85, longitude: 2.35, country: 'France' },
  { name: 'Paris', latitude: 33.66, longitude: -95.55, country: 'United States', admin1: 'Texas' },
];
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
  const service = await standIn(({ url }) => {
    if (url.pathname === '/v1/forecast') return FORECAST;
    return url.searchParams.get('name') === 'Paris' ? { results: PARISES } : {};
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
  expect(service.requests[1].url.searchParams.get('latitude')).toBe('33.66');
});

it('invents nothing for an unknown place or an unreachable service', async () => {
  const { service, weatherIn } = await setUp();
  expect((await weatherIn('Atlantis&count=1')).error.message).toContain('No place called "Atlantis&count=1"');
  service.close();
  expect((await weatherIn('Paris')).error.message).toContain('could not be reached');
});
