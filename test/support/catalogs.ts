const tools = (descriptions) =>
  Object.entries(descriptions).map(([name, description]) => ({ name, description }));

export const OFFICE = tools({
  get_weather: 'Get the current weather and the forecast for a city.',
  send_email: 'Send an email message to a recipient.',
  create_issue: 'File a bug report in the issue tracker.',
  translate_text: 'Translate text from one language to another.',
  book_flight: 'Book an airline ticket between two airports.',
  get_stock_price: 'Look up the latest share price of a company.',
  play_music: 'Play a song or an album.',
  find_recipe: 'Find a cooking recipe by dish or ingredient.',
  set_alarm: 'Set an alarm clock for a given time.',
  resize_image: 'Change the width and height of a picture.',
  order_taxi: 'Order a taxi to an address.',
  track_parcel: 'Track the delivery of a parcel by its number.',
});

export const GIT = tools({
  git_commit: 'Record staged changes to the repository.',
  git_push: 'Upload local commits to a remote.',
  git_branch: 'List, create or delete branches.',
  git_diff: 'Show changes between commits or the working tree.',
  git_log: 'Show the commit history.',
  git_merge: 'Join two development histories together.',
});

const VERBS = [
  'create',
  'delete',
  'list',
  'update',
  'export',
  'archive',
  'share',
  'approve',
  'search',
  'copy',
];
const THINGS = `invoice customer ticket playlist contract server photo lesson shipment budget survey podcast
  vehicle patient recipe campaign webhook coupon booking tenant`.split(/\s+/);
const PLACES = [
  'crm',
  'cloud',
  'mobile',
  'legacy',
  'partner',
  'school',
  'retail',
  'finance',
  'travel',
  'factory',
];

/** Up to 2,000 distinct but very similar tools. */
export function lookalikes(count) {
  return PLACES.flatMap((place) =>
    THINGS.flatMap((thing) =>
      VERBS.map((verb) => ({
        name: `${verb}_${thing}_${place}`,
        description: `${verb} a ${thing} in ${place}`,
      })),
    ),
  ).slice(0, count);
}
