import { defineSkill, SkillError } from 'skill-router';

/** Names that the library lacks, each as a multiple of a unit that it has. */
const OTHER_UNITS = new Map(
  `公里 1 km|千米 1 km|米 1 m|厘米 1 cm|毫米 1 mm|里 500 m|英里 1 mi|英尺 1 ft|英寸 1 in|码 1 yd|海里 1852 m
  |吨 1000 kg|公斤 1 kg|千克 1 kg|克 1 g|斤 500 g|两 50 g|磅 1 lb|盎司 1 oz|升 1 l|毫升 1 ml|加仑 1 gal
  |平方米 1 m2|平方公里 1 km2|公顷 10000 m2|亩 666.6666666667 m2|英亩 1 acre|摄氏度 1 celsius|华氏度 1 fahrenheit
  |°C 1 celsius|°F 1 fahrenheit|秒 1 s|分钟 1 min|小时 1 h|天 1 d`
    .split('|')
    .map((entry) => entry.trim().split(' '))
    .map(([name, factor, unit]) => [name, { factor: Number(factor), unit }]),
);

/** Letter case tells mm from Mm, but not Miles from miles. */
const unitOf = (name: string) =>
  OTHER_UNITS.get(name.normalize('NFKC')) ?? { factor: 1, unit: name.length > 3 ? name.toLowerCase() : name };

export default defineSkill({
  name: 'convert_units',
  description:
    'Converts a quantity between units of length, weight, volume, area, temperature, time or data. Use for ' +
    'metric and imperial measures. Not for currencies, time zones or arithmetic. Returns the converted value.',
  examples: [
    'how many kilometres is 12 miles',
    'convert 150 pounds to kg',
    '30 degrees celsius in fahrenheit',
    'what is 6 feet in centimetres',
    'two cups is how many millilitres',
    '三斤是多少克',
    '把 10 英寸换算成厘米',
    '华氏 100 度等于多少摄氏度',
    '一亩地有多少平方米',
  ],
  parameters: {
    type: 'object',
    properties: {
      value: { type: 'number', description: 'The quantity.' },
      from: { type: 'string', maxLength: 40, description: 'Its unit, such as "mi", "celsius" or "斤".' },
      to: { type: 'string', maxLength: 40, description: 'The unit wanted.' },
    },
    required: ['value', 'from', 'to'],
    additionalProperties: false,
  },
  effect: 'none',
  mock: { value: 1, from: 'km', to: 'm', result: 1000 },
  async run({ value, from, to }) {
    const { convert } = await import('convert');
    const [source, target] = [unitOf(from.trim()), unitOf(to.trim())];
    try {
      const result =
        convert(value * source.factor, source.unit as 'm').to(target.unit as 'm') / target.factor;
      return { value, from, to, result: Number(result.toPrecision(10)) };
    } catch {
      throw new SkillError(`"${from}" cannot be converted to "${to}".`, {
        hint: 'Give two units of the same kind, by symbol or English name.',
      });
    }
  },
  summarize: ({ value, from, to, result }) => `${value} ${from} = ${result} ${to}`,
});
