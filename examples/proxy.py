"""Start the proxy first: skill-router serve --upstream https://api.openai.com/v1 --min-tools 3

Without --min-tools, a list as short as this one would pass whole.
"""

import os

from openai import OpenAI

DESCRIPTIONS = {
    "get_weather": "Get the weather for a city",
    "book_flight": "Book an airline ticket to a city",
    "order_taxi": "Order a taxi",
    "find_hotel": "Find a hotel room",
    "find_restaurant": "Find a place to eat",
    "buy_museum_ticket": "Buy a ticket to a museum",
    "rent_bicycle": "Rent a bicycle",
}
CITY = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
request = {
    "model": os.environ["OPENAI_MODEL"],
    "messages": [{"role": "user", "content": "What is the weather in Paris?"}],
    "tools": [
        {"type": "function", "function": {"name": name, "description": text, "parameters": CITY}}
        for name, text in DESCRIPTIONS.items()
    ],
}

client = OpenAI(base_url="http://127.0.0.1:3000/v1")  # the only change

response = client.chat.completions.with_raw_response.create(**request)
print(response.headers["x-skill-router"], response.parse().choices[0].message.tool_calls)

with client.chat.completions.stream(**request) as stream:
    print(stream.get_final_completion().choices[0].message.tool_calls)
