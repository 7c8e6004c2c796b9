/** As Open-Meteo's geocoder gives it. `admin1` is a state or province, and `admin2` a county. */
export interface Place {
  name: string;
  latitude: number;
  longitude: number;
  country?: string;
  country_code?: string;
  admin1?: string;
  admin2?: string;
}

/** The short forms that addresses use, by country. The geocoder gives only full names. */
const STATES: Record<string, string | undefined> = {
  US: `AL Alabama, AK Alaska, AZ Arizona, AR Arkansas, CA California, CO Colorado, CT Connecticut, DE Delaware,
    DC District of Columbia, DC Washington D.C., FL Florida, GA Georgia, HI Hawaii, ID Idaho, IL Illinois, IN Indiana,
    IA Iowa, KS Kansas, KY Kentucky, LA Louisiana, ME Maine, MD Maryland, MA Massachusetts, MI Michigan, MN Minnesota,
    MS Mississippi, MO Missouri, MT Montana, NE Nebraska, NV Nevada, NH New Hampshire, NJ New Jersey, NM New Mexico,
    NY New York, NC North Carolina, ND North Dakota, OH Ohio, OK Oklahoma, OR Oregon, PA Pennsylvania, RI Rhode Island,
    SC South Carolina, SD South Dakota, TN Tennessee, TX Texas, UT Utah, VT Vermont, VA Virginia, WA Washington,
    WV West Virginia, WI Wisconsin, WY Wyoming`,
  CA: `AB Alberta, BC British Columbia, MB Manitoba, NB New Brunswick, NL Newfoundland and Labrador, NS Nova Scotia,
    NT Northwest Territories, NU Nunavut, ON Ontario, PE Prince Edward Island, QC Quebec, SK Saskatchewan, YT Yukon`,
  AU: `ACT Australian Capital Territory, NSW New South Wales, NT Northern Territory, QLD Queensland,
    SA South Australia, TAS Tasmania, VIC Victoria, WA Western Australia`,
  BR: `BA Bahia, CE Ceará, DF Federal District, MG Minas Gerais, PE Pernambuco, PR Paraná, RJ Rio de Janeiro,
    RS Rio Grande do Sul, SC Santa Catarina, SP São Paulo`,
};

/** Names in common use that `Intl` does not have. */
const COUNTRIES: Record<string, string[] | undefined> = {
  AE: ['UAE'],
  CN: ['PRC'],
  CZ: ['Czech Republic'],
  GB: ['Great Britain', 'Britain', 'GBR'],
  KR: ['Korea'],
  NL: ['Holland'],
  SA: ['KSA'],
  TR: ['Turkey'],
  US: ['USA', 'United States of America', 'America'],
};

const COUNTRY_NAMES = ['en', 'zh'].flatMap((language) =>
  (['long', 'short'] as const).map((style) => new Intl.DisplayNames(language, { type: 'region', style })),
);

/** Without case, accents, punctuation, a postal code, or words such as "State of". */
const plain = (text: string) =>
  text
    .normalize('NFD')
    .toLowerCase()
    .replace(/\S*\d\S*|\b(the|of|state|province|prefecture|region|county|greater)\b|[省市]$/g, '')
    .replace(/\P{L}/gu, '');

function namesAround({ country, country_code: code, admin1 = '', admin2 }: Place): (string | undefined)[] {
  if (!code) return [country, admin1, admin2];
  const states = STATES[code]?.split(/,\s+/).map((entry) => entry.split(/ (.+)/)) ?? [];
  return [
    ...[country, code, admin1, admin2],
    ...COUNTRY_NAMES.map((names) => names.of(code)),
    ...(COUNTRIES[code] ?? []),
    ...states.filter(([, state]) => plain(state) === plain(admin1)).map(([short]) => short),
  ];
}

/** Whether `region` names the place's country, state or county, in full or for short. */
export function isIn(place: Place, region: string): boolean {
  const wanted = plain(region);
  if (!wanted || namesAround(place).some((name) => name && plain(name) === wanted)) return true;
  // As in "Mass." and "Calif."
  return region.endsWith('.') && wanted.length > 2 && plain(place.admin1 ?? '').startsWith(wanted);
}

/** The ways to read a text as a name and its regions, likeliest first: "Boston MA" may have lost its comma. */
export function readingsOf(text: string): string[][] {
  const [name = '', ...regions] = text
    .split(/[,，]/)
    .map((part) => part.trim())
    .filter(Boolean);
  const words = name.split(/\s+/);
  const cuts = [1, 2].filter((count) => count < words.length);
  return [
    [name, ...regions],
    ...cuts.map((count) => [words.slice(0, -count).join(' '), words.slice(-count).join(' '), ...regions]),
  ];
}
