/** Stands for the many tools that an agent already has. */
export const MY_TOOLS = Object.entries({
  multiply: 'Multiplies two numbers.',
  book_flight: 'Books an airline ticket.',
  play_music: 'Plays a song.',
  order_taxi: 'Orders a taxi.',
  find_recipe: 'Finds a cooking recipe.',
  set_alarm: 'Sets an alarm clock.',
  translate_text: 'Translates text into another language.',
  get_weather: 'Gets the weather forecast for a city.',
  send_email: 'Sends an email.',
  create_event: 'Adds an event to the calendar.',
  find_hotel: 'Finds a hotel room.',
  find_restaurant: 'Finds a place to eat.',
  get_directions: 'Plans a route between two places.',
  get_news: 'Gets the latest headlines.',
  resize_image: 'Resizes a picture.',
  take_note: 'Saves a note.',
  switch_lights: 'Turns the lights on or off.',
  track_parcel: 'Tracks the delivery of a parcel.',
}).map(([name, description]) => ({
  name,
  description,
  run: ({ a = 0, b = 0 }: { a?: number; b?: number }) =>
    name === 'multiply' ? String(a * b) : `${name} is only an example.`,
}));
