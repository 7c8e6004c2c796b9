import { defineSkill, SkillError } from 'skill-router';
import { isIn, type Place, readingsOf } from './_shared/places.js';

interface Forecast {
  current: { temperature_2m: number; weather_code: number; wind_speed_10m: number };
  daily: { time: string[] } & Record<
    'weather_code' | 'temperature_2m_min' | 'temperature_2m_max' | 'precipitation_probability_max',
    number[]
  >;
}

/** WMO weather codes, each by the last code of its range. */
const CONDITIONS = Object.entries({
  0: 'clear',
  2: 'partly cloudy',
  3: 'overcast',
  48: 'fog',
  57: 'drizzle',
  65: 'rain',
  67: 'freezing rain',
  77: 'snow',
  82: 'showers',
  86: 'snow showers',
  99: 'thunderstorm',
});
const conditionOf = (code: number | null) =>
  CONDITIONS.find(([last]) => code !== null && code <= Number(last))?.[1] ?? 'unknown';

async function ask<T>(
  host: string,
  path: string,
  query: Record<string, string>,
  signal: AbortSignal,
): Promise<T> {
  const url = `${process.env.OPEN_METEO_URL || `https://${host}`}/v1/${path}?${new URLSearchParams(query)}`;
  const response = await fetch(url, { signal }).catch(() => undefined);
  if (!response) throw new SkillError('The weather service could not be reached, so the weather is unknown.');
  if (!response.ok)
    throw new SkillError(`The weather service answered HTTP ${response.status}, so the weather is unknown.`);
  return (await response.json()) as T;
}

async function search(name: string, signal: AbortSignal): Promise<Place[]> {
  const query = { name, count: '100', language: /\p{sc=Han}/u.test(name) ? 'zh' : 'en' };
  const { results = [] } = await ask<{ results?: Place[] }>(
    'geocoding-api.open-meteo.com',
    'search',
    query,
    signal,
  );
  return results;
}

/** Every version of the geocoder matches a bare name, so "Paris, TX" is searched as Paris and narrowed by the rest. */
async function locate(city: string, signal: AbortSignal): Promise<Place> {
  let namesakes: Place[] = [];
  for (const [name, ...regions] of readingsOf(city)) {
    const isMeant = (place: Place) => regions.every((region) => isIn(place, region));
    namesakes = await search(name, signal);
    if (namesakes.length === 0) continue;
    // Newer versions take one region too, and apply it before they cut the list.
    const place = namesakes.find(isMeant) ?? (await search(`${name}, ${regions[0]}`, signal)).find(isMeant);
    if (place) return place;
    break;
  }
  const choices = namesakes.slice(0, 5).map((other) => `"${other.name}, ${other.admin1 ?? other.country}"`);
  throw new SkillError(
    `No place called "${city}" was found. Try ${choices.join(' or ') || 'its English name'}.`,
  );
}

export default defineSkill({
  name: 'get_weather',
  description:
    'Gets the current weather and the forecast for a city. Use for temperature, rain, snow or wind, what to wear, ' +
    'and whether outdoor plans will work. Not for past weather or the time. Returns conditions now and by day.',
  examples: [
    'what is the forecast for Berlin this weekend',
    'do I need an umbrella today',
    'how hot will it get in Phoenix on Thursday',
    'is it a good day for a hike or a picnic',
    'should I bring a coat to Boston',
    '北京后天会下雨吗',
    '深圳现在气温多少度，冷不冷',
    '周末去爬山天气合适吗',
    '明早出去要不要带伞、穿外套',
  ],
  notFor: ['lovely weather we are having', 'why do storms form', '为什么会下雪'],
  parameters: {
    type: 'object',
    properties: {
      city: { type: 'string', minLength: 1, description: 'Such as "Oslo", "杭州" or "Paris, Texas".' },
      days: {
        type: 'integer',
        minimum: 1,
        maximum: 7,
        default: 3,
        description: 'Days of forecast, from today.',
      },
    },
    required: ['city'],
    additionalProperties: false,
  },
  effect: 'read',
  retries: 1,
  mock: { place: 'Oslo, Norway', now: { condition: 'clear', celsius: 12, windKmh: 8 }, forecast: [] },
  async run({ city, days = 3 }, { signal }) {
    const place = await locate(city, signal);
    const query = {
      latitude: String(place.latitude),
      longitude: String(place.longitude),
      current: 'temperature_2m,weather_code,wind_speed_10m',
      daily: 'weather_code,temperature_2m_min,temperature_2m_max,precipitation_probability_max',
      forecast_days: String(days),
      timezone: 'auto',
    };
    const { current, daily } = await ask<Forecast>('api.open-meteo.com', 'forecast', query, signal);
    return {
      place: [...new Set([place.name, place.admin1, place.country])].filter(Boolean).join(', '),
      now: {
        condition: conditionOf(current.weather_code),
        celsius: current.temperature_2m,
        windKmh: current.wind_speed_10m,
      },
      forecast: daily.time.map((date, day) => ({
        date,
        condition: conditionOf(daily.weather_code[day]),
        low: daily.temperature_2m_min[day],
        high: daily.temperature_2m_max[day],
        rainChance: daily.precipitation_probability_max[day],
      })),
    };
  },
  summarize: ({ place, now, forecast }) =>
    [
      `${place}, now: ${now.condition}, ${now.celsius}°C, wind ${now.windKmh} km/h`,
      ...forecast.map(
        (day) => `${day.date}: ${day.condition}, ${day.low} to ${day.high}°C, rain ${day.rainChance ?? '?'}%`,
      ),
    ].join('\n'),
});
