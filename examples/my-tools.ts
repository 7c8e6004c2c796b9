/** Stands for the many tools that an agent already has. */
export const MY_TOOLS = Object.entries({
  multiply: 'Multiplies two numbers.',
  book_flight: 'Books an airline ticket.',
  play_music: 'Plays a song.',
  order_taxi: 'Orders a taxi.',
  find_recipe: 'Finds a cooking recipe.',
  set_alarm: 'Sets an alarm clock.',
  translate_text: 'Translates text into another language.',
  track_parcel: 'Tracks the delivery of a parcel.',
}).map(([name, description]) => ({
  name,
  description,
  run: ({ a = 0, b = 0 }: { a?: number; b?: number }) =>
    name === 'multiply' ? String(a * b) : `${name} is only an example.`,
}));
